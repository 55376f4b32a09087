import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { TERMS, type TermName } from "./terms";

const MARGIN_PIXELS = 6;

/** Below its word, or above it at the foot of the page. It is drawn apart, because most panes clip what they hold. */
function Tip({ id, word, children }: { id: string; word: HTMLElement; children: string }) {
  const tip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!tip.current) return;
    const { left, top, bottom } = word.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, style } = tip.current;
    const fitsBelow = bottom + height + MARGIN_PIXELS < innerHeight;
    style.left = `${Math.min(left, innerWidth - width - MARGIN_PIXELS)}px`;
    style.top = `${fitsBelow ? bottom + MARGIN_PIXELS : top - height - MARGIN_PIXELS}px`;
  }, [word]);
  return createPortal(
    <div ref={tip} id={id} role="tooltip" className="tip">
      {children}
    </div>,
    word.closest("dialog, main") ?? document.body,
  );
}

/** A word of the glossary, which shows its meaning on hover and on focus. */
export function Term({ name, children = name }: { name: TermName; children?: ReactNode }) {
  const id = useId();
  const [word, setWord] = useState<HTMLElement>();
  const hide = () => setWord(undefined);
  return (
    <>
      <button
        type="button"
        className="term"
        aria-describedby={word && id}
        onPointerEnter={(event) => setWord(event.currentTarget)}
        onFocus={(event) => setWord(event.currentTarget)}
        onPointerLeave={hide}
        onBlur={hide}
        onKeyDown={(event) => event.key === "Escape" && hide()}
      >
        {children}
      </button>
      {word && (
        <Tip id={id} word={word}>
          {TERMS[name]}
        </Tip>
      )}
    </>
  );
}
