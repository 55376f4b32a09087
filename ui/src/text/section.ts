import type { ReactNode } from "react";
import type { Span } from "../generated";
import { type Block, blocksOf } from "./layout";
import { toUnits } from "./offsets";

/** A marked stretch of text. Its offsets are bytes, as Rust gives them. */
export interface Highlight extends Span {
  /** Its CSS classes. */
  look: string;
  /** A word or two drawn after it, so that it does not rest on colour. */
  label?: string;
  title?: string;
  /** What `onPick` is given when it is clicked. */
  pick?: number;
}

/** One text in a `Document`, under a one-line header that folds it. */
export interface Section {
  /** `input:3`, `window:12`, `step:4` or `reply:0`: what links and notes call it. */
  key: string;
  header: ReactNode;
  /** Shown while it is folded, in place of the start of the text. */
  preview?: string;
  /** Shown above the text. */
  remark?: ReactNode;
  text: string;
  highlights?: Highlight[];
  folded?: boolean;
  /** The text is shown for reference and is no part of the whole, so copying the whole leaves it out. */
  apart?: boolean;
  /** Its header is thin and grey, as for a vendor's own text. */
  quiet?: boolean;
}

/** A section, or a span of bytes in it. */
export interface Spot {
  section: string;
  span?: Span;
  /** Outline it without scrolling, as when it was clicked. */
  still?: boolean;
}

export function formatSpot({ section, span }: Spot): string {
  return span ? `${section}:${span.start}-${span.end}` : section;
}

export function parseSpot(text: string | undefined): Spot | undefined {
  const [, section, start, end] = /^(\w+:\d+)(?::(\d+)-(\d+))?$/.exec(text ?? "") ?? [];
  return section ? { section, span: start ? { start: Number(start), end: Number(end) } : undefined } : undefined;
}

/** The highlights in UTF-16 units. */
export function inUnits(text: string, highlights: Highlight[]): Highlight[] {
  const spans = toUnits(text, highlights);
  return highlights.map((highlight, index) => ({ ...highlight, ...spans[index] }));
}

function once<T>(compute: (section: Section) => T): (section: Section) => T {
  const known = new WeakMap<Section, T>();
  return (section) => {
    const value = known.get(section) ?? compute(section);
    known.set(section, value);
    return value;
  };
}

export const sectionBlocks = once<Block[]>((section) => blocksOf(section.text));
export const sectionMarks = once((section) => inUnits(section.text, section.highlights ?? []));
