// Runs commands from the top of the repository. Plain JavaScript, because it runs before anything is installed.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Shows a command and runs it. If it fails, the script ends with the same status.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  console.log(`\n$ ${[command, ...args].join(" ")}`);
  // On Windows these two are batch files, which only a shell can start.
  const shell = process.platform === "win32" && ["npm", "npx"].includes(command);
  // The shell would split a path at its spaces. No path on Windows holds a double quote.
  const words = shell ? args.map((word) => `"${word}"`) : args;
  const { status, error } = spawnSync(command, words, { cwd: ROOT, stdio: "inherit", shell, ...options });
  if (error) fail(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * What a command prints, or nothing if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function outputOf(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: ROOT, encoding: "utf8" });
  return status === 0 ? stdout : undefined;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
