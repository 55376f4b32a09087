// Appends spawns to a large log, and times how long a watching `told index` takes to report one.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, utimesSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { mainLog } from "./inputs.ts";
import { environment } from "./measure.ts";

const SPAWNS = 7;
const CLOCK_TICKS = 100;

/** Each call of the result appends a spawn to the one session in `home`, and gives the id of its delegation. */
export function spawnAppender(home: string): () => string {
  const log = mainLog(home);
  const records = readFileSync(log, "utf8").trimEnd().split("\n").slice(-20);
  let last = records.map((line) => JSON.parse(line)).findLast((record) => record.type === "assistant");
  utimesSync(log, new Date(), new Date());
  return () => {
    const id = `toolu_${randomUUID()}`;
    const input = { description: "Look", prompt: "Look around.", subagent_type: "code-reviewer" };
    const message = { ...last.message, id: `msg_${id}`, content: [{ type: "tool_use", id, name: "Agent", input }] };
    last = { ...last, message, parentUuid: last.uuid, uuid: randomUUID(), timestamp: new Date() };
    appendFileSync(log, `${JSON.stringify(last)}\n`);
    return id;
  };
}

/** The median delay and the mean CPU time per spawn, in seconds. */
export async function liveDelay(told: string, home: string): Promise<{ wall: number; cpu: number }> {
  const appendSpawn = spawnAppender(home);
  const watch = spawn(told, ["index", "--watch", "--json"], {
    env: environment({ home }),
    stdio: ["ignore", "pipe", 2],
  });
  const reports = createInterface({ input: watch.stdout as NodeJS.ReadableStream })[Symbol.asyncIterator]();
  const cpu = () => {
    const fields = readFileSync(`/proc/${watch.pid}/stat`, "utf8").split(" ");
    return (Number(fields[13]) + Number(fields[14])) / CLOCK_TICKS;
  };
  try {
    await reports.next();
    await setTimeout(1000);
    const [delays, cpuBefore] = [[] as number[], cpu()];
    for (let number = 0; number < SPAWNS; number++) {
      const start = performance.now();
      const id = appendSpawn();
      while (!JSON.parse((await reports.next()).value).added.includes(id));
      delays.push((performance.now() - start) / 1000);
      await setTimeout(300);
    }
    return { wall: delays.toSorted((a, b) => a - b)[SPAWNS >> 1] ?? 0, cpu: (cpu() - cpuBefore) / SPAWNS };
  } finally {
    watch.kill();
  }
}
