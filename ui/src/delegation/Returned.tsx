import { useMemo } from "react";
import type { Delivery, Inspection, Reply } from "../generated";
import { Facts, Panel, Sidebar } from "../parts/Facts";
import { count, counted, duration } from "../parts/format";
import { Icon } from "../parts/Icon";
import { Prose } from "../parts/Prose";
import { Verdicts } from "../parts/Verdicts";
import { useRoute } from "../state/route";
import { Document } from "../text/Document";
import { FindScope } from "../text/find";
import { formatSpot, parseSpot, type Section } from "../text/section";
import { Findings, repliesOf, wentWrong } from "./Findings";
import { inputSections, KINDS } from "./input";

const DELIVERIES: Record<Delivery, string | undefined> = {
  whole: "reached the parent whole",
  cut: "cut short",
  lost: "never reached the parent",
  unknown: undefined,
};

function ReplyHeader({ reply, title, answers }: { reply: Reply; title: string; answers?: string }) {
  const faulty = reply.delivery === "cut" || reply.delivery === "lost";
  return (
    <>
      <b>{title}</b>
      {answers && <span className="subject cut">to the {answers.toLowerCase()}</span>}
      <span className="meta">
        <span className={faulty ? "tag error" : undefined}>
          {faulty && <Icon name="error" />} {DELIVERIES[reply.delivery]}
        </span>
        <span className="size">{count(reply.tokens)} tok</span>
      </span>
    </>
  );
}

function replySections(inspection: Inspection): Section[] {
  const replies = repliesOf(inspection);
  return replies.flatMap((reply, index) => {
    const answered = inspection.input[reply.answers ?? -1];
    const trouble = [reply.text ? "" : "The reply was empty.", reply.cause, reply.remedy].filter(Boolean).join(" ");
    const written: Section = {
      key: `reply:${index}`,
      header: (
        <ReplyHeader
          reply={reply}
          title={replies.length > 1 ? `Reply ${index + 1}` : "Reply"}
          answers={answered && KINDS[answered.kind]}
        />
      ),
      remark: trouble && <Prose>{trouble}</Prose>,
      text: reply.text,
      highlights: inspection.findings.flatMap(({ marks, severity, message }) =>
        marks.flatMap(({ place }) =>
          place.in === "reply" && place.reply === index
            ? [{ ...place.span, look: `flagged ${severity}`, title: message }]
            : [],
        ),
      ),
    };
    if (reply.received === null) return [written];
    const header = (
      <>
        <b>What the parent received instead</b>
        <span className="meta size">{count(reply.received_tokens)} tok</span>
      </>
    );
    return [written, { key: `received:${index}`, header, text: reply.received }];
  });
}

function Economy({ kept, returned }: { kept: number; returned: number }) {
  const bars = [
    ["kept out", kept],
    ["returned", returned],
  ] as const;
  return (
    <div className="bars">
      {bars.map(([name, tokens]) => (
        <p key={name}>
          <span className="muted">{name}</span>
          <span>
            <i style={{ width: `${(100 * tokens) / Math.max(kept, returned, 1)}%` }} />
          </span>
          <b>{count(tokens)}</b>
        </p>
      ))}
    </div>
  );
}

function WorthPanel({ inspection }: { inspection: Inspection }) {
  const { worth } = inspection;
  const tokens = (value: number | null) => value !== null && counted(value, "token");
  return (
    <Panel title="Was the split worth it?">
      <Verdicts
        modest={wentWrong(inspection)}
        verdicts={{ "Permission boundary": worth.permission, "Context boundary": worth.context, Tokens: worth.economy }}
      />
      {worth.kept_out_tokens !== null && <Economy kept={worth.kept_out_tokens} returned={worth.returned_tokens} />}
      <Facts
        facts={[
          ["parent's window", tokens(worth.parent_window_tokens)],
          ["child's, at first", tokens(worth.child_start_tokens)],
          ["child's, at most", tokens(worth.child_peak_tokens)],
          [
            "definition costs",
            worth.description_tokens !== null && `${tokens(worth.description_tokens)} in each of the parent's requests`,
          ],
          ["took", worth.seconds !== null && duration(worth.seconds * 1000)],
        ]}
      />
    </Panel>
  );
}

function whyNoReply({ started, status, report_gap, mechanism }: Inspection): string {
  if (!started) return "The child never started.";
  if (status === "running") return "The child is still running.";
  return (
    report_gap ??
    (mechanism === "handoff" ? "Control passed to the child, so nothing returns." : "No reply is recorded.")
  );
}

export function Returned({ inspection }: { inspection: Inspection }) {
  const { at } = useRoute();
  const replies = useMemo(() => replySections(inspection), [inspection]);
  const format = inspection.findings.find((finding) => finding.rule === "format-ignored");
  const asked = useMemo(() => {
    const places = format?.marks.map((mark) => mark.place).filter((place) => place.in === "input") ?? [];
    const directs = (index: number) =>
      ["definition", "task", "follow_up"].includes(inspection.input[index]?.kind ?? "") ||
      places.some(({ part }) => part === index);
    const sections = inputSections(inspection, () => false).filter((_, index) => directs(index));
    return { sections, spot: places[0] && { section: `input:${places[0].part}`, span: places[0].span } };
  }, [inspection, format]);
  const linked = parseSpot(at);
  const { returned_tokens: returned, kept_out_tokens: keptOut } = inspection.worth;

  return (
    <div className="columns">
      <FindScope>
        <div className="sides">
          <Document
            label="Asked for"
            sections={asked.sections}
            spot={linked?.section.startsWith("input") ? linked : asked.spot}
            empty="No definition or task is known."
          />
          <Document
            primary
            label="Returned"
            summary={
              replies.length > 0 &&
              `${counted(returned, "token")} to the parent${keptOut === null ? "" : ` · ${count(keptOut)} kept out`}`
            }
            sections={replies}
            spot={linked}
            empty={whyNoReply(inspection)}
          />
        </div>
      </FindScope>
      <Sidebar label="Findings and worth">
        <Findings
          inspection={inspection}
          only={["format-ignored", "report-lost", "heavy-return", "imagined-calls"]}
          route={(place) => {
            const section =
              place.in === "input" ? `input:${place.part}` : place.in === "reply" && `reply:${place.reply}`;
            return section && "span" in place
              ? {
                  view: "delegation",
                  id: inspection.id,
                  tab: "returned",
                  at: formatSpot({ section, span: place.span }),
                }
              : undefined;
          }}
        />
        <WorthPanel inspection={inspection} />
      </Sidebar>
    </div>
  );
}
