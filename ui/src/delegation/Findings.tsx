import { useEffect, useRef } from "react";
import type { Finding, Inspection, Mark, Place } from "../generated";
import { Capped } from "../parts/Capped";
import { Facts, Panel } from "../parts/Facts";
import { AUTHORS, baseName } from "../parts/format";
import { Link } from "../parts/Link";
import { Prose } from "../parts/Prose";
import { SeverityIcon } from "../parts/Tags";
import { RuleButton } from "../rules/RuleHelp";
import { type Route, useRoute } from "../state/route";
import { Excerpt } from "../text/Excerpt";
import { textAt } from "../text/offsets";
import { formatSpot } from "../text/section";
import { oneLine, visible } from "../text/visible";
import { KINDS } from "./input";

export function repliesOf({ earlier_replies, report }: Inspection) {
  return report ? [...earlier_replies, report] : earlier_replies;
}

export const wentWrong = ({ findings }: Inspection) => findings.some(({ severity }) => severity === "error");

function placeRoute(id: string, place: Place): Route | undefined {
  const to = (tab: string, section: string, span?: { start: number; end: number }): Route => ({
    view: "delegation",
    id,
    tab,
    at: formatSpot({ section, span }),
  });
  if (place.in === "input") return to("told", `input:${place.part}`, place.span);
  if (place.in === "reply") return to("returned", `reply:${place.reply}`, place.span);
  return place.in === "step" ? to("did", `step:${place.step}`) : undefined;
}

/** Where a place is, in a few words, and what stands there. */
function describe(inspection: Inspection, place: Place) {
  switch (place.in) {
    case "input": {
      const part = inspection.input[place.part];
      const text = part?.text ?? "";
      const line =
        part?.first_line && part.first_line + textAt(text, { start: 0, end: place.span.start }).split("\n").length - 1;
      const where = part?.path ? `${baseName(part.path)}${line ? `:${line}` : ""}` : part && KINDS[part.kind];
      return { where, quote: <Excerpt text={text} {...place} /> };
    }
    case "front_matter": {
      const { path, front_matter } = inspection.definition ?? {};
      const quote = oneLine(front_matter?.split("\n")[place.line - 1]);
      return { where: `${baseName(path ?? "Definition")}:${place.line}`, quote };
    }
    case "step": {
      const step = inspection.steps[place.step];
      const quote =
        step?.kind === "call" ? `${step.tool} ${step.subject ?? ""}` : step && "text" in step ? step.text : undefined;
      return { where: `Step ${place.step + 1}`, quote: oneLine(quote) };
    }
    case "person":
      return { where: "You", quote: <Excerpt text={inspection.person_said[place.message]?.text ?? ""} {...place} /> };
    case "retold":
      return { where: "Parent", quote: <Excerpt text={repliesOf(inspection)[place.reply]?.retold ?? ""} {...place} /> };
    case "reply":
      return { where: "Reply", quote: <Excerpt text={repliesOf(inspection)[place.reply]?.text ?? ""} {...place} /> };
  }
}

interface QuoteProps {
  inspection: Inspection;
  mark: Mark;
  /** Where a click leads, if not to the delegation's own views. */
  route?: (place: Place) => Route | undefined;
}

export function MarkQuote({ inspection, mark, route = (place) => placeRoute(inspection.id, place) }: QuoteProps) {
  const { where, quote } = describe(inspection, mark.place);
  const to = route(mark.place);
  const body = (
    <>
      <span className="quote-text">{quote}</span>
      <span className="quote-source">
        <b>{where}</b> · <Prose>{mark.label}</Prose>
      </span>
    </>
  );
  return to ? (
    <Link className="quote" to={to}>
      {body}
    </Link>
  ) : (
    <div className="quote">{body}</div>
  );
}

export function FindingTitle({ finding, aside }: { finding: Finding; aside: string }) {
  return (
    <div className="finding-title">
      <SeverityIcon severity={finding.severity} />
      <RuleButton rule={finding.rule} className={finding.severity} />
      {finding.unverified && (
        <span className="tag" title="It rests on a commit alone, which uncommitted edits may have differed from">
          unverified
        </span>
      )}
      <span className="muted">{aside}</span>
    </div>
  );
}

/** What the finding adds to its message, and how to fix it. */
export function FindingDetails({ finding: { details, fix } }: { finding: Finding }) {
  const all = [...details, { label: "fix", text: fix }];
  return <Facts facts={all.map(({ label, text }) => [label, <Prose key={label}>{text}</Prose>])} />;
}

function FindingCard({ finding, linked, ...quote }: { finding: Finding; linked: boolean } & Omit<QuoteProps, "mark">) {
  const card = useRef<HTMLElement>(null);
  useEffect(() => {
    if (linked) card.current?.scrollIntoView({ block: "start" });
  }, [linked]);
  const [main, ...others] = finding.marks;
  return (
    <article ref={card} className="finding" aria-label={`${finding.severity}: ${finding.rule}`}>
      <FindingTitle finding={finding} aside={`by ${AUTHORS[finding.author]}`} />
      <p className="message">
        <Prose>{finding.message}</Prose>
      </p>
      {main && <MarkQuote {...quote} mark={main} />}
      <FindingDetails finding={finding} />
      <Capped items={others} first={2}>
        {(mark, index) => <MarkQuote key={index} {...quote} mark={mark} />}
      </Capped>
    </article>
  );
}

/** With `only`, the findings of those rules, and nothing at all if there are none. */
export function Findings({ only, ...quote }: { only?: string[] } & Omit<QuoteProps, "mark">) {
  const { at } = useRoute();
  const findings = [...quote.inspection.findings.entries()].filter(([, { rule }]) => only?.includes(rule) ?? true);
  const isLinked = ([index]: [number, Finding]) => at === `finding:${index}`;
  if (only && findings.length === 0) return null;
  return (
    <Panel title="Findings" aside={findings.length || undefined}>
      {findings.length === 0 && <p className="muted">No rule found a fault.</p>}
      <Capped items={findings} first={Math.max(20, findings.findIndex(isLinked) + 1)}>
        {([index, finding]) => (
          <FindingCard key={index} {...quote} finding={finding} linked={isLinked([index, finding])} />
        )}
      </Capped>
      {!only &&
        quote.inspection.silenced.map(({ rule, tool, reason }, index) => (
          <p key={index} className="muted">
            <b>{visible(tool ? `${rule}: ${tool}` : rule)}</b> is silenced: {visible(reason)}
          </p>
        ))}
    </Panel>
  );
}
