import { useEffect, useState } from "react";
import { app } from "../backend/tauri";
import type { SourceState, WindowState } from "../generated";
import { distinctName } from "../parts/format";
import { navigate } from "../state/route";
import { oneLine } from "../text/visible";

/** Rust's account of the window, following it to wherever it was asked to go. */
export function useWindowState(): WindowState | undefined {
  const [state, setState] = useState<WindowState>();
  useEffect(() => {
    // A page that was reloaded stays where it was.
    let followed = Number(sessionStorage.getItem("arrival") ?? -1);
    app.listen((state) => {
      const { arrival } = state;
      if (arrival && arrival.serial > followed) {
        followed = arrival.serial;
        sessionStorage.setItem("arrival", String(followed));
        navigate({ source: String(arrival.source), ...arrival.at }, { replace: !location.hash });
      }
      setState(state);
    });
  }, []);
  return state;
}

/** A path is named by as much of its end as tells it from the other sources. */
export function sourceName({ origin, failure, delegations, is_closed }: SourceState, all: SourceState[]): string {
  if (origin.kind === "replay") return `Replay of ${oneLine(origin.agent, 40)}`;
  if (origin.kind !== "path") return origin.kind === "library" ? "This machine" : "Examples";
  const paths = all.flatMap((other) => (other.origin.kind === "path" && !other.is_closed ? [other.origin.path] : []));
  const state = is_closed ? " (closed)" : failure && delegations === 0 ? " (failed)" : "";
  return distinctName(origin.path, paths) + state;
}
