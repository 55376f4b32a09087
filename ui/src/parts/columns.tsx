/** The columns that lists of delegations share. */

import type { Row } from "../generated";
import type { Route } from "../state/route";
import { compact, percent } from "./format";
import type { Column } from "./Table";
import { FindingTags } from "./Tags";
import { TokenBar } from "./TokenBar";

export const toDelegation = ({ id }: Row): Route => ({ view: "delegation", id });

/** With `most`, bars are drawn to one scale, on which that many tokens fill the cell. */
export function inputColumn(most?: number): Column<Row> {
  return {
    name: "Input tokens",
    width: "minmax(100px, 0.9fr)",
    cell: ({ input_tokens, classes }) => (
      <>
        <span className="size">{compact(input_tokens)}</span>
        <span className="grow">{classes && <TokenBar classes={classes} share={most ? input_tokens / most : 1} />}</span>
      </>
    ),
  };
}

export const INHERITED: Column<Row> = {
  name: "Inherited",
  width: "70px",
  numeric: true,
  cell: ({ classes }) => (
    <span className={classes?.inherited ? undefined : "muted"}>
      {classes ? percent(classes.inherited_fraction) : "–"}
    </span>
  ),
};

export const FINDINGS: Column<Row> = {
  name: "Findings",
  width: "minmax(150px, 1.25fr)",
  cell: ({ findings }) => <FindingTags findings={findings} />,
};
