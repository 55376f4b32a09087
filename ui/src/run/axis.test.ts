import { expect, test } from "vitest";
import { timeAxis } from "./axis";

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
