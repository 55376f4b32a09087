import { expect, test } from "vitest";
import { baseName, duration, percent } from "./format";

test("a share is never rounded to none or all", () => {
  expect([0, 0.001, 0.88, 0.999, 1].map(percent)).toEqual(["0%", "<1%", "88%", ">99%", "100%"]);
});

test("a duration carries its rounding into the next unit", () => {
  expect([40, 1500, 59_900, 61_000, 3_599_900].map(duration)).toEqual(["40 ms", "1.5 s", "1 min", "1 min 1 s", "1 h"]);
});

test("a path of any platform has a last name", () => {
  expect(["/a/b/", "C:\\a\\b.md", "/"].map(baseName)).toEqual(["b", "b.md", "/"]);
});
