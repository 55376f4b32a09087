import { expect, test } from "vitest";
import { editsText, spell } from "./commands";
import { formatRoute, parseRoute, type Route } from "./route";

test("a route survives the fragment, whatever was typed", () => {
  const route: Route = { view: "library", source: "1", text: "50% & ?#/ + é", project: "C:\\work\\a b" };
  expect(parseRoute(formatRoute(route))).toEqual(route);
});

test("a fragment that names no view is home", () => {
  expect(parseRoute("")).toEqual({ view: "home" });
  expect(parseRoute("#/%zz?nothing=1")).toEqual({ view: "home" });
});

test("keystrokes are spelled alike on every keyboard", () => {
  const none = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
  expect(spell({ ...none, key: "k", metaKey: true })).toBe("Mod+K");
  expect(spell({ ...none, key: "O", ctrlKey: true, shiftKey: true })).toBe("Mod+Shift+O");
  expect(spell({ ...none, key: "?", shiftKey: true })).toBe("?");
  expect(spell({ ...none, key: "ArrowLeft", altKey: true })).toBe("Alt+←");
  expect(spell({ ...none, key: "[", ctrlKey: true, altKey: true })).toBe("[");
});

test("on a Mac, Option with an arrow stays in the text field", () => {
  expect([editsText("Alt+←", true), editsText("Alt+←", false), editsText("Mod+K", true)]).toEqual([true, false, false]);
});
