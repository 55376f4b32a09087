import { toStep } from "../delegation/routes";
import type { EntryKind, Outcome, TimelineEntry } from "../generated";
import { Term } from "../glossary/Term";
import { count } from "../parts/format";
import { Icon, type IconName } from "../parts/Icon";
import { type Column, Table } from "../parts/Table";
import { visible } from "../text/visible";

const ICONS: Record<EntryKind, IconName> = {
  edit: "edit",
  command: "command",
  call: "call",
  prose: "prose",
  told: "told",
  reminders: "told",
  reply: "reply",
  compaction: "fold",
};

const TROUBLE: Partial<Record<Outcome, [look: string, name: string]>> = {
  failed: ["error", "failed"],
  unavailable: ["error", "no such tool"],
  denied: ["error", "denied"],
  declined: ["", "declined"],
  cancelled: ["", "called off"],
  pending: ["outline", "no result"],
};

/** A call that worked earns no badge. */
export function OutcomeTag({ outcome }: { outcome: Outcome | null }) {
  const [look, name] = (outcome && TROUBLE[outcome]) ?? [];
  return name && <span className={`tag whole ${look}`}>{name}</span>;
}

export function EntryLines({ entry }: { entry: TimelineEntry }) {
  return (
    <span className="two-lines grow">
      <span className="tags">
        <b className="nowrap">{visible(entry.title)}</b>
        <span className={entry.outcome ? "cut grow code" : "cut grow"}>{visible(entry.subject)}</span>
        {entry.spawned && <span className="tag whole accent">child</span>}
        <OutcomeTag outcome={entry.outcome} />
      </span>
      {entry.gist && <span className="muted cut code">{visible(entry.gist)}</span>}
    </span>
  );
}

const COLUMNS: Column<TimelineEntry>[] = [
  {
    name: "Step",
    heading: <Term name="step">Step</Term>,
    width: "40px",
    numeric: true,
    cell: ({ number }) => <span className="muted ordinal">{count(number)}</span>,
  },
  {
    name: "What happened",
    width: "minmax(0, 1fr)",
    cell: (entry) => (
      <>
        <Icon name={ICONS[entry.kind]} />
        <EntryLines entry={entry} />
      </>
    ),
  },
];

interface Props {
  id: string;
  entries: TimelineEntry[];
  /** A place in `entries`, or -1. */
  selected: number;
  onSelect: (step: number) => void;
}

/** The steps that a compaction had dropped by the selected one are marked. */
export function StepList({ id, entries, selected, onSelect }: Props) {
  const now = entries[selected]?.step ?? -1;
  return (
    <Table
      label="The child did"
      memory={`steps ${id}`}
      columns={COLUMNS}
      rowHeight={40}
      count={entries.length}
      item={(index) => entries[index]}
      route={({ step }) => toStep(id, step)}
      look={({ kind, dropped_at }) => `step-${kind}${dropped_at !== null && dropped_at <= now ? " out-of-view" : ""}`}
      selection={{ index: selected, onSelect: ({ step }) => onSelect(step) }}
    />
  );
}
