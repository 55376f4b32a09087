import type { Chain, Stage } from "../generated";
import { Capped } from "../parts/Capped";
import { estimate, figureText, figureValue, shareText, tokensText } from "../parts/figures";
import { compact } from "../parts/format";
import { Link } from "../parts/Link";
import { Prose } from "../parts/Prose";
import { TokenBar } from "../parts/TokenBar";
import { formatSpot } from "../text/section";
import { oneLine } from "../text/visible";

const sizeOf = ({ figures: { classes } }: Stage) =>
  (figureValue(classes.inherited) ?? 0) + (figureValue(classes.task_specific) ?? 0);

function StageCard({ stage, most }: { stage: Stage; most: number }) {
  const { figures } = stage;
  const to = { view: "delegation", id: stage.delegation, tab: "boundary" } as const;
  return (
    <div className="stage">
      <Link className="cut" to={to}>
        {oneLine(stage.agent_type)}
      </Link>
      <TokenBar
        classes={{ inherited: figures.classes.inherited, task_specific: figures.classes.task_specific }}
        share={sizeOf(stage) / most}
      />
      <b>{shareText(figures.inherited_share)} inherited</b>
      <Capped items={stage.sources} first={6}>
        {({ label, tokens, passages: [first] }, index) => (
          <Link
            key={index}
            className="source"
            title={`${tokensText(estimate(tokens, figures))} from ${oneLine(label)}`}
            to={{ ...to, at: first && formatSpot({ section: `input:${first.part}`, span: first.span }) }}
          >
            <span className="cut">{oneLine(label)}</span> {figureText(estimate(tokens, figures), compact)}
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
