import type { Benefit, Verdict } from "../generated";
import { visible } from "../text/visible";
import { Icon, type IconName } from "./Icon";
import { Prose } from "./Prose";

const LOOKS: Record<Benefit, [look: string, icon: IconName]> = {
  gained: ["good", "check"],
  no_gain: ["warning", "close"],
  moot: ["", "dash"],
  unknown: ["", "note"],
};

/** With `modest`, a gain gets no tick: on a delegation that went wrong, it would read as approval. */
export function VerdictTag({ verdict, modest }: { verdict: Verdict; modest?: boolean }) {
  const [look, icon] = modest && verdict.effect === "gained" ? [""] : LOOKS[verdict.effect];
  return (
    <span className={`tag ${look}`} title={visible(verdict.text)}>
      {icon && <Icon name={icon} />} {visible(verdict.label)}
    </span>
  );
}

export function Verdicts({ verdicts, modest }: { verdicts: Record<string, Verdict>; modest?: boolean }) {
  return Object.entries(verdicts).map(([name, verdict]) => (
    <div key={name} className="verdict">
      <h3>
        {name} <VerdictTag verdict={verdict} modest={modest} />
      </h3>
      <p>
        <Prose>{verdict.text}</Prose>
      </p>
    </div>
  ));
}
