import { type ReactNode, useState } from "react";
import { usePrinting } from "../state/printing";
import { count } from "./format";

const MORE = 100;

interface Props<T> {
  items: T[];
  first: number;
  children: (item: T, index: number) => ReactNode;
}

/** The first items of a list that is rarely long, and a button for more. */
export function Capped<T>({ items, first, children }: Props<T>) {
  const [asked, setAsked] = useState(0);
  const shown = usePrinting() ? items.length : Math.max(first, asked);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button type="button" className="link" onClick={() => setAsked(shown + MORE)}>
          {count(items.length - shown)} more
        </button>
      )}
    </>
  );
}
