/** Find across every pane of a view. Each pane searches its own texts, and one bar steps through all their matches. */

import {
  createContext,
  type ReactNode,
  type RefObject,
  useCallback,
  useContext,
  useDeferredValue,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { useCommands } from "../state/commands";
import { FindBar } from "./FindBar";
import { findAll } from "./layout";
import type { Section } from "./section";

interface Pane {
  element: HTMLElement;
  matches: number;
}

interface Find {
  words: string;
  /** The pane that holds the current match, and which of its matches that is. */
  current?: { element: HTMLElement; index: number };
  start: () => void;
  /** Returns the function that withdraws the pane. */
  register: (pane: Pane) => () => void;
}

const FindContext = createContext<Find | undefined>(undefined);

const inPageOrder = (a: Pane, b: Pane) =>
  a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

function locate(panes: Pane[], match: number): Find["current"] {
  let index = match;
  for (const { element, matches } of panes) {
    if (index < matches) return { element, index };
    index -= matches;
  }
}

/** A column of panes that share one find bar. */
export function FindScope({ children }: { children: ReactNode }) {
  const input = useRef<HTMLInputElement>(null);
  const scope = useRef<HTMLDivElement>(null);
  const [find, setFind] = useState<{ words: string; current: number }>();
  const [panes, setPanes] = useState<Pane[]>([]);
  const words = useDeferredValue(find?.words ?? "");
  const total = panes.reduce((sum, pane) => sum + pane.matches, 0);
  const position = Math.min(find?.current ?? 0, total - 1);

  const start = useCallback(() => {
    flushSync(() => setFind((find) => find ?? { words: "", current: 0 }));
    input.current?.focus();
    input.current?.select();
  }, []);
  const register = useCallback((pane: Pane) => {
    setPanes((panes) => [...panes, pane].sort(inPageOrder));
    return () => setPanes((panes) => panes.filter((other) => other !== pane));
  }, []);
  const value = useMemo(
    () => ({ words, current: locate(panes, position), start, register }),
    [words, panes, position, start, register],
  );
  useCommands([{ title: "Find in the text", keys: "Mod+F", run: start }]);

  const close = () => {
    const pane = value.current?.element ?? scope.current;
    const row = pane?.querySelector(".current")?.closest<HTMLElement>("[tabindex]");
    setFind(undefined);
    (row ?? pane?.querySelector<HTMLElement>(".scroller"))?.focus({ preventScroll: true });
  };
  return (
    <div ref={scope} className="stack">
      {find && (
        <FindBar
          ref={input}
          words={find.words}
          current={position}
          total={total}
          onWords={(words) => setFind({ words, current: 0 })}
          onStep={(by) => setFind({ ...find, current: (position + by + total) % total || 0 })}
          onClose={close}
        />
      )}
      <FindContext value={value}>{children}</FindContext>
    </div>
  );
}

/** What is being looked for in the view, if anything. */
export const useFindWords = () => useContext(FindContext)?.words ?? "";

/** Whether the component lies in a `FindScope`. */
export const useHasFind = () => useContext(FindContext) !== undefined;

/** The matches in a pane's sections, and the current one if it is among them. */
export function useFind(pane: RefObject<HTMLElement | null>, sections: Section[]) {
  const { words = "", current, start, register } = useContext(FindContext) ?? {};
  const matches = useMemo(() => {
    const texts = words ? sections.map((section) => section.text) : [];
    return findAll(texts, words);
  }, [sections, words]);
  useEffect(() => {
    if (pane.current && matches.length > 0) return register?.({ element: pane.current, matches: matches.length });
  }, [pane, register, matches.length]);
  return { words, matches, match: current?.element === pane.current ? matches[current.index] : undefined, start };
}
