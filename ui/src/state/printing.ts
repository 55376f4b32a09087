import { useSyncExternalStore } from "react";
import { flushSync } from "react-dom";

let printing = false;

function subscribe(notify: () => void) {
  const follow = ({ type }: Event) => {
    printing = type === "beforeprint";
    // The browser lays out the pages as soon as the event returns.
    flushSync(notify);
  };
  const subscription = new AbortController();
  for (const type of ["beforeprint", "afterprint"]) addEventListener(type, follow, { signal: subscription.signal });
  return () => subscription.abort();
}

/** Paper can neither scroll nor be asked for more, so whatever draws only a part must then draw the whole. */
export function usePrinting(): boolean {
  return useSyncExternalStore(subscribe, () => printing);
}
