// Installs what a fresh machine lacks. Where it cannot, it says what to install.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fail, outputOf, ROOT, run } from "./shell.mjs";

/** @typedef {{ what: string, isPresent: () => boolean, debian: string }} Need */

/** @param {string[]} programs */
function anyOf(...programs) {
  return () => programs.some((program) => outputOf("sh", ["-c", `command -v ${program}`]));
}

/** @type {Need[]} */
export const TO_BUILD = [
  { what: "a C compiler", isPresent: anyOf("cc"), debian: "build-essential" },
  { what: "pkg-config", isPresent: anyOf("pkg-config"), debian: "pkg-config" },
  {
    what: "the WebKitGTK 4.1 headers (Fedora: webkit2gtk4.1-devel; Arch: webkit2gtk-4.1)",
    isPresent: () => outputOf("pkg-config", ["--exists", "webkit2gtk-4.1"]) !== undefined,
    debian: "libwebkit2gtk-4.1-dev",
  },
];

/** @type {Need[]} */
export const TO_DRIVE_THE_WINDOW = [
  { what: "WebKitWebDriver", isPresent: anyOf("WebKitWebDriver"), debian: "webkit2gtk-driver" },
  { what: "Xvfb", isPresent: anyOf("Xvfb"), debian: "xvfb" },
  { what: "dbus-daemon", isPresent: anyOf("dbus-daemon"), debian: "dbus" },
  { what: "xdotool", isPresent: anyOf("xdotool"), debian: "xdotool" },
  {
    what: "GTK 3's bindings for the system's Python",
    isPresent: () => outputOf("/usr/bin/python3", ["-c", "import gi; gi.require_version('Gtk', '3.0')"]) !== undefined,
    debian: "python3-gi",
  },
];

/** @type {Need[]} */
export const TO_OPEN_REPORTS = [
  { what: "Chromium", isPresent: anyOf("chromium", "chromium-browser"), debian: "chromium" },
];

/** @param {Need[]} linuxNeeds */
export function install(linuxNeeds) {
  if (!outputOf("cargo", ["--version"])) fail("told is built with Rust. Install it from https://rustup.rs first.");
  if (process.platform === "linux") installSystemPackages(linuxNeeds.filter((need) => !need.isPresent()));
  if (process.platform === "darwin" && !outputOf("xcode-select", ["--print-path"])) {
    fail("Install Apple's command line tools first: xcode-select --install");
  }
  if (nodeModulesAreStale()) run("npm", ["ci"]);
}

/** @param {Need[]} missing */
function installSystemPackages(missing) {
  if (missing.length === 0) return;
  const packages = missing.map((need) => need.debian);
  if (!anyOf("apt-get")()) {
    fail(`Install these with your package manager first:\n${missing.map((need) => `  ${need.what}`).join("\n")}`);
  }
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !anyOf("sudo")()) fail(`Run this as root first: apt-get install ${packages.join(" ")}`);
  for (const action of [["update"], ["install", "--yes", "--no-install-recommends", ...packages]]) {
    const apt = ["DEBIAN_FRONTEND=noninteractive", "apt-get", ...action];
    if (isRoot) run("env", apt);
    else run("sudo", ["env", ...apt]);
  }
}

function nodeModulesAreStale() {
  const installed = join(ROOT, "node_modules", ".package-lock.json");
  return !existsSync(installed) || statSync(installed).mtimeMs < statSync(join(ROOT, "package-lock.json")).mtimeMs;
}
