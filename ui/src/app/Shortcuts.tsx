import { Dialog } from "../parts/Dialog";
import { activeCommands, keyLabel } from "../state/commands";

const IN_LISTS = [
  { title: "Move in a table", keys: "↑ ↓ j k" },
  { title: "Open the row", keys: "Enter" },
  { title: "Next or previous match", keys: "Enter Shift+Enter" },
  { title: "Close a dialog, or find", keys: "Esc" },
];

export function Shortcuts({ onClose }: { onClose: () => void }) {
  const commands = activeCommands().filter((command) => command.keys);
  const groups = {
    Everywhere: commands.filter((command) => command.global),
    "In this view": [...commands.filter((command) => !command.global), ...IN_LISTS],
  };
  return (
    <Dialog title="Keyboard shortcuts" className="shortcuts" onClose={onClose}>
      {Object.entries(groups).map(([name, commands]) => (
        <table key={name} className="figures">
          <caption>{name}</caption>
          <tbody>
            {commands.map(({ title, keys }) => (
              <tr key={title}>
                <th scope="row">{title}</th>
                <td>
                  {keys?.split(" ").map((key) => (
                    <kbd key={key}>{keyLabel(key)}</kbd>
                  ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </Dialog>
  );
}
