// `npm test`: installs what is missing, builds, and runs every test.

import { build } from "./build.mjs";
import { install, TO_BUILD, TO_DRIVE_THE_WINDOW, TO_OPEN_REPORTS } from "./prerequisites.mjs";
import { run } from "./shell.mjs";

install([...TO_BUILD, ...TO_DRIVE_THE_WINDOW, ...TO_OPEN_REPORTS]);
// With the tests among the targets, dependencies get the features that `cargo test` wants, and are built once.
build("--all-targets");
run("cargo", ["test", "--workspace", "--locked", "--no-fail-fast"]);
run("npx", ["vitest", "run", "--root", "ui"]);
// These drive the real window through WebKitGTK's WebDriver, which only Linux has.
if (process.platform === "linux") run("npx", ["vitest", "run", "--root", "tests"]);
