import type { Boundary, Figure } from "../generated";
import { figureValue, tokensText } from "../parts/figures";
import { counted, percent } from "../parts/format";
import { TokenBar, TokenLegend } from "../parts/TokenBar";
import { byteLength } from "../text/offsets";
import { type Child, windowOf } from "./data";

/** With more turns than this, neighbours that fared alike are drawn as one. */
const MOST_BLOCKS = 60;

interface Block {
  size: number;
  crossed: boolean;
}

function blocksOf(child: Child, boundary: Boundary): Block[] {
  const fractions = new Map(boundary.crossed.map(({ turn, fraction }) => [child.run.turns[turn], fraction]));
  const turns = windowOf(child);
  const blocks: Block[] = [];
  for (const turn of turns) {
    const size = turn.outlined_from ?? byteLength(turn.text);
    const copied = size * (fractions.get(turn) ?? 0);
    for (const block of [
      { size: copied, crossed: true },
      { size: size - copied, crossed: false },
    ]) {
      const last = blocks.at(-1);
      if (block.size < 1 || (!block.crossed && block.size < size * 0.03)) continue;
      if (turns.length > MOST_BLOCKS && last?.crossed === block.crossed) last.size += block.size;
      else blocks.push(block);
    }
  }
  return blocks;
}

/** The parent's conversation above, the sub-agent's input below, and a band for each stretch that was copied. */
export function BoundaryPicture({ child, boundary }: { child: Child; boundary: Boundary }) {
  const { classes, input } = child.inspection.figures;
  const blocks = blocksOf(child, boundary);
  const total = (blocks: Block[]) => blocks.reduce((sum, block) => sum + block.size, 0) || 1;
  const [whole, copied] = [total(blocks), total(blocks.filter((block) => block.crossed))];
  const size = (figure: Figure<number>) => figureValue(figure) ?? 0;
  const all = Object.values(classes).reduce((sum, figure) => sum + size(figure), 0) || 1;
  const inherited = size(classes.inherited) / all;

  let above = 0;
  let below = (size(classes.setup) + size(classes.tool_schemas)) / all;
  const placed = blocks.map(({ size, crossed }) => {
    const [left, right] = [above, above + size / whole];
    const [start, end] = [below, below + (crossed ? (size / copied) * inherited : 0)];
    [above, below] = [right, end];
    const band = `M${left} 0C${left} .5 ${start} .5 ${start} 1H${end}C${end} .5 ${right} .5 ${right} 0z`;
    return { left, right, crossed, band };
  });

  const share = percent(boundary.crossed_fraction);
  const parent =
    child.inspection.mechanism === "stage" ? "The previous stage's conversation" : "The parent's conversation";
  return (
    <figure className="picture">
      <div className="picture-label">
        <span>
          <b>{parent}</b> {counted(windowOf(child).length, "turn")}
        </span>
        <span className="legend">
          <span>
            <i className="swatch inherited" />
            <b>{share}</b> crossed
          </span>
          <span>
            <i className="swatch withheld" />
            <b>{percent(1 - boundary.crossed_fraction)}</b> withheld
          </span>
        </span>
      </div>
      <div
        className="picture-parent"
        role="img"
        aria-label={`${share} of the conversation was copied to the sub-agent`}
      >
        {placed.map(({ left, right, crossed }) => (
          <i
            key={left}
            className={crossed ? "swatch inherited" : "swatch withheld"}
            style={{ left: `${left * 100}%`, width: `${(right - left) * 100}%` }}
          />
        ))}
      </div>
      <div className={inherited ? "picture-gap" : "picture-gap closed"}>
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          {placed.map(({ left, crossed, band }) => crossed && <path key={left} d={band} />)}
        </svg>
        <span>{inherited ? "the boundary" : "the boundary: nothing was copied"}</span>
      </div>
      <TokenBar classes={classes} />
      <div className="picture-label">
        <span>
          <b>The sub-agent's input</b> {tokensText(input)}
        </span>
        <TokenLegend classes={classes} />
      </div>
    </figure>
  );
}
