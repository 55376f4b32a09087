// Times the real window under Xvfb: start, a click to each view's paint, and scrolling. It needs Linux.

import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { mesh } from "../fixtures/stories/mesh.ts";
import { build } from "../scripts/build.mjs";
import { ROOT } from "../scripts/shell.mjs";
import { Desktop } from "../tests/window/desktop.ts";
import { labelled, ROW, type Screen } from "../tests/window/screen.ts";
import { type Stop, tour } from "../tests/window/tour.ts";
import { fanOut, generated, played } from "./inputs.ts";
import { printTable, time } from "./measure.ts";

const ROUNDS = 5;
const SCROLL_FRAMES = 120;
const SCROLL_PIXELS = 120;
const SCROLLED: Record<string, string> = {
  Boundary: `${labelled("Parent's window")} .scroller`,
  Run: labelled("Delegations of the run"),
  Library: labelled("Delegations"),
};

const { values: options } = parseArgs({
  options: {
    generator: { type: "string", default: join(ROOT, "../shared/bench/history.py") },
    scratch: { type: "string", default: join(tmpdir(), "told-bench") },
    "no-build": { type: "boolean" },
  },
});
if (!existsSync(options.generator)) throw new Error(`there is no ${options.generator}; name it with --generator`);
if (!options["no-build"]) build("--release");
const scratch = resolve(options.scratch);
mkdirSync(scratch, { recursive: true });

const milliseconds = (count: number) => time(count / 1000);

function summary(samples: number[]): string {
  const sorted = samples.toSorted((a, b) => a - b);
  return `${milliseconds(sorted[sorted.length >> 1] ?? 0)} (${milliseconds(sorted.at(-1) ?? 0)})`;
}

/** From the click's event to the end of the first frame that holds the view's data. */
async function clickToPaint(screen: Screen, { click, drawn }: Stop): Promise<number> {
  await screen.browser.executeScript(
    `const [drawn] = arguments;
    window.painted = new Promise((done) => addEventListener("click", () => {
      const start = performance.now();
      const look = () => document.querySelector(drawn)
        ? setTimeout(() => done(performance.now() - start))
        : requestAnimationFrame(look);
      requestAnimationFrame(look);
    }, { capture: true, once: true }));`,
    drawn,
  );
  await screen.click(...click);
  return screen.browser.executeScript("return window.painted");
}

/** The time between frames while the text moves on in each. Nothing if it all fits on screen. */
function scroll(screen: Screen, selector: string): Promise<number[]> {
  return screen.browser.executeScript(
    `const box = document.querySelector(arguments[0]);
    const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());
    return (async () => {
      const gaps = [];
      for (let last = await frame(); gaps.length < ${SCROLL_FRAMES}; ) {
        if (box.scrollTop + box.clientHeight >= box.scrollHeight - 1) break;
        box.scrollTop += ${SCROLL_PIXELS};
        const now = await frame();
        gaps.push(now - last);
        last = now;
      }
      box.scrollTop = 0;
      return gaps;
    })();`,
    selector,
  );
}

async function measureWindow(home: string): Promise<Map<string, number[]>> {
  const samples = new Map<string, number[]>();
  const record = (name: string, ...values: number[]) => samples.set(name, [...(samples.get(name) ?? []), ...values]);
  const desktop = await Desktop.start();
  try {
    symlinkSync(join(home, ".claude"), join(desktop.home, ".claude"));
    for (let round = 0; round <= ROUNDS; round++) {
      await desktop.closeApp();
      const start = performance.now();
      const screen = await desktop.launch([], "release");
      await screen.find(ROW);
      record(round === 0 ? "first start, to the first rows" : "start, to a usable library", performance.now() - start);
      await screen.gone(".reading");
      if (round === 0) {
        record("first start, to the whole index", performance.now() - start);
        continue;
      }
      // Each round is a new process, so no view is ever drawn from a cache.
      for (const stop of tour("")) {
        record(`click to paint: ${stop.view}`, await clickToPaint(screen, stop));
        const scrolled = SCROLLED[stop.view];
        if (scrolled) record(`frame while scrolling: ${stop.view}`, ...(await scroll(screen, scrolled)));
      }
    }
  } finally {
    await desktop.stop();
  }
  return samples;
}

const homes = {
  "a small run": played(mesh, join(scratch, "window-small")),
  "1,000 MB": generated(options.generator, scratch, "1000", "1").home,
  "a 200 MB session": generated(options.generator, scratch, "200", "1", "--one-session").home,
  "500 children": played(fanOut(500), join(scratch, "window-fan-out")),
};
const columns: Map<string, number[]>[] = [];
for (const home of Object.values(homes)) columns.push(await measureWindow(home));
const rows = [...(columns[0]?.keys() ?? [])].map((name) => [
  name,
  ...columns.map((column) => (column.get(name)?.length ? summary(column.get(name) ?? []) : "fits on screen")),
]);
printTable("The window: median (worst)", ["work", ...Object.keys(homes)], rows);
