/** Cuts text into blocks small enough to mount while scrolling, and blocks into stretches with the same marks. */

import type { Span } from "../generated";

const BLOCK_LINES = 12;
const BLOCK_UNITS = 1500;

export interface Block extends Span {
  lines: number;
}

/** Consecutive blocks that cover the text. They end at line ends; only a very long line is cut, at a space if it can be. */
export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  for (let start = 0; start < text.length; ) {
    const ahead = text.slice(start, start + BLOCK_UNITS);
    let length = 0;
    let lines = 0;
    for (; lines < BLOCK_LINES; lines++) {
      const lineEnd = ahead.indexOf("\n", length);
      if (lineEnd < 0) break;
      length = lineEnd + 1;
    }
    if (lines < BLOCK_LINES && start + ahead.length === text.length) length = ahead.length;
    length ||= ahead.lastIndexOf(" ") + 1 || ahead.replace(/[\ud800-\udbff]$/, "").length;
    blocks.push({ start, end: start + length, lines: Math.max(lines, 1) });
    start += length;
  }
  return blocks;
}

/** The block cut wherever a mark starts or ends, each stretch with the marks that cover it. */
export function stretchesOf<Mark extends Span>(block: Span, marks: Mark[]): (Span & { marks: Mark[] })[] {
  const inside = marks.filter((mark) => mark.start < block.end && mark.end > block.start);
  const edges = inside.flatMap(({ start, end }) => [Math.max(start, block.start), Math.min(end, block.end)]);
  const cuts = [...new Set([block.start, ...edges, block.end])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index] ?? block.start;
    return { start, end, marks: inside.filter((mark) => mark.start <= start && mark.end >= end) };
  });
}

export const MAX_MATCHES = 5000;

interface Match extends Span {
  /** The index of the text that holds it. */
  text: number;
}

/** Where the words occur, whatever their case and wherever the lines break. Nothing typed is syntax. */
export function findAll(texts: string[], words: string): Match[] {
  if (!words.trim()) return [];
  const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/(?<=\S)\s+/g, "\\s+"), "gi");
  const matches: Match[] = [];
  for (const [text, content] of texts.entries()) {
    for (const { index, 0: found } of content.matchAll(pattern)) {
      if (matches.push({ text, start: index, end: index + found.length }) === MAX_MATCHES) return matches;
    }
  }
  return matches;
}
