// What a person can do and see in the window. Every step waits for its condition, never for a length of time.

// biome-ignore-all lint/performance/useDomNodeTextContent: only rendered text counts as seen

import { error, Key, type WebDriver, type WebElement } from "selenium-webdriver";

/** Only a failure waits this long, so it can be generous to a busy machine. */
export const PATIENCE_MS = 60_000;
const POLL_MS = 25;

export const ROW = "[role=row][aria-selected]";
export const SELECTED_ROW = "[role=row][aria-selected=true]";

export function labelled(label: string): string {
  return `[aria-label="${label}"]`;
}

export class Screen {
  constructor(readonly browser: WebDriver) {}

  /** The first element that matches the selector and shows the text. */
  find(selector: string, text = ""): Promise<WebElement> {
    return this.until(`${selector} with "${text}"`, () =>
      this.browser.executeScript<WebElement | null>(
        (selector: string, text: string) =>
          [...document.querySelectorAll<HTMLElement>(selector)].find((each) => each.innerText.includes(text)) ?? null,
        selector,
        text,
      ),
    );
  }

  texts(selector: string): Promise<string[]> {
    return this.browser.executeScript(
      (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)].map((each) => each.innerText),
      selector,
    );
  }

  /** Waits until the words can be read without scrolling. They must lie in one text node. */
  async read(selector: string, words: string): Promise<void> {
    await this.until(`"${words}" in sight in ${selector}`, () =>
      this.browser.executeScript<boolean>(isInSight, selector, words),
    );
  }

  async gone(selector: string): Promise<void> {
    await this.until(`the end of ${selector}`, async () => (await this.texts(selector)).length === 0);
  }

  async click(selector: string, text = ""): Promise<void> {
    await this.until(`a click on ${selector}`, async () => {
      await (await this.find(selector, text)).click();
      return true;
    });
  }

  /** Selects the words as a drag would. They must lie in one text node. */
  async select(selector: string, words: string): Promise<void> {
    await this.until(`"${words}" to select in ${selector}`, () =>
      this.browser.executeScript<boolean>(selectWords, selector, words),
    );
  }

  /** Puts text on the system's clipboard. */
  async copy(text: string): Promise<void> {
    const field = await this.scratchField(text);
    await this.chord("CONTROL", "x");
    await this.until("the cut", async () => (await field.getAttribute("value")) === "");
    await this.browser.executeScript("arguments[0].remove()", field);
  }

  /** What the system's clipboard holds, as a paste into a field gets it. */
  async pasted(): Promise<string> {
    const field = await this.scratchField("");
    await this.chord("CONTROL", "v");
    const text = await this.until("the paste", () => field.getAttribute("value"));
    await this.browser.executeScript("arguments[0].remove()", field);
    return text;
  }

  /** Adds a field to the page, with the focus in it and its text selected. */
  private scratchField(value: string): Promise<WebElement> {
    return this.browser.executeScript((value: string) => {
      const field = Object.assign(document.createElement("textarea"), { value });
      document.querySelector("main")?.append(field);
      field.focus();
      field.select();
      return field;
    }, value);
  }

  /** Types into the form field whose label starts so. */
  async fill(label: string, text: string): Promise<void> {
    await (await this.find("label.field", label)).findElement({ css: "input, textarea" }).sendKeys(text);
  }

  async type(keys: string): Promise<void> {
    await this.browser.actions().sendKeys(keys).perform();
  }

  async chord(modifier: "ALT" | "CONTROL", key: string): Promise<void> {
    await this.browser.actions().keyDown(Key[modifier]).sendKeys(key).keyUp(Key[modifier]).perform();
  }

  async until<T>(what: string, condition: () => Promise<T | null | false>): Promise<T> {
    // An update may redraw an element or a frame between two steps of one look.
    const look = () =>
      condition().catch((cause) => {
        if (cause instanceof error.StaleElementReferenceError || cause instanceof error.NoSuchFrameError) return false;
        throw cause;
      });
    try {
      return (await this.browser.wait(look, PATIENCE_MS, undefined, POLL_MS)) as T;
    } catch (cause) {
      if (!(cause instanceof error.TimeoutError)) throw cause;
      throw new Error(`Waited in vain for ${what}. The window shows:\n${await this.texts("body")}`);
    }
  }
}

/** Runs in the page. */
function selectWords(selector: string, words: string): boolean {
  const nodes = document.createTreeWalker(document.querySelector(selector) ?? new Text(), NodeFilter.SHOW_TEXT);
  for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
    const start = node.parentElement?.closest(".block") ? (node.textContent?.indexOf(words) ?? -1) : -1;
    if (start < 0) continue;
    getSelection()?.setBaseAndExtent(node, start, node, start + words.length);
    return true;
  }
  return false;
}

/** Runs in the page. */
function isInSight(selector: string, words: string): boolean {
  return [...document.querySelectorAll(selector)].some((element) => {
    const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
      const start = node.textContent?.indexOf(words) ?? -1;
      if (start < 0) continue;
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, start + words.length);
      const lines = [...range.getClientRects()].filter((line) => line.width > 0);
      const onTop = lines.map(({ x, y, width, height }) => document.elementFromPoint(x + width / 2, y + height / 2));
      if (onTop.length > 0 && onTop.every((top) => top === node.parentElement)) return true;
    }
    return false;
  });
}
