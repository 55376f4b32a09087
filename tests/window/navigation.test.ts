import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { expect } from "vitest";
import { played } from "../../bench/inputs.ts";
import { auditor } from "../../fixtures/stories/auditor.ts";
import { play, writeFiles } from "../../fixtures/stories/logs.ts";
import { mesh } from "../../fixtures/stories/mesh.ts";
import { test } from "./fixture.ts";
import { longParent } from "./long.ts";
import { labelled, ROW, SELECTED_ROW } from "./screen.ts";
import { PARENT, TOLD } from "./tour.ts";

const CURRENT_TAB = `${labelled("Views of the delegation")} [aria-current]`;

test("search finds a word deep in a report, and takes punctuation as text", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.click("input[type=search]");
  await screen.type("groupby");
  await screen.find(".footer", "1 delegation");
  await screen.find(`${ROW} .found`, "groupby");
  expect(await screen.texts(ROW)).toEqual([expect.stringContaining("scripts-auditor")]);

  await screen.type(' "(* OR zebra');
  await screen.find("main", "No delegation matches");
  await screen.click("a", "Clear");
  await screen.find(".footer", "10 delegations");
});

test("the keyboard alone reaches a delegation, its tabs, its text and its comparison", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.find(SELECTED_ROW, "scripts-auditor");
  await screen.find(`${labelled("Delegations")}:focus`);
  await screen.type(Key.ARROW_DOWN.repeat(3));
  await screen.find(SELECTED_ROW, "Rebuild the timeline");
  await screen.type(Key.ENTER);
  await screen.find("h1", "timeline-builder");

  for (const [key, tab] of Object.entries({ 2: "Boundary", 3: "Did", 4: "Returned" })) {
    await screen.type(key);
    await screen.find(CURRENT_TAB, tab);
  }
  await screen.chord("CONTROL", "f");
  await screen.find("input:focus");
  await screen.type("crashed");
  await screen.read(".current", "crashed");
  await screen.type(Key.ESCAPE);
  await screen.gone(".find");

  await screen.type("c");
  await screen.find("h1", "Compare");
  await screen.find("main", "Build the timeline");
});

test("the shortcut sheet and the command palette open, work and close by key", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.find(ROW);
  await screen.type("?");
  await screen.find("dialog", "Search the library");
  await screen.type(Key.ESCAPE);
  await screen.gone("dialog");

  await screen.chord("CONTROL", "k");
  await screen.find("dialog input:focus");
  await screen.type("groupby");
  await screen.find("dialog [aria-selected=true]", "scripts-auditor");
  await screen.type(Key.ENTER);
  await screen.find("h1", "scripts-auditor");
});

test("Enter waits for what was typed, and nothing is compared with itself", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.click(ROW, "scripts-auditor");
  await screen.click("a.button", "Compare");
  await screen.click("button", "Compare with another");
  await screen.find("[role=option]");
  expect((await screen.texts("[role=option]")).join()).not.toContain("scripts-auditor");

  // In one task, so that no answer can come between the words and the key.
  await screen.browser.executeScript(`document.execCommand("insertText", false, "Rebuild the timeline");
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));`);
  await screen.find(labelled("First"));
  expect(await screen.texts(".compared a")).toEqual(["timeline-builder", "scripts-auditor"]);
});

test("keys scroll a long parent at once, fold its turns, and pass on to the child", async ({ desktop }) => {
  writeFiles(desktop.home, play(longParent(40_000)));
  const screen = await desktop.launch();
  await screen.click(ROW);
  await screen.find(TOLD);
  await screen.type("2");
  await screen.find(`${PARENT} .scroller:focus`);

  await screen.type("jj");
  await screen.find(`${PARENT} [aria-expanded=true]:focus`, "Parent's message");
  await screen.type(Key.ENTER);
  await screen.find(`${PARENT} [aria-expanded=false]:focus`, "Parent's message");
  await screen.type(Key.TAB.repeat(2));
  await screen.find(`${labelled("Child's input")} :focus`);

  await screen.type("1");
  await screen.find(TOLD);
  await screen.type("2");
  await screen.find(`${PARENT} .scroller:focus`);
  await screen.type(Key.END);
  await screen.find(PARENT, "entry-3819 ");
});

test("keys scroll the rules, and go from agent to agent in a check", async ({ desktop }) => {
  const screen = await desktop.launch([played(auditor, join(desktop.home, "backup"))]);
  await screen.find("main h1");
  await screen.type("h");
  await screen.find(".page:focus");
  await screen.type(Key.END);
  await screen.until("a scroll", () => screen.browser.executeScript("return document.activeElement.scrollTop > 0"));

  await screen.type("p");
  await screen.click(`${labelled("Recent projects")} a`);
  await screen.find("[aria-current]", "All findings");
  await screen.type("]");
  await screen.find(`${labelled("It would be told")} .scroller:focus`);
});

test("back and forward retrace the views, down to the selected row", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.click(ROW, "policy-reviewer");
  await screen.click("nav a", "Boundary");
  await screen.find(CURRENT_TAB, "Boundary");

  await screen.chord("ALT", Key.ARROW_LEFT);
  await screen.find(CURRENT_TAB, "Told");
  await screen.click(labelled("Back"));
  await screen.find(SELECTED_ROW, "policy-reviewer");

  await screen.click(labelled("Forward"));
  await screen.find("h1", "policy-reviewer");
  await screen.chord("ALT", Key.ARROW_RIGHT);
  await screen.find(CURRENT_TAB, "Boundary");
});

test("WebDriver can photograph a page that stands still", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.find(ROW);
  for (let picture = 0; picture < 4; picture++) {
    expect(Buffer.from(await screen.browser.takeScreenshot(), "base64").toString("latin1", 1, 4)).toBe("PNG");
  }
});

test("find looks in every pane, and leaves the focus on its match", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.click(ROW, "scripts-auditor");
  await screen.find(TOLD);
  await screen.chord("CONTROL", "f");
  await screen.type("before we release");
  await screen.read(`${labelled("The person typed")} .current`, "before we release");

  await screen.type(`${Key.ESCAPE}2`);
  await screen.find(`${PARENT} [data-index]`);
  await screen.chord("CONTROL", "f");
  await screen.type("Counterexample");
  await screen.read(`${labelled("Child's input")} .current`, "Counterexample");
  await screen.type(Key.ESCAPE);
  await screen.find(`${labelled("Child's input")} [data-index]:focus`, "Counterexample");
});

test("the selection stays on its delegation when newer ones arrive", async ({ desktop }) => {
  writeFiles(desktop.home, play(mesh));
  const screen = await desktop.launch();
  await screen.find(".footer", "6 delegations");
  await screen.find(`${labelled("Delegations")}:focus`);
  await screen.type(Key.ARROW_DOWN);
  await screen.find(SELECTED_ROW, "review-writer");
  writeFiles(desktop.home, play(auditor));
  await screen.find(".footer", "7 delegations");
  expect(await screen.texts(SELECTED_ROW)).toEqual([expect.stringContaining("review-writer")]);
});

test("a menu that was just used does not swallow a command's key", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.find(ROW);
  await screen.browser.executeScript("arguments[0].focus()", await screen.find(labelled("Agent")));
  await screen.type("h");
  await screen.find("h1", "Rules");
});
