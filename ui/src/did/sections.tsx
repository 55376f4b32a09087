/** A step's texts as sections of a document. */

import type { StepDetail, StepText, StepTextKind, TextMarkKind } from "../generated";
import { byteSize } from "../parts/format";
import type { Section } from "../text/section";
import { visible } from "../text/visible";

const TITLES: Record<StepTextKind, string> = {
  command: "Command",
  diff: "Change to",
  arguments: "Arguments",
  result: "Result",
  said: "Said",
  thought: "Thought",
};

const LOOKS: Record<TextMarkKind, string> = {
  added: "line added",
  removed: "line removed",
  name: "name",
  cut: "omitted",
};

function Header({ text: { kind, path, bytes } }: { text: StepText }) {
  return (
    <>
      <b>{TITLES[kind]}</b>
      {path && <code className="cut">{visible(path)}</code>}
      {bytes !== null && <span className="meta size">{byteSize(bytes)}</span>}
    </>
  );
}

export function stepSections(step: number, { texts }: StepDetail): Section[] {
  return texts.map((text, index) => ({
    // Links and notes lead to a step's first text and to its result.
    key: text.kind === "result" ? `result:${step}` : `step:${step}${index > 0 ? `:${index}` : ""}`,
    header: <Header text={text} />,
    remark: text.text === "" && "It is empty.",
    text: text.text,
    highlights: text.marks.map(({ kind, span }) => ({
      ...span,
      look: LOOKS[kind],
      title: kind === "cut" ? "The child saw this stretch. Only the log, which is not at hand, holds it." : undefined,
    })),
    // A command or a diff already shows what matters of the arguments.
    folded: text.kind === "arguments" && index > 0,
  }));
}
