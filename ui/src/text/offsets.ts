/** Rust counts UTF-8 bytes and JavaScript counts UTF-16 units. Every conversion is here. */

import type { Span } from "../generated";

/** A surrogate is half of a four-byte character. */
function bytesOf(unit: number): number {
  if (unit < 0x80) return 1;
  return unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
}

/** The same spans in UTF-16 units, in one pass over the text. */
export function toUnits(text: string, spans: Span[]): Span[] {
  const units = new Map<number, number>();
  let unit = 0;
  let byte = 0;
  for (const offset of spans.flatMap(({ start, end }) => [start, end]).sort((a, b) => a - b)) {
    while (byte < offset && unit < text.length) byte += bytesOf(text.charCodeAt(unit++));
    units.set(offset, unit);
  }
  return spans.map(({ start, end }) => ({ start: units.get(start) ?? 0, end: units.get(end) ?? 0 }));
}

export function byteLength(text: string): number {
  let bytes = 0;
  for (let unit = 0; unit < text.length; unit++) bytes += bytesOf(text.charCodeAt(unit));
  return bytes;
}

export function toBytes(text: string, { start, end }: Span): Span {
  const before = byteLength(text.slice(0, start));
  return { start: before, end: before + byteLength(text.slice(start, end)) };
}

/** The text under a span of bytes. */
export function textAt(text: string, span: Span): string {
  const [units] = toUnits(text, [span]);
  return text.slice(units?.start, units?.end);
}
