import { useState } from "react";
import { useCommands } from "../state/commands";
import { ExportDialog } from "./ExportDialog";

/** With a `delegation`, the dialog offers it alone or its whole run. */
export function ExportButton({ run, delegation }: { run: string; delegation?: string }) {
  const [open, setOpen] = useState(false);
  useCommands([{ title: "Export a report", keys: "e", run: () => setOpen(true) }]);
  return (
    <>
      <button type="button" className="button" title="Export a report" onClick={() => setOpen(true)}>
        Export <kbd>e</kbd>
      </button>
      {open && <ExportDialog run={run} delegation={delegation} onClose={() => setOpen(false)} />}
    </>
  );
}
