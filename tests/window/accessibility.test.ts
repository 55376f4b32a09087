import { join } from "node:path";
import axe from "axe-core";
import { Key } from "selenium-webdriver";
import { describe, expect } from "vitest";
import { played } from "../../bench/inputs.ts";
import { auditor } from "../../fixtures/stories/auditor.ts";
import { test } from "./fixture.ts";
import { labelled, ROW, type Screen } from "./screen.ts";
import { tour, visit } from "./tour.ts";

const DIALOGS = {
  "?": labelled("Keyboard shortcuts"),
  e: `${labelled("Export a report")} iframe`,
};

async function audit(screen: Screen, view: string): Promise<void> {
  if (!(await screen.browser.executeScript("return 'axe' in window"))) await screen.browser.executeScript(axe.source);
  // The only frame is the export's preview, which the report's own tests audit.
  const { violations } = await screen.browser.executeScript<axe.AxeResults>(
    "return axe.run({ iframes: false, resultTypes: ['violations'] }).then(({ violations }) => ({ violations }))",
  );
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect.soft(faults, view).toEqual([]);
}

describe.for(["light", "dark"] as const)("on a %s desktop", (theme) => {
  test.override({ theme });

  test("every view and dialog passes axe", async ({ desktop }) => {
    const screen = await desktop.launch();
    await screen.find(`html[data-theme=${theme}]`);
    for (const stop of tour("Rebuild the timeline")) {
      await visit(screen, stop);
      await audit(screen, stop.view);
    }

    // These two have what the first lacks: findings, failed calls, copied and altered passages.
    for (const agent of ["security-reviewer", "scripts-auditor"]) {
      await screen.click("nav a", "Library");
      for (const stop of tour(agent).slice(0, 4)) {
        await visit(screen, stop);
        await audit(screen, `${stop.view} of ${agent}`);
      }
    }

    for (const [key, drawn] of Object.entries(DIALOGS)) {
      await screen.type(key);
      await screen.find(`dialog${drawn}`);
      await audit(screen, drawn);
      await screen.type(Key.ESCAPE);
      await screen.gone("dialog");
    }
    await screen.chord("CONTROL", "k");
    await screen.find("dialog [role=option]");
    await audit(screen, "Command palette");
  });

  test("a project's check and a failure pass axe", async ({ desktop }) => {
    const screen = await desktop.launch([played(auditor, join(desktop.home, "backup"))]);
    await screen.click("nav a", "Library");
    await screen.click(ROW, "scripts-auditor");
    await screen.click(`${labelled("Its run")} a`);
    await screen.click("a", "Check its project");
    await screen.click(`${labelled("Agents")} a`, "scripts-auditor");
    await screen.find(`${labelled("It would be told")} [data-index]`);
    await audit(screen, "Check of a project");

    const failed = await desktop.launch([join(desktop.home, "absent.jsonl")]);
    await failed.find("[role=alert]");
    await audit(failed, "A failure");
  });
});
