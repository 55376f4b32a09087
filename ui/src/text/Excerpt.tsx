import type { Span } from "../generated";
import { toUnits } from "./offsets";
import { visible } from "./visible";

const SHOWN_UNITS = 200;

const shown = (text: string) => visible(text).replace(/\n\s*\n/g, "\n");

/** A short quotation from a text, cut around `focus`, which is marked. The spans are bytes. */
export function Excerpt({ text, span, focus }: { text: string; span: Span; focus?: Span | null }) {
  const [whole = span, inner = whole] = toUnits(text, [span, focus ?? { start: span.start, end: span.start }]);
  const start = Math.max(whole.start, inner.start - SHOWN_UNITS / 2);
  const end = Math.max(inner.end, Math.min(whole.end, start + SHOWN_UNITS));
  return (
    <span className="excerpt">
      {start > whole.start && "…"}
      {shown(text.slice(start, inner.start))}
      {focus && <mark className="focus">{shown(text.slice(inner.start, inner.end))}</mark>}
      {shown(text.slice(inner.end, end))}
      {end < whole.end && "…"}
    </span>
  );
}
