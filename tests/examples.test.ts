import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { EXAMPLES_HOME, exampleFiles } from "../fixtures/stories/examples.ts";

test("the example logs are what the stories write (else run `npm run examples`)", () => {
  const committed = readdirSync(EXAMPLES_HOME, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [relative(EXAMPLES_HOME, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]);
  expect(Object.fromEntries(committed)).toEqual(Object.fromEntries(exampleFiles()));
});
