/** What the person has chosen in the replay dialog, and the plan that it amounts to. */

import type { Api, Part, ReplayChange, ReplayPlan, RequestNumber } from "../generated";

export interface Draft {
  /** Indexes in the input. */
  leftOut: number[];
  edited: Record<number, string>;
  passage: string;
  todaysDefinition: boolean;
  tool: string;
  model: string;
  endpoint: string;
  api: Api | "";
  samples: string;
  maxTurns: string;
  maxTokens: string;
  /** A number, or "last". */
  request: string;
}

export type TypedField = "tool" | "model" | "endpoint" | "samples" | "request" | "maxTurns" | "maxTokens";

export const BLANK_DRAFT: Draft = {
  leftOut: [],
  edited: {},
  passage: "",
  todaysDefinition: false,
  tool: "",
  model: "",
  endpoint: "",
  api: "",
  samples: "",
  maxTurns: "",
  maxTokens: "",
  request: "1",
};

/** Anything but a whole number becomes 0, which the service refuses with its reason. */
const whole = (text: string) => (/^\s*\d{1,6}\s*$/.test(text) ? Number(text) : 0);

const optional = (text: string) => (text.trim() ? whole(text) : null);

export const requestNumber = (text: string): RequestNumber => (text.trim() === "last" ? "last" : { nth: whole(text) });

export function planOf(draft: Draft, input: Part[]): ReplayPlan {
  const isEdit = (part: number, text: string) => text !== (input[part]?.text ?? "") && !draft.leftOut.includes(part);
  const changes: (ReplayChange | false)[] = [
    draft.todaysDefinition && { kind: "todays_definition" },
    ...draft.leftOut.map((part): ReplayChange => ({ kind: "leave_out_part", part })),
    ...Object.entries(draft.edited).map(
      ([part, text]): ReplayChange | false => isEdit(Number(part), text) && { kind: "edit", part: Number(part), text },
    ),
    draft.passage.trim() !== "" && { kind: "leave_out_passage", words: draft.passage },
    draft.tool.trim() !== "" && { kind: "add_tool", name: draft.tool.trim(), schema: null },
  ];
  return {
    request: requestNumber(draft.request),
    changes: changes.filter((change) => change !== false),
    model: draft.model.trim() || null,
    endpoint: draft.endpoint.trim() || null,
    api: draft.api || null,
    samples: optional(draft.samples),
    max_turns: optional(draft.maxTurns),
    max_tokens: optional(draft.maxTokens),
  };
}
