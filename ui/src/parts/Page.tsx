import { type ReactNode, useRef } from "react";
import { useFirstFocus } from "../state/focus";

/** A view's main pane, which scrolls as a whole. */
export function Page({ className = "", children }: { className?: string; children: ReactNode }) {
  const page = useRef<HTMLDivElement>(null);
  useFirstFocus(page);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <div ref={page} className={`page ${className}`} tabIndex={0}>
      {children}
    </div>
  );
}
