import type { Chain, Stage } from "../generated";
import { Capped } from "../parts/Capped";
import { compact, count, percent } from "../parts/format";
import { Link } from "../parts/Link";
import { Prose } from "../parts/Prose";
import { TokenBar } from "../parts/TokenBar";
import { formatSpot } from "../text/section";
import { oneLine } from "../text/visible";

const sizeOf = (stage: Stage) => stage.inherited_tokens + stage.task_specific_tokens;

function StageCard({ stage, most }: { stage: Stage; most: number }) {
  const to = { view: "delegation", id: stage.delegation, tab: "boundary" } as const;
  return (
    <div className="stage">
      <Link className="cut" to={to}>
        {oneLine(stage.agent_type)}
      </Link>
      <TokenBar
        classes={{ setup: 0, inherited: stage.inherited_tokens, task_specific: stage.task_specific_tokens }}
        share={sizeOf(stage) / most}
      />
      <b>{percent(stage.inherited_fraction)} inherited</b>
      <Capped items={stage.sources} first={6}>
        {({ label, tokens, passages: [first] }, index) => (
          <Link
            key={index}
            className="source"
            title={`${count(tokens)} tokens from ${oneLine(label)}`}
            to={{ ...to, at: first && formatSpot({ section: `input:${first.part}`, span: first.span }) }}
          >
            <span className="cut">{oneLine(label)}</span> {compact(tokens)}
          </Link>
        )}
      </Capped>
    </div>
  );
}

/** Stages that carry earlier stages' output, each with where its inherited text came from. */
export function Chains({ chains }: { chains: Chain[] }) {
  return (
    <section className="chains" aria-label="Chains">
      <Capped items={chains} first={3}>
        {({ summary, accumulates, stages }, index) => {
          const most = stages.reduce((most, stage) => Math.max(most, sizeOf(stage)), 1);
          return (
            <div key={index} className="panel">
              <h2>{accumulates ? "A chain that accumulates" : "A chain"}</h2>
              <p>
                <Prose>{summary}</Prose>
              </p>
              <div className="stages">
                <Capped items={stages} first={12}>
                  {(stage) => <StageCard key={stage.delegation} stage={stage} most={most} />}
                </Capped>
              </div>
            </div>
          );
        }}
      </Capped>
    </section>
  );
}
