/** Controls, direction overrides and characters without width: they would hide or reorder what a log says. */
const HIDDEN =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  /\r(?!\n|$)|[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

const CONTROL_PICTURES = 0x2400;

/** The text with a symbol for each hidden character. Its length is unchanged, so offsets hold. */
export function visible(text: string | null | undefined): string {
  return (text ?? "").replace(HIDDEN, (hidden) => {
    const code = hidden.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : "\ufffd".repeat(hidden.length);
  });
}

/** No cell of a table is wider than this many characters, on most screens. */
export const CELL = 110;

/** The start of the text on one line, for a row that cuts it off anyway. What is cut off is still laid out, at a cost. */
export function oneLine(text: string | null | undefined, length = 400): string {
  const line = visible(text?.slice(0, 2 * length))
    .replace(/\s+/g, " ")
    .trim();
  const isCut = line.length > length || (text?.length ?? 0) > 2 * length;
  return isCut ? `${line.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : line;
}
