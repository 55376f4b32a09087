// Runs a program in a clean environment and measures it.

import { spawnSync } from "node:child_process";

export interface Command {
  argv: string[];
  home: string;
  env?: Record<string, string>;
  input?: string;
  /** Exit statuses that mean it did its job. */
  statuses?: number[];
  /** Runs before each measurement, outside it. */
  prepare?: () => void;
}

export interface Measurement {
  wall: number;
  cpu: number;
  peakMegabytes: number;
  output: string;
}

export function environment({ home, env }: Pick<Command, "home" | "env">): Record<string, string> {
  return { HOME: home, PATH: "/usr/local/bin:/usr/bin:/bin:/usr/sbin", ...env };
}

export function measure(command: Command): Measurement {
  command.prepare?.();
  const { argv, home, input, statuses = [0] } = command;
  const options = { cwd: home, env: environment(command), input, encoding: "utf8", maxBuffer: 2 ** 29 } as const;
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync("/usr/bin/time", ["-f", "\n%U %S %M", ...argv], options);
  const wall = (performance.now() - start) / 1000;
  if (error || !statuses.includes(status ?? -1)) throw new Error(`${argv.join(" ")}: ${error ?? stderr}`);
  const [user = 0, system = 0, kilobytes = 0] = stderr.trim().split(/\s+/).slice(-3).map(Number);
  return { wall, cpu: user + system, peakMegabytes: (kilobytes * 1024) / 1e6, output: stdout };
}

export function median(measurements: Measurement[]): Measurement {
  const middle = measurements.toSorted((a, b) => a.wall - b.wall)[measurements.length >> 1];
  if (!middle) throw new Error("nothing was measured");
  return { ...middle, peakMegabytes: Math.max(...measurements.map((one) => one.peakMegabytes)) };
}

export function repeat(command: Command, times: number): Measurement {
  return median(Array.from({ length: times }, () => measure(command)));
}

/** Runs a step of the set-up, in this process's own environment. */
export function run(program: string, ...args: string[]): string {
  const { status, stdout, error } = spawnSync(program, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${error ?? status}`);
  return stdout;
}

export function time(seconds: number): string {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
}

export function printTable(title: string, headings: string[], rows: string[][]): void {
  const lines = [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
