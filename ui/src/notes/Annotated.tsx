import { type ReactNode, useContext, useMemo, useState } from "react";
import { useBackend } from "../backend/backend";
import { app } from "../backend/tauri";
import type { Inspection, Note, Scope } from "../generated";
import { Dialog } from "../parts/Dialog";
import { useCommands } from "../state/commands";
import { useQuery } from "../state/query";
import { useRoute } from "../state/route";
import { byteLength, textAt } from "../text/offsets";
import { parseSpot } from "../text/section";
import { selectedPassage } from "../text/selection";
import { anchorAt, NO_NOTES, NotesContext } from "./context";
import { NoteDialog } from "./NoteDialog";

/** Gives the view inside it the notes on its run or delegation, and lets it edit them. */
export function Annotated({ scope, children }: { scope: Scope; children: ReactNode }) {
  const { data, failure } = useQuery(scope.id, () => app.annotations(scope));
  const [editing, edit] = useState<Note>();
  // If the library cannot be read, saving a note or an export says why.
  const notes = useMemo(() => (data || failure) && { ...NO_NOTES, ...data, edit }, [data, failure]);
  return (
    <NotesContext value={notes}>
      {children}
      {editing && <NoteDialog note={editing} onClose={() => edit(undefined)} />}
    </NotesContext>
  );
}

/** Marks the selected words; without a selection, the passage or withheld turn that a link led to. */
export function AddNoteButton({ inspection: { id, input } }: { inspection: Inspection }) {
  const backend = useBackend();
  const edit = useContext(NotesContext)?.edit;
  const spot = parseSpot(useRoute().at);
  const [explaining, setExplaining] = useState(false);

  const linkedPassage = async (): Promise<ReturnType<typeof selectedPassage>> => {
    const [side, number] = spot?.section.split(":") ?? [];
    const index = Number(number);
    const text = side === "window" ? (await backend.turns(id))[index]?.text : side === "input" && input[index]?.text;
    if (!text) return null;
    const span = spot?.span ?? { start: 0, end: byteLength(text) };
    return spot ? { section: spot.section, span, quote: textAt(text, span) } : null;
  };
  const add = async () => {
    // Words that are selected where no note can go must not become a note on something else.
    const passage = getSelection()?.toString().trim() ? selectedPassage() : await linkedPassage();
    const anchor = passage && anchorAt(passage.section, passage.span);
    if (!anchor) return setExplaining(true);
    const noteId = crypto.getRandomValues(new Uint32Array(3)).join("-");
    edit?.({ id: noteId, delegation: id, text: "", quote: passage.quote, anchor });
  };
  useCommands([{ title: "Add a note on the selected passage", keys: "m", run: add }]);
  return (
    <>
      <button
        type="button"
        className="button"
        title="Add a note on the selected passage"
        onMouseDown={(event) => event.preventDefault()}
        onClick={add}
      >
        Note <kbd>m</kbd>
      </button>
      {explaining && (
        <Dialog title="Add a note" className="note-dialog" onClose={() => setExplaining(false)}>
          <p>
            First select words in the child's input, the parent's conversation, a step or a reply. Or pick a finding's
            quotation or a withheld turn in the sidebar. Then press <kbd>m</kbd>.
          </p>
        </Dialog>
      )}
    </>
  );
}
