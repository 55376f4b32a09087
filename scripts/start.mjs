// `npm start [-- PATH]`: installs what is missing, builds, and opens the app.

import { binary, build } from "./build.mjs";
import { install, TO_BUILD } from "./prerequisites.mjs";
import { run } from "./shell.mjs";

install(TO_BUILD);
build("--release");
// npm moves to the top of the repository, but a path is meant from where the person stands.
run(binary("release", "told-app"), process.argv.slice(2), { cwd: process.env.INIT_CWD });
