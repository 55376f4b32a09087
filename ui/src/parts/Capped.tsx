import { type ReactNode, useState } from "react";
import { count } from "./format";

const MORE = 100;

/** The first items of a list that is rarely long, and a button for more. */
export function Capped<T>({
  items,
  first,
  children,
}: {
  items: T[];
  first: number;
  children: (item: T, index: number) => ReactNode;
}) {
  const [shown, setShown] = useState(first);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button type="button" className="link" onClick={() => setShown(shown + MORE)}>
          {count(items.length - shown)} more
        </button>
      )}
    </>
  );
}
