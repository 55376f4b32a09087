import type { Row } from "../generated";

export interface Branch {
  row: Row;
  /** From 1. */
  level: number;
}

/** Each delegation followed by those that its child spawned. None is lost to a missing parent or a cycle. */
export function asTree(rows: Row[]): Branch[] {
  const children = new Map<string | null, Row[]>();
  for (const row of rows) {
    if (!children.has(row.parent)) children.set(row.parent, []);
    children.get(row.parent)?.push(row);
  }
  const branches = new Map<string, Branch>();
  const add = (row: Row, level: number) => {
    if (branches.has(row.id)) return;
    branches.set(row.id, { row, level });
    for (const child of children.get(row.id) ?? []) add(child, level + 1);
  };
  const ids = new Set<string | null>(rows.map((row) => row.id));
  for (const row of [...rows.filter((row) => !ids.has(row.parent)), ...rows]) add(row, 1);
  return [...branches.values()];
}
