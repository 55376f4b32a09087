// A story whose texts are far longer than a screen.

import { auditor } from "../../fixtures/stories/auditor.ts";
import {
  bash,
  type Call,
  folderOf,
  read,
  type Spawn,
  type Step,
  type Story,
  scatter,
} from "../../fixtures/stories/story.ts";

const WORDS = "shelf loan reader branch overdue renewal ledger fine notice catalogue spine return hold desk".split(" ");
const LINE_WORDS = 10;
const ROUND_LINES = { said: 20, read: 180 };

/** Numbered lines of ten words, none like another. */
export function lines(first: number, count: number): string {
  const word = (place: number) => WORDS[scatter(place * place, 0, WORDS.length - 1)];
  const line = (number: number) =>
    `entry-${number} ${Array.from({ length: LINE_WORDS - 1 }, (_, index) => word(number * LINE_WORDS + index)).join(" ")}`;
  return Array.from({ length: count }, (_, index) => line(first + index)).join("\n");
}

/** A parent that reasons and reads until its window holds that many words, then twice passes on its first 300 lines. */
export function longParent(words: number): Story {
  const [agent] = auditor.agents;
  if (!agent) throw new Error("the auditor story has no agent");
  const roundLines = ROUND_LINES.said + ROUND_LINES.read;
  const rounds = Array.from({ length: Math.ceil(words / LINE_WORDS / roundLines) }, (_, round): Step => {
    const file = lines(round * roundLines + ROUND_LINES.said, ROUND_LINES.read);
    return { says: lines(round * roundLines, ROUND_LINES.said), calls: [read(auditor.project, `${round}.txt`, file)] };
  });
  const spawn = (attempt: string): Spawn => ({
    agent,
    description: `Audit the ledger, ${attempt}`,
    prompt: `Audit these entries, ${attempt}.\n\n${lines(0, 300)}`,
    report: "Nothing is overdue.",
  });
  const spawns = ["once", "again"].map((attempt) => ({ calls: [spawn(attempt)] }));
  return { ...auditor, steps: [{ person: "Read the whole ledger, then have it audited." }, ...rounds, ...spawns] };
}

/** A child that reads, edits and runs tests until it has made that many calls. */
export function longChild(calls: number): Story {
  const [agent] = auditor.agents;
  if (!agent) throw new Error("the auditor story has no agent");
  const call = (index: number): Call => {
    const path = `shelves/${index % 400}.py`;
    if (index % 4 === 3)
      return bash(`pytest tests/test_${index % 400}.py -q | tail -30`, `${lines(index, 20)}\n${index} passed`);
    if (index % 4 !== 2) return read(auditor.project, path, lines(index, 30));
    const input = {
      file_path: `${folderOf(auditor.project)}/${path}`,
      old_string: lines(index, 3),
      new_string: lines(index + 1, 3),
    };
    return { tool: "Edit", input, result: "The file was updated." };
  };
  const spawn: Spawn = {
    agent: { ...agent, tools: ["Read", "Edit", "Bash"] },
    description: "Mend every shelf",
    prompt: "Mend every shelf, and test each.",
    work: Array.from({ length: calls }, (_, index) => ({ calls: [call(index)] })),
    report: "Every shelf is mended.",
  };
  // An earlier delegation gives Compare something to show.
  const spawns = [{ ...spawn, work: spawn.work?.slice(0, 3) }, spawn].map((each) => ({ calls: [each] }));
  return { ...auditor, steps: [{ person: "Have the shelves mended." }, ...spawns] };
}
