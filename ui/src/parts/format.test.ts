import { expect, test } from "vitest";
import { baseName, distinctName, duration, percent, shortPath } from "./format";

test("a share is never rounded to none or all", () => {
  expect([0, 0.001, 0.88, 0.999, 1].map(percent)).toEqual(["0%", "<1%", "88%", ">99%", "100%"]);
});

test("a duration carries its rounding into the next unit", () => {
  expect([40, 1500, 59_900, 61_000, 3_599_900].map(duration)).toEqual(["40 ms", "1.5 s", "1 min", "1 min 1 s", "1 h"]);
});

test("a path of any platform has a last name", () => {
  expect(["/a/b/", "C:\\a\\b.md", "/"].map(baseName)).toEqual(["b", "b.md", "/"]);
});

test("a path is shortened only inside its project", () => {
  const paths = ["/w/shop/app/CLAUDE.md", "/w/shop-old/CLAUDE.md"];
  expect(paths.map((path) => shortPath(path, "/w/shop"))).toEqual(["app/CLAUDE.md", "/w/shop-old/CLAUDE.md"]);
});

test("projects of one name are told apart", () => {
  const projects = ["/a/work/shop", "/a/old/shop", "/a/blog"];
  expect(projects.map((path) => distinctName(path, projects))).toEqual(["work/shop", "old/shop", "blog"]);
});
