import { useMemo } from "react";
import type { Call, Inspection, Outcome, Step } from "../generated";
import { Figures, Panel, Sidebar } from "../parts/Facts";
import { compact, count, counted } from "../parts/format";
import { Icon } from "../parts/Icon";
import { useRoute } from "../state/route";
import { Document } from "../text/Document";
import { byteLength } from "../text/offsets";
import { parseSpot, type Section } from "../text/section";
import { oneLine } from "../text/visible";
import { Findings } from "./Findings";

const TROUBLE: Partial<Record<Outcome, string>> = {
  failed: "failed",
  unavailable: "no such tool",
  denied: "denied",
  declined: "declined",
  cancelled: "cancelled",
};

function callSection(key: string, ordinal: string, call: Call): Section {
  const trouble = TROUBLE[call.outcome];
  const argumentBytes = byteLength(call.input);

  return {
    key,
    header: (
      <>
        <span className="ordinal">{ordinal}</span>
        <b>{oneLine(call.tool)}</b>
        <span className="meta">
          {trouble && (
            <span className="tag error">
              <Icon name="error" /> {trouble}
            </span>
          )}
          <span className="size">{call.outcome === "pending" ? "no result" : `${compact(call.result_bytes)} B`}</span>
        </span>
      </>
    ),
    preview: call.subject ?? undefined,
    text: call.result === null ? call.input : `${call.input}\n${call.result}`,
    highlights: [{ start: 0, end: argumentBytes, look: "arguments", title: "The call's arguments" }],
    folded: !trouble,
  };
}

function stepSection(step: Step, index: number): Section | [] {
  const key = `step:${index}`;
  if (step.kind === "call") return callSection(key, String(index + 1), step);
  if (!("text" in step)) return [];
  const header = (
    <>
      <span className="ordinal">{index + 1}</span>
      <i>{step.kind}</i>
    </>
  );
  return { key, header, text: step.text, folded: true };
}

export function Did({ inspection }: { inspection: Inspection }) {
  const { at } = useRoute();
  const { steps, parent_errors, child_log, started } = inspection;
  const sections = useMemo(() => steps.flatMap(stepSection), [steps]);
  const afterwards = useMemo(
    () => parent_errors.map((call, index) => callSection(`parent:${index}`, "", call)),
    [parent_errors],
  );
  const calls = steps.filter((step) => step.kind === "call");
  const tools = [...new Set(calls.map((call) => call.tool))].map((tool) => {
    const own = calls.filter((call) => call.tool === tool);
    return { tool, calls: own.length, failed: own.filter((call) => TROUBLE[call.outcome]).length };
  });
  const unknown = started ? "No log of the child's own work was found." : "The child never started.";
  return (
    <div className="columns">
      <div className="stack">
        <Document
          primary
          label="The child did"
          summary={
            calls.length > 0 && `${counted(calls.length, "call")} · only the start of a long argument or result is kept`
          }
          sections={sections}
          spot={parseSpot(at)}
          empty={child_log ? "The child called no tool." : unknown}
        />
        {afterwards.length > 0 && (
          <Document
            label="Then the parent failed"
            summary="its own calls, after the spawn and before the person spoke again"
            sections={afterwards}
          />
        )}
      </div>
      <Sidebar label="Calls and findings">
        <Panel title="Calls by tool">
          {tools.length === 0 && <p className="muted">{started && !child_log ? "Not known." : "None."}</p>}
          <Figures
            figures={tools.map(({ tool, calls, failed }) => [
              oneLine(tool),
              <>
                {failed > 0 && <span className="error">{count(failed)} failed of </span>}
                {count(calls)}
              </>,
            ])}
          />
        </Panel>
        <Findings inspection={inspection} only={["missing-tool", "unavailable-call", "imagined-calls"]} />
      </Sidebar>
    </div>
  );
}
