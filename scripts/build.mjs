// Builds the app and the command line together, so that they share one build of their dependencies.

import { join, resolve } from "node:path";
import { ROOT, run } from "./shell.mjs";

/** @param {string[]} cargoOptions */
export function build(...cargoOptions) {
  run("npx", ["vite", "build", "ui"]);
  run("cargo", ["build", "--workspace", "--locked", ...cargoOptions]);
}

/**
 * @param {"debug" | "release"} profile
 * @param {"told" | "told-app"} name
 */
export function binary(profile, name) {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return join(resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target"), profile, file);
}
