import type { ReactNode } from "react";
import type { FindingGroup, Occurrence } from "../generated";
import { Capped } from "../parts/Capped";
import { Panel } from "../parts/Facts";
import { count } from "../parts/format";
import { Link } from "../parts/Link";
import { Prose } from "../parts/Prose";
import { SeverityIcon } from "../parts/Tags";
import { RuleButton } from "../rules/RuleHelp";
import type { Route } from "../state/route";
import { oneLine } from "../text/visible";

interface Props {
  groups: FindingGroup[];
  route: (occurrence: Occurrence) => Route;
  /** Drawn in place of the shared sentence. */
  evidence?: (group: FindingGroup) => ReactNode;
}

/** Findings with one cause, shown once, with links to where each occurred. */
export function FindingGroups({ groups, route, evidence }: Props) {
  return (
    <Panel title="Findings" aside={groups.length || undefined}>
      {groups.length === 0 && <p className="muted">No rule found a fault.</p>}
      <Capped items={groups} first={12}>
        {({ finding, quote, occurrences }, index) => (
          <article key={index} className="finding">
            <div className="finding-title">
              <SeverityIcon severity={finding.severity} />
              <RuleButton rule={finding.rule} className={finding.severity} />
              {occurrences.length > 1 && <span className="muted">{count(occurrences.length)} times</span>}
            </div>
            <p>
              <Prose>{finding.message}</Prose>
            </p>
            {evidence?.({ finding, quote, occurrences }) ??
              (quote && <p className="quote quote-text">{oneLine(quote)}</p>)}
            <p className="tags wrap">
              <Capped items={occurrences} first={6}>
                {(occurrence, index) => (
                  <Link key={index} className="tag accent" to={route(occurrence)}>
                    {oneLine(occurrence.agent_type)}
                  </Link>
                )}
              </Capped>
            </p>
          </article>
        )}
      </Capped>
    </Panel>
  );
}
