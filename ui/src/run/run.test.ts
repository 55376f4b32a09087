import { expect, test } from "vitest";
import type { Row } from "../generated";
import { timeAxis } from "./axis";
import { asTree } from "./tree";

function tree(parents: Record<string, string | null>): string[] {
  const rows = Object.entries(parents).map(([id, parent]) => ({ id, parent }) as Row);
  return asTree(rows).map(({ row, level }) => `${row.id}${level}`);
}

test("a nested child follows its parent, not the next spawn", () => {
  expect(tree({ a: null, b: null, c: "a", d: "c" })).toEqual(["a1", "c2", "d3", "b1"]);
});

test("a missing parent or a cycle hides no delegation", () => {
  expect(tree({ a: "gone", b: "c", c: "b" })).toEqual(["a1", "b1", "c2"]);
});

test("overlapping children are drawn to scale", () => {
  const { place, skips } = timeAxis([
    { start: 100, end: 160 },
    { start: 120, end: 200 },
  ]);
  expect([100, 120, 160, 200].map(place)).toEqual([0, 0.2, 0.6, 1]);
  expect(skips).toEqual([]);
});

test("a night between two children is skipped, and they keep their proportions", () => {
  const night = 36_000_000;
  const { place, skips } = timeAxis([
    { start: 0, end: 1000 },
    { start: 1000 + night, end: 3000 + night },
  ]);
  expect(place(1000)).toBeGreaterThan(0.3);
  expect(1 - place(1000 + night)).toBeCloseTo(2 * place(1000));
  expect(skips).toEqual([{ start: place(1000), end: place(1000 + night) }]);
});
