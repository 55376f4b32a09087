import { toDelegation } from "../parts/columns";
import { activeCommands, keyLabel } from "../state/commands";
import { navigate } from "../state/route";
import { type Choice, Picker } from "./Picker";

function commandsMatching(text: string): Choice[] {
  const words = text.toLowerCase().split(/\s+/);
  return activeCommands()
    .filter(({ title, keys }) => keys !== "Mod+K" && words.every((word) => title.toLowerCase().includes(word)))
    .sort((a, b) => Number(!!a.global) - Number(!!b.global))
    .map(({ title, keys, run }) => ({ label: title, hint: keys && <kbd>{keyLabel(keys)}</kbd>, run }));
}

export function Palette({ onClose }: { onClose: () => void }) {
  return (
    <Picker
      title="Command palette"
      placeholder="A command, or words from a task or reply"
      choices={commandsMatching}
      onDelegation={(row) => navigate(toDelegation(row))}
      onClose={onClose}
    />
  );
}
