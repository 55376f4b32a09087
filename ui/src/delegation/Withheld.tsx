import type { Boundary, Inspection, Span } from "../generated";
import { Capped } from "../parts/Capped";
import { Figures, Panel } from "../parts/Facts";
import { count, ROLES } from "../parts/format";
import { Link } from "../parts/Link";
import { Excerpt } from "../text/Excerpt";
import { formatSpot } from "../text/section";
import { CELL, oneLine } from "../text/visible";
import { ARRIVALS, isToolTraffic, type ParentWindow, type WindowTurn } from "./window";

interface Props {
  inspection: Inspection;
  boundary: Boundary;
  parent: ParentWindow;
}

/** What did not cross: the person's own lines, then what else was said, then tool results. */
export function Withheld({ inspection: { id, input }, boundary, parent }: Props) {
  if (boundary.is_partial) {
    return (
      <Panel title="Withheld">
        <p className="muted">
          Not known. Some of what the child was handed is unreadable, so any of the parent's window may have crossed in
          it.
        </p>
      </Panel>
    );
  }
  const link = (section: string, span?: Span) =>
    ({ view: "delegation", id, tab: "boundary", at: formatSpot({ section, span }) }) as const;
  const source = (turn: WindowTurn) => (
    <span className="quote-source">
      <b>{isToolTraffic(turn.role) ? `${oneLine(turn.name ?? "Tool")} result` : ROLES[turn.role]}</b>{" "}
      {turn.later && <span className="tag accent">{ARRIVALS[turn.later]}</span>}
    </span>
  );
  const others = parent.turns.filter(({ crossed, role }) => crossed === 0 && role !== "person" && role !== "call");
  others.sort((a, b) => Number(isToolTraffic(a.role)) - Number(isToolTraffic(b.role)));
  return (
    <>
      <Panel title="Withheld">
        <p className="muted">
          {boundary.withheld_lines.length + others.length > 0
            ? "In the parent's window, and not copied to the child. The task may still paraphrase it."
            : parent.turns.length > 0
              ? "Nothing that the parent heard, said or read was held back."
              : "The parent had nothing yet to withhold."}
        </p>
        <Capped items={boundary.withheld_lines} first={6}>
          {({ turn: index, span, closest }, key) => {
            const turn = parent.byIndex.get(index);
            return (
              turn && (
                <div key={key} className="withheld-line">
                  <Link className="quote" to={link(`window:${turn.position}`, span)}>
                    {source(turn)}
                    <span className="quote-text">
                      <Excerpt text={turn.text} span={span} />
                    </span>
                  </Link>
                  {closest && (
                    <Link className="quote closest" to={link(`input:${closest.part}`, closest.span)}>
                      <span className="quote-source">closest in the task</span>
                      <span className="quote-text">
                        <Excerpt text={input[closest.part]?.text ?? ""} span={closest.span} />
                      </span>
                    </Link>
                  )}
                </div>
              )
            );
          }}
        </Capped>
        <Capped items={others} first={8}>
          {(turn) => (
            <Link key={turn.position} className="quote" to={link(`window:${turn.position}`)}>
              {source(turn)}
              <span className="quote-text short">
                {oneLine((turn.role === "result" && turn.subject) || turn.text, CELL)}
              </span>
            </Link>
          )}
        </Capped>
      </Panel>
      {boundary.turn_counts.length > 0 && (
        <Panel title="Turns that crossed">
          <Figures
            figures={boundary.turn_counts.map(({ role, turns, crossed }) => [
              ROLES[role],
              `${count(crossed)} of ${count(turns)}`,
            ])}
          />
        </Panel>
      )}
    </>
  );
}
