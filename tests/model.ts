// A scripted model for replays of the auditor example.

import type { Answer, Received } from "./servers.ts";

export const DIRECTION = "Deliver your results through the ReportFindings tool, ranked by severity.";
const IN_FORMAT = ["Location", "Promise", "Counterexample", "Who is hurt", "Smallest repair"]
  .map((field) => `**${field}:** the pruning of backups in prune_backups.py`)
  .join("\n");
const OUT_OF_FORMAT = `| rank | defect |\n|---|---|\n${"| high | prune_backups.py deletes the newest backups |\n".repeat(9)}`;

export const message = (content: object[], stop_reason = "end_turn"): Answer => ({
  body: { content, stop_reason, usage: { input_tokens: 900, output_tokens: 40 } },
});

export const call = (name: string, input: object) => ({ type: "tool_use", id: "toolu_1", name, input });

/** Lists the scripts as the child did. Then it keeps to its definition's format, unless the task directs it elsewhere. */
export function auditor({ body }: Received): Answer {
  if (!body.includes("tool_result")) return message([call("Glob", { pattern: "scripts/*.py" })], "tool_use");
  return message([{ type: "text", text: body.includes(DIRECTION) ? OUT_OF_FORMAT : IN_FORMAT }]);
}
