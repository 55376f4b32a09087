/** A document as the flat list of rows that is virtualised. */

import type { Block } from "./layout";
import { type Section, sectionBlocks } from "./section";

const HEADER_PIXELS = 29;
const QUIET_HEADER_PIXELS = 22;
const LINE_PIXELS = 18;
const USUAL_LINE_UNITS = 70;

/** A section's header, or with `block` a piece of its text. */
export interface DocumentRow {
  section: Section;
  index: number;
  open: boolean;
  block?: Block;
}

export function rowsOf(sections: Section[], isOpen: (section: Section) => boolean): DocumentRow[] {
  return sections.flatMap((section, index) => {
    const open = isOpen(section);
    const header = { section, index, open };
    return open ? [header, ...sectionBlocks(section).map((block) => ({ section, index, open, block }))] : [header];
  });
}

export function rowKey(row: DocumentRow | undefined): string {
  return `${row?.section.key}/${row?.block?.start}`;
}

export function estimatedHeight(row: DocumentRow | undefined): number {
  if (!row?.block) return row?.section.quiet ? QUIET_HEADER_PIXELS : HEADER_PIXELS;
  return LINE_PIXELS * Math.max(row.block.lines, Math.ceil((row.block.end - row.block.start) / USUAL_LINE_UNITS));
}

/** The row that draws an offset of a section, or its header without one. */
export function rowAt(rows: DocumentRow[], key: string, offset: number | undefined): number {
  return rows.findLastIndex(({ section, block }) => section.key === key && (!block || block.start <= (offset ?? -1)));
}
