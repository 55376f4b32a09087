import { expect, test } from "vitest";
import { figureText, shareText } from "./figures";
import { compact } from "./format";

test("only an exact figure is a plain number", () => {
  const texts = (["exact", "estimate", "at_least", "at_most"] as const).map((known) =>
    figureText({ known, value: 15_479 }, compact),
  );
  expect([...texts, figureText({ known: "unknown" })]).toEqual(["15.5k", "≈15.5k", "≥15.5k", "≤15.5k", "?"]);
});

test("a tiny lower bound is not shown as an upper one", () => {
  expect(shareText({ known: "at_least", value: 0.002 })).toBe("≥0.20%");
});
