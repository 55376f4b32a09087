import { type ReactNode, useState } from "react";
import { app, LIBRARY, sourceOf } from "../backend/tauri";
import type { Failure, Forget } from "../generated";
import { Dialog } from "../parts/Dialog";
import { IconButton } from "../parts/Icon";
import { Refusal } from "../parts/States";
import { useCommands } from "../state/commands";
import { asFailure } from "../state/query";
import { navigate, useRoute } from "../state/route";

interface Props {
  what: Forget;
  /** To follow "Forget", such as "this run". */
  name: string;
  children: ReactNode;
}

function ForgetDialog({ what, name, children, onClose }: Props & { onClose: () => void }) {
  const [outcome, setOutcome] = useState<"busy" | Failure>();
  const forget = async () => {
    setOutcome("busy");
    try {
      await app.forget(what);
      onClose();
      navigate({ view: "library" }, { replace: true });
    } catch (error) {
      setOutcome(asFailure(error));
    }
  };
  return (
    <Dialog title={`Forget ${name}?`} onClose={onClose}>
      <p className="message">{children}</p>
      <p>
        Its text and notes leave the library for good, and indexing will not bring them back. The harness's own logs are
        not touched.
      </p>
      {typeof outcome === "object" && <Refusal failure={outcome} />}
      <div className="buttons">
        <button type="button" className="button" data-autofocus onClick={onClose}>
          Keep
        </button>
        <button type="button" className="button danger" disabled={outcome === "busy"} onClick={forget}>
          {outcome === "busy" ? "Forgetting…" : "Forget for good"}
        </button>
      </div>
    </Dialog>
  );
}

/** Only the library keeps anything, so other sources have nothing to forget. */
export function ForgetButton(props: Props) {
  const kept = sourceOf(useRoute()) === LIBRARY;
  const [open, setOpen] = useState(false);
  const title = `Forget ${props.name}…`;
  useCommands([kept && { title, run: () => setOpen(true) }]);
  return (
    kept && (
      <>
        <IconButton icon="trash" label={title} onClick={() => setOpen(true)} />
        {open && <ForgetDialog {...props} onClose={() => setOpen(false)} />}
      </>
    )
  );
}
