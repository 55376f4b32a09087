import type { Note } from "../generated";
import { Link } from "../parts/Link";
import { formatSpot } from "../text/section";
import { oneLine, visible } from "../text/visible";
import { sectionOf } from "./context";

/** The words that a note marks, as a link to them. */
export function NoteQuote({ note: { delegation: id, anchor, quote }, agent }: { note: Note; agent?: string }) {
  const inInput = anchor.in === "input";
  const at = formatSpot({ section: sectionOf(anchor), span: anchor.span });
  return (
    <Link className="quote" to={{ view: "delegation", id, tab: inInput ? "told" : "boundary", at }}>
      <span className="quote-text">{oneLine(quote)}</span>
      <span className="quote-source">
        <b>{inInput ? "Input" : "Parent's window"}</b> {agent && `of ${visible(agent)}`}
      </span>
    </Link>
  );
}
