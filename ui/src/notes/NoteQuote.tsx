import { toSpot } from "../delegation/routes";
import type { Anchor, Note } from "../generated";
import { Link } from "../parts/Link";
import { oneLine, visible } from "../text/visible";
import { sectionOf } from "./context";

const PLACES: Record<Anchor["in"], { tab: string; name: string }> = {
  input: { tab: "told", name: "Input" },
  window: { tab: "boundary", name: "Parent's conversation" },
  reply: { tab: "returned", name: "Reply" },
  step: { tab: "did", name: "Step" },
};

/** The words that a note marks, as a link to them. */
export function NoteQuote({ note: { delegation: id, anchor, quote }, agent }: { note: Note; agent?: string }) {
  const { tab, name } = PLACES[anchor.in];
  return (
    <Link className="quote" to={toSpot(id, tab, sectionOf(anchor), anchor.in === "step" ? undefined : anchor.span)}>
      <span className="quote-text">{oneLine(quote)}</span>
      <span className="quote-source">
        <b>{name}</b> {agent && `of ${visible(agent)}`}
      </span>
    </Link>
  );
}
