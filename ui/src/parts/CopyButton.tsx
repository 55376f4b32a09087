import { useState } from "react";
import { IconButton } from "./Icon";

const OUTCOME_MILLISECONDS = 1500;

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [copied, setCopied] = useState<boolean>();
  const copy = async () => {
    setCopied(
      await navigator.clipboard.writeText(text()).then(
        () => true,
        () => false,
      ),
    );
    setTimeout(() => setCopied(undefined), OUTCOME_MILLISECONDS);
  };
  if (copied === undefined) return <IconButton icon="copy" label={label} onClick={copy} />;
  return <IconButton icon={copied ? "check" : "error"} label={copied ? "Copied" : "Could not copy"} onClick={copy} />;
}
