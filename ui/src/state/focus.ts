import { type RefObject, useEffect } from "react";

/** Gives a new view's main pane the keys, unless the person is at work in a field or on a button. */
export function useFirstFocus(pane: RefObject<HTMLElement | null>, wanted = true) {
  useEffect(() => {
    if (wanted && document.activeElement?.matches("body, main, a")) pane.current?.focus({ preventScroll: true });
  }, [pane, wanted]);
}
