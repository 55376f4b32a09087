import { useEffect, useState } from "react";
import { instant } from "../parts/format";

const AFTER_START_MILLISECONDS = 100;
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const SIGNS = "≈ → · … – ✓ ↳";

const LINES = [
  <div key="text" className="block">
    {ASCII} {SIGNS}
    <mark className="tool" data-label="✓ missing">
      {ASCII}
    </mark>
  </div>,
  <div key="quotation" className="quote-text">
    {ASCII} {SIGNS} <mark className="focus">{ASCII}</mark>
  </div>,
  <div key="prose">
    {ASCII} {SIGNS} <b>{ASCII}</b> <i>{ASCII}</i> <span className="message">{ASCII}</span>
  </div>,
  <small key="figures">
    {SIGNS} <b>{ASCII}</b> <span className="size">{instant(new Date().toJSON())}</span>
  </small>,
];

/**
 * Each face of type, laid out unseen while the person reads the first screen, a line at a time. Finding and loading
 * them would otherwise take half of the first click.
 */
export function Specimen() {
  const [shown, setShown] = useState(0);
  useEffect(() => {
    if (shown >= LINES.length) return;
    const timer = setTimeout(() => setShown(shown + 1), shown === 0 ? AFTER_START_MILLISECONDS : 0);
    return () => clearTimeout(timer);
  }, [shown]);
  return <div className="specimen">{LINES.slice(0, shown)}</div>;
}
