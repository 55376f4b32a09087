import type { InputSpan, Inspection, OrderFate, StandingOrder } from "../generated";
import { Capped } from "../parts/Capped";
import { Panel } from "../parts/Facts";
import { Link } from "../parts/Link";
import { Excerpt } from "../text/Excerpt";
import { toSpot, toStep } from "./routes";

const FATES: Record<OrderFate, string> = {
  passed_on: "passed on",
  reworded: "reworded",
  dropped: "dropped",
  lost_later: "lost later",
  unknown: "unknown",
};

/** What went wrong comes first. */
function urgency({ fate, against, broken_at }: StandingOrder): number {
  const isLost = fate === "dropped" || fate === "lost_later";
  return (broken_at === null ? 0 : 4) + (against === null ? 0 : 1) + (isLost ? 2 : 0);
}

function Order({ inspection, order }: { inspection: Inspection; order: StandingOrder }) {
  const { id, input, person_said } = inspection;
  const { fate, against, carried_by, closest, lost_at, broken_at } = order;
  const said = person_said[order.message];
  const isLost = against !== null && (fate === "dropped" || fate === "lost_later");
  const sentence = (label: string, { part, span }: InputSpan) => (
    <Link className="quote closest" to={toSpot(id, "told", `input:${part}`, span)}>
      <span className="quote-source">{label}</span>
      <span className="quote-text">
        <Excerpt text={input[part]?.text ?? ""} span={span} />
      </span>
    </Link>
  );
  return (
    <div className="withheld-line">
      <div className="quote">
        <span className="quote-source">
          <span className={isLost ? "tag warning" : "tag"}>{FATES[fate]}</span>{" "}
          {said?.in_view === false && "said before the parent's compaction "}
          {lost_at !== null && <Link to={toStep(id, lost_at)}>in a compaction</Link>}
          {lost_at !== null && broken_at !== null && " · "}
          {broken_at !== null && <Link to={toStep(id, broken_at)}>a call broke it</Link>}
        </span>
        <span className="quote-text">
          <Excerpt text={said?.text ?? ""} span={order.span} />
        </span>
      </div>
      {carried_by && fate !== "passed_on" && sentence("the child was told", carried_by)}
      {closest && sentence("closest in the task", closest)}
    </div>
  );
}

/** The person's standing orders and constraints, each with what became of it. */
export function Orders({ inspection }: { inspection: Inspection }) {
  const orders = inspection.orders.toSorted((one, other) => urgency(other) - urgency(one));
  if (orders.length === 0) return null;
  return (
    <Panel title="Standing orders">
      <Capped items={orders} first={3}>
        {(order, key) => <Order key={key} inspection={inspection} order={order} />}
      </Capped>
    </Panel>
  );
}
