import { useContext, useState } from "react";
import { NotesContext } from "../notes/context";
import { useCommands } from "../state/commands";
import { ExportDialog } from "./ExportDialog";

/** With a `delegation`, the dialog offers it alone or its whole run. */
export function ExportButton({ run, delegation }: { run: string; delegation?: string }) {
  const [open, setOpen] = useState(false);
  const notes = useContext(NotesContext);
  useCommands([{ title: "Export a report", keys: "e", run: () => setOpen(true) }]);
  return (
    <>
      <button type="button" className="button" title="Export a report" onClick={() => setOpen(true)}>
        Export <kbd>e</kbd>
      </button>
      {open && notes && (
        <ExportDialog run={run} delegation={delegation} written={notes.writeup} onClose={() => setOpen(false)} />
      )}
    </>
  );
}
