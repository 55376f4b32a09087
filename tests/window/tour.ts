// A walk from the library through every view, by way of one delegation.

import { labelled, ROW, type Screen } from "./screen.ts";

export interface Stop {
  view: string;
  /** What is clicked to get there from the stop before: a selector, and text that the element shows. */
  click: [selector: string, text?: string];
  /** Matches once the view has its data. */
  drawn: string;
}

const PLACE = `${labelled("Views")} a`;
const TAB = `${labelled("Views of the delegation")} a`;
export const TOLD = `${labelled("The child was told")} [data-index]`;
export const STEPS = labelled("The child did");
export const PARENT = labelled("Parent's conversation");

/** `row` is text of the library row to open. Its agent must have run before, or Compare has nothing to show. */
export function tour(row: string): Stop[] {
  return [
    { view: "Told", click: [ROW, row], drawn: TOLD },
    { view: "Boundary", click: [TAB, "Boundary"], drawn: `${PARENT} [data-index]` },
    { view: "Did", click: [TAB, "Did"], drawn: `${STEPS} ${ROW}, .did .nothing` },
    { view: "Returned", click: [TAB, "Returned"], drawn: `${labelled("Returned")} [data-index]` },
    { view: "Compare", click: ["a.button", "Compare"], drawn: `${labelled("Second")} [data-index]` },
    { view: "Told again", click: [".stack + .stack .compared a"], drawn: TOLD },
    { view: "Run", click: [`${labelled("Its run")} a`], drawn: `${labelled("Delegations of the run")} ${ROW}` },
    { view: "Agents", click: [PLACE, "Agents"], drawn: ".chart" },
    { view: "Check", click: [PLACE, "Check"], drawn: "main .state .primary" },
    { view: "Rules", click: [PLACE, "Rules"], drawn: "main article" },
    { view: "Library", click: [PLACE, "Library"], drawn: `${labelled("Delegations")} ${ROW}` },
  ];
}

export async function visit(screen: Screen, { click, drawn }: Stop): Promise<void> {
  await screen.click(...click);
  await screen.find(drawn);
}
