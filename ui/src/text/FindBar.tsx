import type { Ref } from "react";
import { count } from "../parts/format";
import { IconButton } from "../parts/Icon";
import { MAX_MATCHES } from "./layout";

interface Props {
  ref: Ref<HTMLInputElement>;
  words: string;
  current: number;
  total: number;
  onWords: (words: string) => void;
  onStep: (by: number) => void;
  onClose: () => void;
}

export function FindBar({ ref, words, current, total, onWords, onStep, onClose }: Props) {
  const tally = total ? `${count(current + 1)} of ${count(total)}${total >= MAX_MATCHES ? "+" : ""}` : "No match";
  return (
    <div className="bar find">
      <input
        ref={ref}
        type="search"
        aria-label="Text to find"
        placeholder="Find in every pane, and in folded text too"
        value={words}
        onChange={(event) => onWords(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter") onStep(event.shiftKey ? -1 : 1);
          if (event.key === "Escape") onClose();
        }}
      />
      <output className="muted">{words && tally}</output>
      <IconButton icon="up" label="Previous match" onClick={() => onStep(-1)} />
      <IconButton icon="down" label="Next match" onClick={() => onStep(1)} />
      <IconButton icon="close" label="Close find" onClick={onClose} />
    </div>
  );
}
