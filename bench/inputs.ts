// The histories that are timed. Generated ones are kept in the scratch folder for the next run.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { auditor } from "../fixtures/stories/auditor.ts";
import { play, writeFiles } from "../fixtures/stories/logs.ts";
import { read, type Story } from "../fixtures/stories/story.ts";
import { run } from "./measure.ts";

export interface History {
  home: string;
  bytes: number;
  delegations: number;
  missing_tool: number;
  /** Another generator may plant none of these. */
  unsupported_claim?: number;
  constraint_broken?: number;
}

export function generated(generator: string, scratch: string, ...args: string[]): History {
  const source = createHash("sha256").update(readFileSync(generator)).digest("hex").slice(0, 8);
  const home = join(scratch, ["history", source, ...args].join("-"));
  const totals = `${home}.json`;
  if (!existsSync(totals)) {
    rmSync(home, { recursive: true, force: true });
    writeFileSync(totals, run("python3", generator, home, ...args));
  }
  return { home, ...JSON.parse(readFileSync(totals, "utf8")) };
}

/** A home folder with the story's logs and its project's files. */
export function played(story: Story, home: string): string {
  const files = play(story).set(`${story.project}/CLAUDE.md`, story.instructions);
  for (const { name, description, tools, body } of story.agents) {
    const text = `---\nname: ${name}\ndescription: ${description}\ntools: ${tools.join(", ")}\n---\n\n${body}\n`;
    files.set(`${story.project}/.claude/agents/${name}.md`, text);
  }
  rmSync(home, { recursive: true, force: true });
  writeFiles(home, files);
  return home;
}

/** One parent that sends out its children twenty at a time, each window holding all the earlier reports. */
export function fanOut(children: number): Story {
  const [agent] = auditor.agents;
  if (!agent) throw new Error("the auditor story has no agent");
  const text = (topic: string, lines: number) =>
    Array.from({ length: lines }, (_, line) => `Shelf ${line} of ${topic} holds ${line * 7} loans that are due.`).join(
      "\n",
    );
  const spawn = (child: number) => ({
    agent,
    description: `Audit branch ${child}`,
    prompt: `Audit branch ${child}.\n\n${text("the rules", 10)}`,
    work: [{ calls: [1, 2, 3].map((file) => read(auditor.project, `${child}/${file}.py`, text(`file ${file}`, 60))) }],
    report: text(`branch ${child}`, 30),
  });
  const rounds = Array.from({ length: children / 20 }, (_, round) => ({
    calls: Array.from({ length: 20 }, (_, index) => spawn(round * 20 + index)),
  }));
  return { ...auditor, steps: [{ person: `Audit every branch.\n\n${text("the rules", 20)}` }, ...rounds] };
}

/** The main log of the one session in `home`. */
export function mainLog(home: string): string {
  const projects = join(home, ".claude/projects");
  const logs = readdirSync(projects, { recursive: true, encoding: "utf8" });
  return join(projects, logs.find((path) => path.endsWith(".jsonl") && !path.includes("subagents")) ?? "");
}

/** What the harness gives its hook before a spawn that is directed to a tool that the agent lacks. */
export function hookEvent(home: string, project: string, agent: string): string {
  const tool_input = { description: "Audit", prompt: "Audit it, then use the WebFetch tool.", subagent_type: agent };
  const transcript_path = mainLog(home);
  return JSON.stringify({
    hook_event_name: "PreToolUse",
    cwd: project,
    transcript_path,
    tool_name: "Agent",
    tool_input,
  });
}
