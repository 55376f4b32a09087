/** Each of told's words, defined once. The views show these on hover and focus, and docs/glossary.md is made from them. */

export const TERMS = {
  run: "One session of a harness, with all the delegations made in it.",
  delegation: "One task given to one sub-agent: what it was told, what it did and what it returned.",
  parent: "The agent that delegated. It wrote the task, and receives the reply.",
  child: "The sub-agent that was given the task.",
  person: "The human in the session, who types the requests and owns the definitions and instruction files.",
  orchestrator: "The parent's model, as the author of a task or a follow-up. The person does not see what it writes.",
  harness: "The program that runs the agents, such as Claude Code or Codex. It adds text of its own to every request.",
  definition: "The file that gives an agent its standing prompt, its tools and its model.",
  task: "The prompt that the parent wrote for this child.",
  order: "A standing instruction from the person, such as to leave a folder alone.",
  "context window": "Everything that a model has in view when it answers one request.",
  request: "One call to the model. Each sends the whole context window again.",
  step: "One event in a child's life: a call, something that it said or was told, a compaction or a reply.",
  compaction: "The harness replaces a full context window with a summary. What the summary leaves out is gone.",
  reply: "What a child returns to its parent.",
  retelling: "What the parent said next, after it received the reply.",
  input: "The child's first request. A plain number is the provider's own count, which includes the tools' schemas.",
  token: "The unit in which models count text. ≈ marks an estimate, ≥ and ≤ a bound, and ? a figure that no log holds.",
  setup: "What the harness adds by itself: its own prompts, instruction files, hook text and notes on the environment.",
  inherited: "Text in the child's input that is also in the parent's conversation.",
  "task-specific": "The definition, skills, and what the orchestrator wrote afresh for this child.",
  "tool schemas": "The descriptions of the child's tools, which are sent with every request.",
  unrecorded: "Sent to the child, by the provider's count, and held in no log or file.",
  crossed: "The share of the parent's conversation, in characters, that was copied to the child.",
  withheld: "In the parent's context window, and not copied to the child. The task may still paraphrase it.",
  "kept out":
    "How much the child's context window grew, less what it returned: the work that the parent never had to hold.",
  evidence: "How a text is known: from the log, from a kept copy, from an unchanged file or from git.",
  finding:
    "A fault that a rule found. An error voids the result, a warning calls for a change, and info is for the rest.",
  note: "A remark of your own on a passage. It is kept in the library and goes into reports.",
  report: "An export of delegations, for someone who has neither told nor the logs.",
  library: "told's store of this machine's delegations. It outlasts the logs.",
} as const;

export type TermName = keyof typeof TERMS;
