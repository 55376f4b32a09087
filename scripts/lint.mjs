// `npm run lint`: formatting and lints on all code, and types on the source. It needs an earlier build of the UI.

import { run } from "./shell.mjs";

run("cargo", ["fmt", "--all", "--check"]);
run("npx", ["biome", "ci"]);
run("npx", ["tsc", "--project", "ui"]);
run("npx", ["tsc", "--project", "scripts"]);
run("cargo", ["clippy", "--workspace", "--all-targets", "--locked", "--", "--deny", "warnings"]);
