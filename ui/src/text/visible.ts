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

/** The start of the text on one line, for a row that cuts it off anyway. */
export function oneLine(text: string | null | undefined): string {
  return visible(text?.slice(0, 400)).replace(/\s+/g, " ").trim();
}
