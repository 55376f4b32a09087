import type { Verdict } from "../generated";
import { visible } from "../text/visible";
import { Prose } from "./Prose";

/** It has no colour and no tick, because removing a tool or withholding a turn may be the very fault. */
export function VerdictTag({ verdict }: { verdict: Verdict }) {
  return (
    <span className={verdict.effect === "unknown" ? "tag outline" : "tag"} title={visible(verdict.text)}>
      {visible(verdict.label)}
    </span>
  );
}

export function Verdicts({ verdicts }: { verdicts: Record<string, Verdict> }) {
  return Object.entries(verdicts).map(([name, verdict]) => (
    <div key={name} className="verdict">
      <h3>
        {name} <VerdictTag verdict={verdict} />
      </h3>
      <p>
        <Prose>{verdict.text}</Prose>
      </p>
    </div>
  ));
}
