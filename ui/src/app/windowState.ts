import { useEffect, useState } from "react";
import { app } from "../backend/tauri";
import type { Origin, WindowState } from "../generated";
import { navigate } from "../state/route";
import { visible } from "../text/visible";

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

export function sourceName(origin: Origin): string {
  if (origin.kind !== "path") return origin.kind === "library" ? "This machine" : "Examples";
  return origin.path.split(/[\\/]/).filter(Boolean).slice(-2).map(visible).join("/");
}
