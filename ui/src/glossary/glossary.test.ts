import { expect, test } from "vitest";
import { TERMS } from "./terms";

test("docs/glossary.md is current (`vitest run --root ui --update` writes it)", async () => {
  const rows = Object.entries(TERMS).map(([name, meaning]) => `| ${name} | ${meaning} |\n`);
  const source = "<!-- Generated from ui/src/glossary/terms.ts. Do not edit. -->";
  const page = `# Glossary\n\n${source}\n\n| word | meaning |\n|---|---|\n${rows.join("")}`;
  await expect(page).toMatchFileSnapshot("../../../docs/glossary.md");
});
