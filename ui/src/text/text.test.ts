import { expect, test } from "vitest";
import { blocksOf, findAll, stretchesOf } from "./layout";
import { textAt, toBytes } from "./offsets";
import { formatSpot, parseSpot } from "./section";
import { oneLine, visible } from "./visible";

test("spans of bytes and of UTF-16 units name the same words", () => {
  const text = "é 日本 🦀 Read";
  expect(textAt(text, { start: 15, end: 19 })).toBe("Read");
  expect(textAt(text, { start: 10, end: 14 })).toBe("🦀");
  expect(toBytes(text, { start: text.indexOf("🦀"), end: text.length })).toEqual({ start: 10, end: 19 });
});

test("hidden characters are shown, and offsets hold", () => {
  expect(visible("\u001b[31mred\0")).toBe("␛[31mred␀");
  expect(visible("a\u202eb\u{e0041}c")).toBe("a\ufffdb\ufffd\ufffdc");
  expect(visible("over\rwritten")).toBe("over␍written");
});

test("tabs, Windows line ends and joined emoji are left alone", () => {
  const text = "a\tb\r\nc 👩\u200d💻";
  expect(visible(text)).toBe(text);
});

test("a line that is cut says so, and splits no character", () => {
  expect(oneLine(" two\n  words ", 9)).toBe("two words");
  expect(oneLine("two more words", 8)).toBe("two more…");
  expect(oneLine("a🦀", 2)).toBe("a…");
});

test.each([
  ["short lines", "line\n".repeat(1000)],
  ["blank lines", "\n".repeat(100)],
  ["one line of words", "word ".repeat(5000)],
  ["one word of astral characters", `x${"🦀".repeat(5000)}`],
])("blocks of %s are small, cover the text and split no character", (_, text) => {
  const pieces = blocksOf(text).map(({ start, end }) => text.slice(start, end));
  expect(pieces.join("")).toBe(text);
  expect(pieces.filter((piece) => piece.length > 1500 || piece.split("\n").length > 13)).toEqual([]);
  expect(pieces.filter((piece) => /\p{Surrogate}/u.test(piece))).toEqual([]);
});

test("overlapping marks cut a block into stretches", () => {
  const sentence = { start: 0, end: 14 };
  const word = { start: 12, end: 16 };
  expect(stretchesOf({ start: 10, end: 20 }, [sentence, word, { start: 20, end: 30 }])).toEqual([
    { start: 10, end: 12, marks: [sentence] },
    { start: 12, end: 14, marks: [sentence, word] },
    { start: 14, end: 16, marks: [word] },
    { start: 16, end: 20, marks: [] },
  ]);
});

test("find ignores case and line breaks, and has no syntax", () => {
  expect(findAll(["nothing", "Use\n  Bash(git:*)"], "use bash(git:*")).toEqual([{ text: 1, start: 0, end: 16 }]);
  expect(findAll(["abc"], ".")).toEqual([]);
});

test("a spot survives a link", () => {
  const spot = { section: "input:3", span: { start: 0, end: 40 } };
  expect(parseSpot(formatSpot(spot))).toEqual(spot);
  expect(parseSpot("<img>")).toBeUndefined();
});
