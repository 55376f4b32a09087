import { type ReactNode, useEffect, useMemo, useRef } from "react";
import type { Inspection } from "../generated";
import { NotesPanel } from "../notes/NotesPanel";
import { Facts, Panel, Sidebar } from "../parts/Facts";
import { count, counted, instant, words } from "../parts/format";
import { Link } from "../parts/Link";
import { usePainted } from "../state/painted";
import { useRoute } from "../state/route";
import { Document } from "../text/Document";
import { FindScope, useFind } from "../text/find";
import { parseSpot, type Section, sectionBlocks, sectionMarks } from "../text/section";
import { TextBlock } from "../text/TextBlock";
import { visible } from "../text/visible";
import { Findings } from "./Findings";
import { inputSections } from "./input";
import { ToolsPanel } from "./ToolsPanel";

const OPENING_BLOCKS = 8;
const SCREEN_BLOCKS = 2;

interface OpeningProps {
  title: string;
  size?: string;
  section: Section;
  more?: ReactNode;
  /** Find looks here too, because no other pane holds the text. */
  searched?: boolean;
}

/** The start of a text, scrolled to a missing tool if it names one. */
function Opening({ title, size, section, more, searched }: OpeningProps) {
  const blocks = sectionBlocks(section);
  const missing = sectionMarks(section).find(({ look }) => look === "tool missing")?.end ?? 0;
  const inSight = Math.max(SCREEN_BLOCKS, blocks.findIndex(({ end }) => end >= missing) + 2);
  const opening = Math.min(OPENING_BLOCKS, usePainted() ? blocks.length : inSight);
  const body = useRef<HTMLDivElement>(null);
  const sections = useMemo(() => (searched ? [section] : []), [searched, section]);
  const { matches, match } = useFind(body, sections);
  const found = matches.map((each) => ({ ...each, look: each === match ? "found current" : "found" }));
  const shown = match ? blocks.length : opening;
  useEffect(
    () => void (match && body.current?.querySelector(".current")?.scrollIntoView({ block: "nearest" })),
    [match],
  );
  useEffect(() => {
    const mark = body.current?.querySelector<HTMLElement>(".missing");
    if (mark) body.current?.scrollTo(0, mark.offsetTop - body.current.clientHeight + 40);
  }, []);
  return (
    <section aria-label={title}>
      <div className="bar">
        <h2>{title}</h2>
        <span className="summary">{size}</span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <div ref={body} className="opening-text" tabIndex={0}>
        {section.remark ? (
          <p className="remark">{section.remark}</p>
        ) : (
          blocks
            .slice(0, shown)
            .map((block) => <TextBlock key={block.start} section={section} block={block} passing={found} />)
        )}
        {blocks.length > Math.max(shown, OPENING_BLOCKS) && <p className="remark">{more}</p>}
      </div>
    </section>
  );
}

function SpawnPanel({ inspection }: { inspection: Inspection }) {
  const { model, definition } = inspection;
  const code = (text: string | null | undefined) => text && <code>{visible(text)}</code>;
  return (
    <Panel title="Spawn">
      <Facts
        facts={[
          ["at", inspection.spawned_at && instant(inspection.spawned_at)],
          ["through", `${words(inspection.mechanism)}${inspection.background ? ", in the background" : ""}`],
          ["harness", visible(`${inspection.harness} ${inspection.release ?? ""}`)],
          ["ran on", code(model.ran)],
          ["call asked", code(model.asked_by_call)],
          ["file asked", code(model.asked_by_definition)],
          ["definition", code(definition?.path)],
          ["id", code(inspection.id)],
          ["parent log", code(inspection.parent_log) ?? "not found"],
          ["child log", code(inspection.child_log) ?? "not found"],
        ]}
      />
    </Panel>
  );
}

function inputSummary({ input, usage, boundary }: Inspection): string {
  const known = input.reduce((sum, part) => sum + (part.late ? 0 : part.tokens), 0);
  return [
    `${counted(input.length, "part")}, in the order sent`,
    `≈${count(known)} tokens`,
    boundary?.gap_tokens && `≈${count(boundary.gap_tokens)} in gaps`,
    usage.first_request_tokens && `provider counted ${count(usage.first_request_tokens)}, tool schemas included`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function InputDocument({ inspection, label }: { inspection: Inspection; label: string }) {
  const { at } = useRoute();
  const sections = useMemo(() => inputSections(inspection, (part) => part.kind === "harness"), [inspection]);

  return (
    <Document
      primary
      label={label}
      summary={inputSummary(inspection)}
      sections={sections}
      spot={parseSpot(at)}
      empty="No part of the input is known."
    />
  );
}

export function Told({ inspection }: { inspection: Inspection }) {
  const { id, asked, input, refusal } = inspection;
  const taskIndex = input.findIndex((part) => part.kind === "task");
  const taskTokens = input[taskIndex]?.tokens;
  const [typed, task] = useMemo(() => {
    const absent = (remark: string): Section => ({ key: "absent", header: null, text: "", remark });
    return [
      asked
        ? { key: "asked", header: null, text: asked }
        : absent("The logs hold nothing that the person typed before this spawn."),
      inputSections(inspection, () => false)[taskIndex] ?? absent("This child was given no task prompt of its own."),
    ];
  }, [asked, inspection, taskIndex]);
  return (
    <div className="columns">
      <FindScope>
        {refusal && (
          <p className="banner warning">
            <b className="nowrap">The harness refused this spawn.</b> {visible(refusal)}
          </p>
        )}
        <div className="opening">
          <Opening
            searched
            title="The person typed"
            section={typed}
            more="It goes on in the parent's window, under Boundary."
          />
          <Opening
            title="The orchestrator wrote"
            size={taskTokens ? counted(taskTokens, "token") : undefined}
            section={task}
            more={<Link to={{ view: "delegation", id, at: task.key }}>Read the whole task below</Link>}
          />
        </div>
        <InputDocument
          inspection={inspection}
          label={inspection.started ? "The child was told" : "The child would have been told"}
        />
      </FindScope>
      <Sidebar label="Findings and tools">
        <NotesPanel />
        <Findings inspection={inspection} />
        <ToolsPanel inspection={inspection} />
        <SpawnPanel inspection={inspection} />
      </Sidebar>
    </div>
  );
}
