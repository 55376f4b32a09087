import { useState } from "react";
import { app } from "../backend/tauri";
import type { Failure, Note } from "../generated";
import { Dialog } from "../parts/Dialog";
import { Refusal } from "../parts/States";
import { keyLabel, spell } from "../state/commands";
import { asFailure } from "../state/query";
import { oneLine } from "../text/visible";

/** Writes or changes one note. A note without text is new. */
export function NoteDialog({ note, onClose }: { note: Note; onClose: () => void }) {
  const [text, setText] = useState(note.text);
  const [failure, setFailure] = useState<Failure>();
  const send = (request: Promise<null>) => request.then(onClose, (error) => setFailure(asFailure(error)));
  const save = () => text.trim() && send(app.saveNote({ ...note, text: text.trim() }));
  return (
    <Dialog
      title={note.text ? "Edit the note" : "Add a note"}
      className="note-dialog"
      hasDraft={text !== note.text}
      onClose={onClose}
    >
      <div className="quote">
        <span className="quote-text">{oneLine(note.quote)}</span>
      </div>
      <label className="field">
        Why it matters
        <textarea
          data-autofocus
          rows={4}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => spell(event) === "Mod+ENTER" && save()}
        />
      </label>
      <p className="muted">Reports carry the note and these words, unless they come from a tool.</p>
      {failure && <Refusal failure={failure} />}
      <div className="buttons">
        {note.text && (
          <button type="button" className="button" onClick={() => send(app.deleteNote(note.id))}>
            Delete
          </button>
        )}
        <span className="grow" />
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button
          type="button"
          className="button primary"
          title={keyLabel("Mod+Enter")}
          disabled={!text.trim()}
          onClick={save}
        >
          Save note
        </button>
      </div>
    </Dialog>
  );
}
