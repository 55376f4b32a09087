// Prints the tables of docs/performance.md. It needs Linux, GNU time, unshare, ip and Python 3.

import { strictEqual } from "node:assert";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { auditor } from "../fixtures/stories/auditor.ts";
import { fanOut, generated, type History, hookEvent, played } from "./inputs.ts";
import { liveDelay, spawnAppender } from "./live.ts";
import { type Command, type Measurement, measure, median, printTable, repeat, run, time } from "./measure.ts";
import { coldCommand, PEERS } from "./peers.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const COLD_RUNS = 5;
const COMPARED_RUNS = 11;
const QUICK_RUNS = 11;

const { values: options } = parseArgs({
  options: {
    generator: { type: "string", default: join(ROOT, "bench/history.py") },
    scratch: { type: "string", default: join(tmpdir(), "told-bench") },
    told: { type: "string" },
    seed: { type: "string", default: "1" },
    sizes: { type: "string", default: "1000,10000" },
    peers: { type: "string", default: PEERS.map((peer) => peer.name).join(",") },
    tables: { type: "string", default: "index,library,commands,live,largest" },
  },
});
if (!options.told) run("cargo", "build", "--release", "--package", "told", "--manifest-path", join(ROOT, "Cargo.toml"));
const program = resolve(options.told ?? join(ROOT, "target/release/told"));
const scratch = resolve(options.scratch);
const library = join(scratch, "library");
mkdirSync(scratch, { recursive: true });

const history = (...args: string[]) => generated(options.generator, scratch, ...args);
const told = (home: string, ...args: string[]): Command => ({
  argv: [program, ...args],
  home,
  env: { TOLD_DATA_DIR: library },
});
const coldIndex = (home: string): Command => ({
  ...told(home, "index"),
  prepare: () => rmSync(library, { recursive: true, force: true }),
});
const megabytes = (count: number) => `${Math.round(count).toLocaleString("en")} MB`;

function newest(home: string): { id: string; run: string } {
  return JSON.parse(measure(told(home, "list", "--json", "--limit", "1")).output).delegations[0];
}

/** A quick wrong answer is no result. */
function checkCounts({ home, delegations, ...planted }: History): void {
  const total = (...args: string[]) => JSON.parse(measure(told(home, ...args, "--json", "--limit", "0")).output).total;
  strictEqual(total("list"), delegations);
  for (const fault of ["missing_tool", "unsupported_claim", "constraint_broken"] as const) {
    strictEqual(total("list", "--rule", fault.replace("_", "-")), planted[fault] ?? 0, fault);
  }
  strictEqual(total("search", "zanzibar"), Math.floor(delegations / 100));
}

function indexTable(): void {
  const logs = history("1000", options.seed);
  const peers = PEERS.filter((peer) => options.peers.split(",").includes(peer.name));
  const entries = [
    { name: "**told**", does: "analyses and indexes every delegation", isSlow: false, command: coldIndex(logs.home) },
    ...peers.map((peer) => ({
      ...peer,
      name: `${peer.name} ${peer.version}`,
      command: coldCommand(peer, scratch, logs.home),
    })),
  ].map((entry) => ({ ...entry, runs: [] as Measurement[] }));
  measure(coldIndex(logs.home));
  // In turns, so that a busy moment on the machine costs them all alike.
  for (let round = 0; round < COMPARED_RUNS; round++) {
    for (const entry of entries.filter(({ isSlow }) => !isSlow || round === 0)) entry.runs.push(measure(entry.command));
  }
  checkCounts(logs);
  const ours = median(entries[0]?.runs ?? []).wall;
  const rows = entries.map(({ name, does, runs }) => {
    const { wall, cpu, peakMegabytes } = median(runs);
    return [name, does, time(wall), (wall / ours).toFixed(2), time(cpu), megabytes(peakMegabytes)];
  });
  printTable("A first index of 1,000 MB", ["program", "work", "wall", "÷ told's", "CPU", "peak memory"], rows);
}

function libraryTable(): void {
  const histories = options.sizes.split(",").map((size, index) => history(size, String(Number(options.seed) + index)));
  const columns = histories.map((logs) => {
    run("find", join(logs.home, ".claude"), "-type", "f", "-exec", "sh", "-c", 'cat "$@" >/dev/null', "sh", "{}", "+");
    const cold = repeat(coldIndex(logs.home), 3);
    checkCounts(logs);
    const bytes = readdirSync(library).reduce((sum, name) => sum + statSync(join(library, name)).size, 0);
    const { id } = newest(logs.home);
    const commands = [
      "index",
      "list",
      "list --rule missing-tool",
      "search zanzibar",
      "search the",
      "stats",
      "inspect ID",
    ];
    return new Map([
      ["first index", time(cold.wall)],
      ["its peak memory", megabytes(cold.peakMegabytes)],
      ["size of the library", `${megabytes(bytes / 1e6)} (${((100 * bytes) / logs.bytes).toFixed(1)}%)`],
      ...commands.map((command): [string, string] => [
        `\`told ${command}\`${command === "index" ? ", nothing changed" : ""}`,
        time(repeat(told(logs.home, ...command.replace("ID", id).split(" ")), QUICK_RUNS).wall),
      ]),
    ]);
  });
  const headings = histories.map(
    (logs) => `${megabytes(logs.bytes / 1e6)}, ${logs.delegations.toLocaleString("en")} delegations`,
  );
  const rows = [...(columns[0]?.keys() ?? [])].map((name) => [
    name,
    ...columns.map((column) => column.get(name) ?? ""),
  ]);
  printTable("The library", ["work", ...headings], rows);
}

function commandsTable(): void {
  const large = history("200", options.seed, "--one-session");
  const largeProject = readdirSync(join(large.home, ".claude/projects"))[0]?.replace("-home-dev-", "") ?? "";
  const story = { project: auditor.project, agent: auditor.agents[0]?.name ?? "" };
  const inputs = [
    { name: "a small run", home: played(auditor, join(scratch, "small")), ...story },
    { name: "500 children", home: played(fanOut(500), join(scratch, "fan-out")), ...story },
    {
      name: `a 200 MB session, ${large.delegations} children`,
      home: large.home,
      project: largeProject,
      agent: "implementer",
    },
  ];
  const columns = inputs.map(({ home, project, agent }) => {
    const folder = join(home, project);
    const report = join(scratch, "report.html");
    const timed = (command: Command, runs = COLD_RUNS) => time(repeat(command, runs).wall);
    const firstIndex = timed(coldIndex(home));
    const last = newest(home);
    return new Map([
      ["`told inspect PATH`", timed(told(home, "inspect", home))],
      ["`told export PATH -o report.html`", timed(told(home, "export", home, "-o", report))],
      ["`told index`, first", firstIndex],
      ["`told inspect RUN`", timed(told(home, "inspect", last.run))],
      ["`told inspect DELEGATION`", timed(told(home, "inspect", last.id), QUICK_RUNS)],
      ["`told export DELEGATION -o report.html`", timed(told(home, "export", last.id, "-o", report))],
      ["`told steps DELEGATION`", timed(told(home, "steps", last.id), QUICK_RUNS)],
      ["`told list --file src`", timed(told(home, "list", "--file", "src"), QUICK_RUNS)],
      [
        "`told export DELEGATION --format request --request last`",
        timed(told(home, "export", last.id, "--format", "request", "--request", "last"), QUICK_RUNS),
      ],
      ["`told check`", timed({ ...told(home, "check", folder), statuses: [0, 1] }, QUICK_RUNS)],
      ["`told hook`", timed({ ...told(home, "hook"), input: hookEvent(home, folder, agent) }, QUICK_RUNS)],
    ]);
  });
  const rows = [...(columns[0]?.keys() ?? [])].map((name) => [
    name,
    ...columns.map((column) => column.get(name) ?? ""),
  ]);
  printTable("One run", ["command", ...inputs.map(({ name }) => name)], rows);
}

async function liveTable(): Promise<void> {
  const home = join(scratch, "live");
  rmSync(home, { recursive: true, force: true });
  run("cp", "-a", history("200", options.seed, "--one-session").home, home);
  const cold = repeat(coldIndex(home), COLD_RUNS);
  const again = repeat({ ...told(home, "index"), prepare: spawnAppender(home) }, QUICK_RUNS);
  const watching = await liveDelay(program, home);
  const rows = [
    ["a first `told index`", time(cold.wall), time(cold.cpu)],
    ["`told index` after a spawn is appended", time(again.wall), time(again.cpu)],
    ["until `told index --watch` reports such a spawn", time(watching.wall), time(watching.cpu)],
  ];
  printTable("A session of 200 MB that grows", ["work", "wall", "CPU"], rows);
}

function largestTable(): void {
  const { home } = history("2000", options.seed, "--one-session");
  const { wall, peakMegabytes } = repeat(coldIndex(home), 3);
  const row = ["a first `told index`", time(wall), megabytes(peakMegabytes)];
  printTable("One session of 2,000 MB", ["work", "wall", "peak memory"], [row]);
}

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}; seed ${options.seed}`);
const tables = {
  index: indexTable,
  library: libraryTable,
  commands: commandsTable,
  live: liveTable,
  largest: largestTable,
};
for (const [name, print] of Object.entries(tables)) if (options.tables.split(",").includes(name)) await print();
