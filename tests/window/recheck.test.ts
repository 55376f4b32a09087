// From a finding to its confirmed fix, and what the window says when its delegations change behind it.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { auditor } from "../../fixtures/stories/auditor.ts";
import { play, writeFiles } from "../../fixtures/stories/logs.ts";
import { test } from "./fixture.ts";
import { labelled, ROW } from "./screen.ts";

test("the first delegation is announced on the examples, and its finding says when it is fixed", async ({
  desktop,
}) => {
  const screen = await desktop.launch();
  await screen.find(ROW, "security-reviewer");

  const project = join(desktop.home, "lending-desk");
  const define = (tools: string) =>
    writeFileSync(
      join(project, ".claude/agents/auditor.md"),
      `---\nname: scripts-auditor\ndescription: Audits scripts.\ntools: ${tools}\n---\nYou audit scripts.\n`,
    );
  mkdirSync(join(project, ".claude/agents"), { recursive: true });
  define("Read, Grep, Glob");
  const logs = [...play(auditor)].map(
    ([path, text]) => [path, text.replaceAll("/home/dev/lending-desk", project)] as const,
  );
  writeFiles(desktop.home, new Map(logs));
  await screen.click("[role=status] a", "Leave the examples");
  await screen.find(".footer", "1 delegation");
  await screen.click(ROW, "scripts-auditor");
  await screen.find(labelled("error: missing-tool"));
  expect(await screen.texts(".finding .tag.good")).toEqual([]);

  define("Read, Grep, Glob, ReportFindings");
  await screen.browser.executeScript(() => dispatchEvent(new Event("focus")));
  await screen.find(labelled("error: missing-tool"), "Fixed in today's files");
  expect(await screen.texts(".finding .tag.good")).toHaveLength(1);
});
