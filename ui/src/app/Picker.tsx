import { type ReactNode, useId, useState } from "react";
import { flushSync } from "react-dom";
import { app } from "../backend/tauri";
import type { Row } from "../generated";
import { EVERYTHING } from "../library/filter";
import { Dialog } from "../parts/Dialog";
import { moment } from "../parts/format";
import { useQuery } from "../state/query";
import { oneLine } from "../text/visible";

const MOST_DELEGATIONS = 30;

export interface Choice {
  label: ReactNode;
  hint?: ReactNode;
  run: () => void;
}

interface Props {
  title: string;
  placeholder: string;
  /** Listed before the delegations. */
  choices?: (text: string) => Choice[];
  onDelegation: (row: Row) => void;
  onClose: () => void;
}

/** Type to narrow a list of delegations, and choose one with the arrow keys. */
export function Picker({ title, placeholder, choices, onDelegation, onClose }: Props) {
  const id = useId();
  const [text, setText] = useState("");
  const [moved, setMoved] = useState(0);
  const found = useQuery(text, () => app.list({ ...EVERYTHING, text, limit: MOST_DELEGATIONS }), {
    keep: true,
    live: false,
  });
  const delegations = (found.data?.rows ?? []).map((row): Choice => {
    const label = (
      <>
        <b>{oneLine(row.agent_type)}</b> {oneLine(row.description ?? row.task)}
      </>
    );
    return { label, hint: moment(row.spawned_at), run: () => onDelegation(row) };
  });
  const all = [...(choices?.(text) ?? []), ...delegations];
  const active = Math.min(moved, all.length - 1);
  const choose = (choice: Choice | undefined) => {
    if (!choice) return;
    // The page is inert until the dialog has gone, and the choice may need to focus something.
    flushSync(onClose);
    choice.run();
  };
  return (
    <Dialog title={title} className="picker" onClose={onClose}>
      <input
        data-autofocus
        role="combobox"
        aria-label={title}
        aria-expanded="true"
        aria-controls={id}
        aria-activedescendant={all.length ? `${id}-${active}` : undefined}
        placeholder={placeholder}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setMoved(0);
        }}
        onKeyDown={(event) => {
          const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
          if (step === undefined) return;
          event.preventDefault();
          if (step === 0) return choose(all[active]);
          const next = (active + step + all.length) % all.length || 0;
          setMoved(next);
          document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
        }}
      />
      {all.length === 0 && <p className="nothing">{found.failure?.message ?? "Nothing matches."}</p>}
      <div id={id} role="listbox" aria-label="Choices" hidden={all.length === 0}>
        {all.map((choice, index) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the input holds the focus and the keys
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === active}
            onClick={() => choose(choice)}
          >
            <span className="cut grow">{choice.label}</span>
            <span className="muted">{choice.hint}</span>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
