import type { ReactNode } from "react";
import { ask } from "../backend/tauri";
import { useQuery } from "../state/query";
import { useReturns } from "../state/returns";
import { RecheckContext } from "./context";

/** Holds the delegation against today's files. A failure shows nothing, since the findings stand without it. */
export function Rechecked({ id, children }: { id: string; children: ReactNode }) {
  const { data } = useQuery(`${id} ${useReturns()}`, () => ask({ ask: "recheck", id }), { keep: true });
  return <RecheckContext value={data}>{children}</RecheckContext>;
}
