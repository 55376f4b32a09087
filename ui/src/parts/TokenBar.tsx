import type { Boundary, TokenClasses } from "../generated";
import { count } from "./format";

type Classes = Omit<TokenClasses, "inherited_fraction">;

const CLASSES = [
  ["setup", "setup"],
  ["inherited", "inherited"],
  ["task_specific", "task-specific"],
] as const;

export const classesOf = (boundary: Boundary): Classes => ({
  setup: boundary.setup_tokens,
  inherited: boundary.inherited_from_parent_tokens,
  task_specific: boundary.task_specific_tokens,
});

/** The three classes of a child's input, stacked. Inherited text is hatched as well as coloured. */
export function TokenBar({ classes, share = 1 }: { classes: Classes; share?: number }) {
  const label = CLASSES.map(([key, name]) => `${count(classes[key])} ${name}`).join(", ");
  return (
    <span
      className="token-bar"
      role="img"
      aria-label={`Tokens: ${label}`}
      title={label}
      style={{ width: `${share * 100}%` }}
    >
      {CLASSES.map(([key]) => classes[key] > 0 && <i key={key} className={key} style={{ flexGrow: classes[key] }} />)}
    </span>
  );
}

export function TokenLegend({ classes }: { classes?: Classes }) {
  return (
    <span className="legend">
      {CLASSES.map(([key, name]) => (
        <span key={key}>
          <i className={`swatch ${key}`} />
          {classes && <b>{count(classes[key])}</b>} {name}
        </span>
      ))}
    </span>
  );
}
