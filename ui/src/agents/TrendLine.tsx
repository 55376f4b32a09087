import type { Direction, Severity, Trend } from "../generated";
import { count } from "../parts/format";

const DIRECTIONS: Record<Direction, [look: string, words: string]> = {
  worse: ["error strong", "↑ worse"],
  steady: ["", "steady"],
  better: ["", "↓ better"],
};

export const worstOf = ({ errors, flagged }: Trend): Severity | undefined =>
  errors ? "error" : flagged ? "warning" : undefined;

/** How an agent's latest delegations fared, and against the ones before them. */
export function TrendLine({ trend: { recent, flagged, direction } }: { trend: Trend }) {
  const [look, words] = direction ? DIRECTIONS[direction] : [];
  return (
    <span title={`${count(flagged)} of its latest ${count(recent)} delegations had a warning or an error`}>
      {count(flagged)} of last {count(recent)} flagged
      {words && (
        <>
          {" · "}
          <span className={look}>{words}</span>
        </>
      )}
    </span>
  );
}
