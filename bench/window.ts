// Times the real window under Xvfb: start, a click or a key to its paint, and scrolling. It needs Linux.

import { mkdirSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Key } from "selenium-webdriver";
import { mesh } from "../fixtures/stories/mesh.ts";
import { binary, build } from "../scripts/build.mjs";
import { ROOT } from "../scripts/shell.mjs";
import { Desktop } from "../tests/window/desktop.ts";
import { longChild, longParent } from "../tests/window/long.ts";
import { labelled, ROW, type Screen, SELECTED_ROW } from "../tests/window/screen.ts";
import { PARENT, STEPS, TOLD, tour } from "../tests/window/tour.ts";
import { fanOut, generated, played } from "./inputs.ts";
import { printTable, time } from "./measure.ts";

const GLANCE_MILLISECONDS = 500;
const SCROLL_FRAMES = 120;
const SCROLL_PIXELS = 120;
const SCROLLED: Record<string, string> = {
  Boundary: `${PARENT} .scroller`,
  Did: STEPS,
  Run: labelled("Delegations of the run"),
  Library: labelled("Delegations"),
};

const { values: options } = parseArgs({
  options: {
    generator: { type: "string", default: join(ROOT, "bench/history.py") },
    scratch: { type: "string", default: join(tmpdir(), "told-bench") },
    app: { type: "string" },
    inputs: { type: "string", default: "small,history,session,children,parent,calls" },
    rounds: { type: "string", default: "5" },
  },
});
if (!options.app) build("--release");
const app = resolve(options.app ?? binary("release", "told-app"));
const scratch = resolve(options.scratch);
mkdirSync(scratch, { recursive: true });

const INPUTS: Record<string, [title: string, home: () => string]> = {
  small: ["a small run", () => played(mesh, join(scratch, "window-small"))],
  history: ["1,000 MB", () => generated(options.generator, scratch, "1000", "1").home],
  session: ["a 200 MB session", () => generated(options.generator, scratch, "200", "1", "--one-session").home],
  children: ["500 children", () => played(fanOut(500), join(scratch, "window-fan-out"))],
  // A word is at least one token.
  parent: ["a million-token parent", () => played(longParent(1_000_000), join(scratch, "window-parent"))],
  calls: ["a child with 20,000 calls", () => played(longChild(20_000), join(scratch, "window-calls"))],
};

type Recorder = (name: string, ...milliseconds: number[]) => void;

function summary(samples: number[] = []): string {
  const sorted = samples.toSorted((a, b) => a - b).map((milliseconds) => time(milliseconds / 1000));
  return sorted.length > 0 ? `${sorted[sorted.length >> 1]} (${sorted.at(-1)})` : "fits on screen";
}

/** From the event that `act` causes to the end of the first frame in which something new matches `drawn`. */
async function toPaint(screen: Screen, event: "click" | "keydown", drawn: string, act: () => Promise<void>) {
  await screen.browser.executeScript(
    `const [event, drawn] = arguments;
    window.painted = new Promise((done) => addEventListener(event, () => {
      const start = performance.now();
      const before = new Set(document.querySelectorAll(drawn));
      const look = () => [...document.querySelectorAll(drawn)].some((element) => !before.has(element))
        ? setTimeout(() => done(performance.now() - start))
        : requestAnimationFrame(look);
      requestAnimationFrame(look);
    }, { capture: true, once: true }));`,
    event,
    drawn,
  );
  await act();
  return screen.browser.executeScript<number>("return window.painted");
}

/** The time between frames while the text moves on in each: by a wheel's step, or from top to end in all. */
function scroll(screen: Screen, selector: string, how: "wheel" | "drag"): Promise<number[]> {
  return screen.browser.executeScript(
    `const box = document.querySelector(arguments[0]);
    const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());
    return (async () => {
      const gaps = [];
      for (let last = await frame(); gaps.length < ${SCROLL_FRAMES}; ) {
        if (box.scrollTop + box.clientHeight >= box.scrollHeight - 1) break;
        box.scrollTop += Math.max(${SCROLL_PIXELS}, arguments[1] ? box.scrollHeight / ${SCROLL_FRAMES} : 0);
        const now = await frame();
        gaps.push(now - last);
        last = now;
      }
      box.scrollTop = 0;
      await frame().then(frame);
      return gaps;
    })();`,
    selector,
    how === "drag",
  );
}

/** Nobody acts on a view sooner after seeing it. The page uses this time, as it would a person's. */
const glance = () => setTimeout(GLANCE_MILLISECONDS);

async function inSteps(screen: Screen, record: Recorder) {
  // A child that only replied has no next step to go to.
  if ((await screen.texts(`${STEPS} ${ROW}`)).length < 2) return;
  record("a frame while dragging through all steps", ...(await scroll(screen, STEPS, "drag")));
  const drawn = `${labelled("The selected step")} [data-index]`;
  record("click to a step in full", await toPaint(screen, "click", drawn, () => screen.click(`${STEPS} ${ROW}`)));
  await glance();
  record("key to the next step", await toPaint(screen, "keydown", SELECTED_ROW, () => screen.type(Key.ARROW_DOWN)));
}

async function byMouse(screen: Screen, record: Recorder) {
  for (const { view, click, drawn } of tour("")) {
    await glance();
    record(`click to ${view}`, await toPaint(screen, "click", drawn, () => screen.click(...click)));
    const scrolled = SCROLLED[view];
    if (scrolled) record(`a frame while scrolling ${view}`, ...(await scroll(screen, scrolled, "wheel")));
    if (view === "Did") await inSteps(screen, record);
  }
}

/** It starts in the library, and opens another delegation than the tour did. Keys may follow without a glance. */
async function byKeyboard(screen: Screen, record: Recorder) {
  const press = async (name: string, key: string, drawn: string) =>
    record(`key to ${name}`, await toPaint(screen, "keydown", drawn, () => screen.type(key)));
  await glance();
  await press("the next row", Key.ARROW_DOWN, SELECTED_ROW);
  await press("Told", Key.ENTER, TOLD);
  await press("Boundary at once, the child's side", "2", `${labelled("Child's input")} [data-index]`);
  await screen.find(`${PARENT} [data-index]`);
  await glance();
  await press("the shortcut sheet", "?", "dialog");
  await screen.type(Key.ESCAPE);
  await screen.gone("dialog");

  const unfold = `${PARENT} ${labelled("Unfold all")}`;
  if ((await screen.texts(unfold)).length > 0) await screen.click(unfold);
  record("a frame while dragging through the whole parent", ...(await scroll(screen, `${PARENT} .scroller`, "drag")));
  await screen.chord("CONTROL", "f");
  await screen.find("input:focus");
  await press("a match in the parent", "e", `${PARENT} .current`);
}

async function measureWindow(home: string): Promise<Map<string, number[]>> {
  const samples = new Map<string, number[]>();
  const record: Recorder = (name, ...values) => samples.set(name, [...(samples.get(name) ?? []), ...values]);
  const desktop = await Desktop.start();
  try {
    symlinkSync(join(home, ".claude"), join(desktop.home, ".claude"));
    // Each round is a new process, so nothing is left from the one before.
    for (let round = 0; round <= Number(options.rounds); round++) {
      await desktop.closeApp();
      const start = performance.now();
      const screen = await desktop.launch([], app);
      await screen.find(ROW);
      record(round === 0 ? "first start, to the first rows" : "start, to a usable library", performance.now() - start);
      await screen.gone(".reading");
      if (round === 0) {
        record("first start, to the whole index", performance.now() - start);
        continue;
      }
      await byMouse(screen, record);
      await byKeyboard(screen, record);
    }
  } finally {
    await desktop.stop();
  }
  return samples;
}

const columns = new Map<string, Map<string, number[]>>();
for (const name of options.inputs.split(",")) {
  const input = INPUTS[name];
  if (!input) throw new Error(`there is no input ${name}; choose among ${Object.keys(INPUTS).join(", ")}`);
  columns.set(input[0], await measureWindow(input[1]()));
}
const measured = [...columns.values()];
const rows = [...(measured[0]?.keys() ?? [])].map((name) => [name, ...measured.map((each) => summary(each.get(name)))]);
printTable("The window: median (worst)", ["work", ...columns.keys()], rows);
