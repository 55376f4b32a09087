import { useMemo } from "react";
import { inputSections } from "../delegation/input";
import type { Account, Inspection } from "../generated";
import { Facts } from "../parts/Facts";
import { counted } from "../parts/format";
import { Link } from "../parts/Link";
import { StatusTag } from "../parts/Tags";
import type { Route } from "../state/route";
import { formatSpot } from "../text/section";
import { TextBlock } from "../text/TextBlock";
import { oneLine, visible } from "../text/visible";
import { BoundaryPicture } from "./BoundaryPicture";
import type { Child } from "./data";

const TASK_UNITS = 900;

type To = (tab: string, at?: string) => Route;

function Task({ inspection, to }: { inspection: Inspection; to: To }) {
  const index = inspection.input.findIndex((part) => part.kind === "task");
  const section = useMemo(() => inputSections(inspection, () => false)[index], [inspection, index]);
  const part = inspection.input[index];
  if (!section || !part?.text) return <p className="muted">{visible(part?.gap) || "No task prompt is recorded."}</p>;
  const isCut = part.text.length > TASK_UNITS * 1.2;
  const end = isCut ? Math.max(part.text.lastIndexOf(" ", TASK_UNITS), TASK_UNITS / 2) : part.text.length;
  return (
    <>
      <div className={isCut ? "said continued" : "said"}>
        <TextBlock section={section} block={{ start: 0, end }} />
      </div>
      {isCut && <Link to={to("told", section.key)}>Read all {counted(part.tokens, "token")}</Link>}
    </>
  );
}

/** One delegation: what was asked and written, what crossed, what was withheld, and what came back. */
export function Handover({ account, child }: { account: Account; child: Child }) {
  const { inspection } = child;
  const { id, boundary, worth, report } = inspection;
  const to: To = (tab, at) => ({ view: "delegation", id, tab, at });
  return (
    <section className="handover" aria-label={visible(inspection.agent_type)}>
      <header>
        <h3>{visible(inspection.agent_type)}</h3>
        <span className="muted cut">{oneLine(inspection.description)}</span>
        <StatusTag status={inspection.status} />
        <Link className="screen-only" to={to("told")}>
          Everything it was told
        </Link>
      </header>
      <div className="pair">
        <div>
          <h4>What the person asked</h4>
          {inspection.asked ? (
            <p className="said">{visible(inspection.asked)}</p>
          ) : (
            <p className="muted">Not recorded.</p>
          )}
        </div>
        <div>
          <h4>What the orchestrator wrote</h4>
          <Task inspection={inspection} to={to} />
        </div>
      </div>
      {boundary && <BoundaryPicture child={child} boundary={boundary} />}
      <div className="pair">
        <div>
          <h4>What crossed the boundary</h4>
          {account.crossed.length === 0 && (
            <p>{boundary ? "Nothing was copied from the parent's conversation." : "Not known."}</p>
          )}
          {account.crossed.map(({ source, tokens, at, quote }) => (
            <Link
              key={source}
              className="quote"
              to={to("boundary", formatSpot({ section: `input:${at.part}`, span: at.span }))}
            >
              <span className="quote-source">
                <b>{counted(tokens, "token")}</b> from {source}
              </span>
              <span className="quote-text short">{visible(quote)}</span>
            </Link>
          ))}
        </div>
        <div>
          <h4>What was withheld</h4>
          <p>{account.withheld}</p>
          {account.withheld_lines.map(({ position, span, text, closest }) => {
            const at = formatSpot({ section: `window:${position}`, span });
            return (
              <Link key={at} className="quote" to={to("boundary", at)}>
                <span className="quote-source">
                  <b>The person</b> said this to the parent
                </span>
                <span className="quote-text">{visible(text)}</span>
                {closest && <span className="quote-source">Closest in the task: “{visible(closest)}”</span>}
              </Link>
            );
          })}
        </div>
      </div>
      <Facts
        facts={[
          ["Refused", visible(inspection.refusal)],
          ["Tools", inspection.started && visible(worth.permission.text)],
          [
            "Returned",
            report && (
              <>
                {worth.economy.text}{" "}
                <Link className="screen-only" to={to("returned")}>
                  Read the reply
                </Link>
              </>
            ),
          ],
        ]}
      />
    </section>
  );
}
