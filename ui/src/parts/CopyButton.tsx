import { useState } from "react";
import { IconButton } from "./Icon";

const OUTCOME_MILLISECONDS = 1500;
const OUTCOMES = { copied: ["check", "Copied"], failed: ["error", "Could not copy"] } as const;

export function CopyButton({ label, text, tabIndex }: { label: string; text: () => string; tabIndex?: number }) {
  const [copied, setCopied] = useState<boolean>();
  const copy = async () => {
    // A report that is served over plain HTTP has no clipboard.
    const written = navigator.clipboard?.writeText(text()) ?? Promise.reject();
    setCopied(
      await written.then(
        () => true,
        () => false,
      ),
    );
    setTimeout(() => setCopied(undefined), OUTCOME_MILLISECONDS);
  };
  const [icon, name] = copied === undefined ? (["copy", label] as const) : OUTCOMES[copied ? "copied" : "failed"];
  return <IconButton icon={icon} label={name} tabIndex={tabIndex} onClick={copy} />;
}
