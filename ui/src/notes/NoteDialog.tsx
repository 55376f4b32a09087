import { useState } from "react";
import { ask } from "../backend/tauri";
import type { Failure, Note, Request } from "../generated";
import { Dialog } from "../parts/Dialog";
import { keyLabel, spell } from "../state/commands";
import { asFailure } from "../state/query";
import { oneLine, visible } from "../text/visible";

/** Writes or changes one note. A note without text is new. */
export function NoteDialog({ note, onClose }: { note: Note; onClose: () => void }) {
  const [text, setText] = useState(note.text);
  const [failure, setFailure] = useState<Failure>();
  const send = (request: Request) => ask(request).then(onClose, (error) => setFailure(asFailure(error)));
  const save = () => text.trim() && send({ ask: "save_note", note: { ...note, text: text.trim() } });
  return (
    <Dialog title={note.text ? "Edit the note" : "Add a note"} className="note-dialog" onClose={onClose}>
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
      {failure && (
        <p className="error" role="alert">
          {visible(failure.message)}
        </p>
      )}
      <div className="buttons">
        {note.text && (
          <button type="button" className="button" onClick={() => send({ ask: "delete_note", id: note.id })}>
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
