/** Maps the browser's selection back to the log's own text, which may differ from what is drawn or mounted. */

import type { Span } from "../generated";
import { toBytes } from "./offsets";
import type { Section } from "./section";

interface Position {
  section: Section;
  offset: number;
}

const starts = new WeakMap<Element, Position>();

/** Says which text an element of class `block` draws. */
export function registerBlock(element: Element | null, start: Position) {
  if (element) starts.set(element, start);
}

function positionOf(node: Node, offset: number): Position | undefined {
  const block = (node instanceof Element ? node : node.parentElement)?.closest(".block");
  const start = block && starts.get(block);
  if (!start) return undefined;
  const before = new Range();
  before.setStart(block, 0);
  before.setEnd(node, offset);
  return { section: start.section, offset: start.offset + before.toString().length };
}

function selectedEnds(): [Position, Position] | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  // An end may lie between blocks, as after a triple click; the nearest selected block stands in.
  const blocks = [...document.querySelectorAll(".block")].filter((block) => range.intersectsNode(block));
  const [first, last] = [blocks[0], blocks.at(-1)];
  if (!first || !last) return undefined;
  const from = first.contains(range.startContainer)
    ? positionOf(range.startContainer, range.startOffset)
    : positionOf(first, 0);
  const to = last.contains(range.endContainer)
    ? positionOf(range.endContainer, range.endOffset)
    : positionOf(last, last.childNodes.length);
  return from && to && [from, to];
}

/** The selected text exactly as it was sent, with what has been scrolled out of the page. */
export function selectedText(sections: Section[]): string | undefined {
  const ends = selectedEnds();
  if (!ends) return undefined;
  const [from, to] = ends;
  const texts = sections.slice(sections.indexOf(from.section), sections.indexOf(to.section) + 1);
  const cut = ({ text }: Section, index: number) =>
    text.slice(index === 0 ? from.offset : 0, index === texts.length - 1 ? to.offset : undefined);
  return texts.map(cut).join("\n\n");
}

/** The selection, up to the end of the section in which it starts. */
export function selectedPassage(): { section: string; span: Span; quote: string } | null {
  const ends = selectedEnds();
  if (!ends) return null;
  const [{ section, offset }, to] = ends;
  const end = to.section === section ? to.offset : section.text.length;
  const span = toBytes(section.text, { start: offset, end });
  const quote = section.text.slice(offset, end);
  return quote ? { section: section.key, span, quote } : null;
}

/** The selected words, with a word that is only partly selected made whole, and the key of the section that they start in. */
export function selectedWords(): { section: string; words: string } | undefined {
  const ends = selectedEnds();
  if (!ends) return undefined;
  const [{ section, offset }, to] = ends;
  const isWithinWord = (at: number) => /^\w\w$/.test(section.text.slice(at - 1, at + 1));
  let [start, end] = [offset, to.section === section ? to.offset : section.text.length];
  while (isWithinWord(start)) start--;
  while (isWithinWord(end)) end++;
  return { section: section.key, words: section.text.slice(start, end) };
}
