// `npm run screenshot`: the README's picture, taken from the real window.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Desktop } from "../tests/window/desktop.ts";
import { labelled, ROW } from "../tests/window/screen.ts";
import { build } from "./build.mjs";
import { install, TO_BUILD, TO_DRIVE_THE_WINDOW } from "./prerequisites.mjs";
import { ROOT } from "./shell.mjs";

install([...TO_BUILD, ...TO_DRIVE_THE_WINDOW]);
build("--all-targets");

const desktop = await Desktop.start();
try {
  const screen = await desktop.launch();
  await screen.click(ROW, "scripts-auditor");
  await screen.read(labelled("error: missing-tool"), "ReportFindings");
  await screen.find(`${labelled("The child was told")} [data-index]`);
  const folder = join(ROOT, "docs", "images");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "auditor.png"), await screen.browser.takeScreenshot(), "base64");
} finally {
  await desktop.stop();
}
