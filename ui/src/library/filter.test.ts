import { expect, test } from "vitest";
import { rangeFault } from "./filter";

test.for(["2026-13-01", "2026-02-30", "1 May"])("%s is named as no date", (day) => {
  expect(rangeFault("", day)).toContain(`“${day}” is not a date`);
});

test("a range may be open or one day long, and may not run backwards", () => {
  expect([rangeFault("2024-02-29", ""), rangeFault("2026-03-01", "2026-03-01")]).toEqual([undefined, undefined]);
  expect(rangeFault("2026-03-02", "2026-03-01")).toContain("From is after To");
});
