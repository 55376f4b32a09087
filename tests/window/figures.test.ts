// No view prints an estimate, a bound or an unknown as a plain number.

import { expect } from "vitest";
import { auditor } from "../../fixtures/stories/auditor.ts";
import { play, writeFiles } from "../../fixtures/stories/logs.ts";
import { mesh } from "../../fixtures/stories/mesh.ts";
import { test } from "./fixture.ts";
import { labelled, ROW, type Screen } from "./screen.ts";
import { tour, visit } from "./tour.ts";

const PLAIN_SIZE = /(?<![≈≥≤\d.,]|about |at least |at most )[1-9][\d.,]*k? tokens?\b.{0,30}/gi;

/** Without the provider's counts, no size is exact. */
function withoutUsage(files: Map<string, string>) {
  const drop = (key: string, value: unknown) => (key === "usage" || key === "totalTokens" ? undefined : value);
  const strip = (log: string) => log.replace(/.+/g, (line) => JSON.stringify(JSON.parse(line), drop));
  return new Map([...files].map(([path, log]) => [path, strip(log)]));
}

/** All that is on screen, and all that a hover or a screen reader would add. */
function everyWord(screen: Screen): Promise<string> {
  return screen.browser.executeScript(`return document.querySelector("main").innerText +
    [...document.querySelectorAll("main [title], main [aria-label]")].map((each) => each.title + " " + each.ariaLabel).join("\\n")`);
}

test("where the provider counted nothing, every size on every view is marked", async ({ desktop }) => {
  writeFiles(desktop.home, withoutUsage(new Map([...play(mesh), ...play(auditor)])));
  const screen = await desktop.launch();
  await screen.find(".footer", "7 delegations");
  expect((await screen.texts(`${ROW} .size`)).filter((size) => !/^[≈≥?]/.test(size))).toEqual([]);
  const stops = [
    ...tour("Rebuild the timeline"),
    ...["scripts-auditor", "review-writer"].flatMap((agent) => [...tour(agent).slice(0, 4), ...tour(agent).slice(-1)]),
  ];
  // The rules' manual names thresholds, which are exact.
  for (const stop of stops.filter(({ view }) => view !== "Rules")) {
    await visit(screen, stop);
    expect.soft((await everyWord(screen)).match(PLAIN_SIZE), stop.view).toBeNull();
  }
});

test("without the child's log, its input is a lower bound, and the rules that could not run are named", async ({
  desktop,
}) => {
  writeFiles(desktop.home, new Map([...play(auditor)].filter(([path]) => !path.includes("subagents"))));
  const screen = await desktop.launch();
  await screen.find(`${ROW} .size`, "≥");
  await screen.click(ROW, "scripts-auditor");
  await screen.find(labelled("First request"), "? setup");
  await screen.find(labelled("Findings"), "could not run");
});

test("a word of the glossary explains itself on hover and on focus", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.browser
    .actions()
    .move({ origin: await screen.find(".term", "Crossed"), duration: 0 })
    .perform();
  await screen.find("[role=tooltip]", "share of the parent's conversation");
  await screen.browser.actions().move({ x: 2, y: 2, duration: 0 }).perform();
  await screen.gone("[role=tooltip]");
  await screen.browser.executeScript("arguments[0].focus()", await screen.find(".term", "setup"));
  await screen.find("[role=tooltip]", "adds by itself");
});
