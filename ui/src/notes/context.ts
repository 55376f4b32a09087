import { createContext, useContext, useMemo } from "react";
import type { Anchor, Annotations, Note } from "../generated";
import { type Highlight, inUnits, type Section } from "../text/section";

export interface Notes extends Annotations {
  /** Only the app can change a note. */
  edit?: (note: Note) => void;
}

export const NO_NOTES: Notes = { notes: [], fixed: [], writeup: { title: "", summary: "" } };

/** The notes on the run or delegation that is on screen. */
export const NotesContext = createContext<Notes | undefined>(undefined);

export function sectionOf(anchor: Anchor): string {
  return anchor.in === "input" ? `input:${anchor.part}` : `window:${anchor.position}`;
}

/** A mark for each note in these sections, by section, in UTF-16 units. */
export function useNoteMarks(sections: Section[]): [string, Highlight[]][] {
  const notes = useContext(NotesContext)?.notes;
  return useMemo(() => {
    const keys = new Set(notes?.map(({ anchor }) => sectionOf(anchor)));
    return sections
      .filter(({ key }) => keys.has(key))
      .map(({ key, text }) => {
        const own = notes?.filter(({ anchor }) => sectionOf(anchor) === key) ?? [];
        return [
          key,
          inUnits(
            text,
            own.map((note) => ({ ...note.anchor.span, look: "noted", label: "note", title: note.text })),
          ),
        ];
      });
  }, [notes, sections]);
}
