// `npm run package`: this platform's installer, with the app and the command line, in target/release/bundle.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { binary, build } from "./build.mjs";
import { install, TO_BUILD } from "./prerequisites.mjs";
import { fail, outputOf, run } from "./shell.mjs";

const COMPLETIONS = {
  bash: "/usr/share/bash-completion/completions/told",
  fish: "/usr/share/fish/vendor_completions.d/told.fish",
  zsh: "/usr/share/zsh/vendor-completions/_told",
};

install(TO_BUILD);
build("--release");

const told = binary("release", "told");
const staging = join(dirname(told), "staging");
mkdirSync(staging, { recursive: true });

// Tauri puts an external binary beside the app, and wants the platform in its name until then.
const platform = outputOf("rustc", ["--print", "host-tuple"])?.trim();
copyFileSync(told, join(staging, `told-${platform}${extname(told)}`));

const files = Object.entries(COMPLETIONS).map(([shell, installed]) => {
  const staged = join(staging, `told.${shell}`);
  writeFileSync(staged, outputOf(told, ["completions", shell]) ?? fail(`told wrote no completions for ${shell}.`));
  return [installed, staged];
});

// These files exist only after a release build, and Tauri would demand them of every build if its own file named them.
const config = join(staging, "tauri.conf.json");
const bundle = { externalBin: [join(staging, "told")], linux: { deb: { files: Object.fromEntries(files) } } };
writeFileSync(config, JSON.stringify({ bundle }));
run("npx", ["tauri", "bundle", "--config", config]);
