/** One declaration gives a command its key, its entry in the palette and its line on the shortcut sheet. */

import { useEffect, useRef } from "react";

export interface Command {
  title: string;
  /** Such as `c`, `Mod+K` or `Alt+←`. `Mod` is Ctrl, or ⌘ on a Mac. */
  keys?: string;
  /** It works in every view. */
  global?: boolean;
  run: () => void;
}

type Keystroke = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const ARROWS: Record<string, string> = { ArrowLeft: "←", ArrowRight: "→" };
const mounted = new Set<{ current: Command[] }>();

export function activeCommands(): Command[] {
  return [...mounted].flatMap((commands) => commands.current);
}

/** The keystroke as `Command.keys` spells it. */
export function spell({ key, ctrlKey, metaKey, altKey, shiftKey }: Keystroke): string {
  // Many layouts type brackets with AltGr or Option, which is then no modifier.
  if (altKey && /^[^a-z0-9]$/i.test(key)) return key;
  const modifiers = [(ctrlKey || metaKey) && "Mod", altKey && "Alt"].filter(Boolean);
  if (modifiers.length === 0) return key;
  return [...modifiers, ...(shiftKey ? ["Shift"] : []), ARROWS[key] ?? key.toUpperCase()].join("+");
}

export function keyLabel(keys: string): string {
  return isMac() ? keys.replace("Mod", "⌘").replace("Alt", "⌥") : keys.replace("Mod", "Ctrl");
}

function isMac(): boolean {
  return navigator.userAgent.includes("Mac");
}

/** Whether a keystroke in a text field belongs to the field. On a Mac, Option with an arrow moves by a word. */
export function editsText(keys: string, onMac: boolean): boolean {
  return !keys.startsWith("Mod+") && (onMac || !keys.startsWith("Alt+"));
}

function dispatch(event: KeyboardEvent) {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const keys = spell(event);
  // A closed menu keeps the focus after a choice, and would take a command's letter as another choice.
  const typing = event.target instanceof Element && event.target.matches("input, textarea");
  if (typing && editsText(keys, isMac())) return;
  const command = activeCommands().find((command) => command.keys === keys);
  if (!command) return;
  event.preventDefault();
  command.run();
}

/** Offers the commands for as long as the component is shown. */
export function useCommands(commands: (Command | false | null | undefined)[]) {
  const latest = useRef<Command[]>([]);
  latest.current = commands.filter((command) => !!command);
  useEffect(() => {
    mounted.add(latest);
    // The browser keeps one copy of a listener, however often it is added.
    addEventListener("keydown", dispatch);
    return () => void mounted.delete(latest);
  }, []);
}
