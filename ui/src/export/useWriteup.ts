import { useEffect, useRef, useState } from "react";
import { app } from "../backend/tauri";
import type { Scope, Writeup } from "../generated";
import { NO_NOTES } from "../notes/context";
import { useQuery } from "../state/query";

const TYPING_MILLISECONDS = 400;

/** The title and summary of a run or a delegation, each of which has its own. They are saved when typing pauses. */
export function useWriteup(scope: Scope, onFailure: (error: unknown) => void) {
  const stored = useQuery(scope.id, () => app.annotations(scope), { live: false });
  const [drafts, setDrafts] = useState<Record<string, Writeup>>({});
  const [settled, setSettled] = useState(drafts);
  const saved = useRef(drafts);
  const save = () => {
    for (const [id, draft] of Object.entries(drafts)) {
      if (saved.current[id] !== draft) app.saveWriteup(id, draft).catch(onFailure);
    }
    saved.current = drafts;
    setSettled(drafts);
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: only typing restarts the wait
  useEffect(() => {
    const timer = setTimeout(save, TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [drafts]);

  const original = stored.data?.writeup ?? NO_NOTES.writeup;
  const writeup = drafts[scope.id] ?? original;
  return {
    writeup,
    /** As it was when typing last paused. */
    settledWriteup: settled[scope.id] ?? original,
    isSettled: settled === drafts && Boolean(stored.data ?? stored.failure),
    write: (change: Partial<Writeup>) => setDrafts({ ...drafts, [scope.id]: { ...writeup, ...change } }),
    save,
  };
}
