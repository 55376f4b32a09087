// Sending from the export dialog, and what it remembers.

import { Key } from "selenium-webdriver";
import { expect } from "vitest";
import { EXAMPLES_HOME } from "../../fixtures/stories/examples.ts";
import { serve } from "../servers.ts";
import { test } from "./fixture.ts";
import { ROW, type Screen } from "./screen.ts";

async function openDialog(screen: Screen) {
  await screen.click(ROW, "from the log alone");
  await screen.click("button", "Export");
  await screen.find(".export-preview[aria-busy=false]");
}

test("a word that was hidden is still hidden after a restart", async ({ desktop }) => {
  let screen = await desktop.launch([EXAMPLES_HOME]);
  await openDialog(screen);
  await (await screen.find("#hide-words")).sendKeys("shipper", Key.ENTER);
  await screen.find("dialog output", "1 chosen word");

  screen = await desktop.launch([EXAMPLES_HOME]);
  await openDialog(screen);
  await screen.find("dialog .tag", "shipper");
  await screen.find("dialog output", "1 chosen word");
});

test("the whole run has a title of its own", async ({ desktop }) => {
  const screen = await desktop.launch([EXAMPLES_HOME]);
  await openDialog(screen);
  await screen.click("dialog .check", "The whole run");
  await screen.fill("Title", "Five stages");
  await screen.find(".export-preview[aria-busy=false]");
  await screen.click("dialog .check", "The whole run");
  expect(await (await screen.find("dialog .field input")).getAttribute("value")).toBe("");
  await screen.type(Key.ESCAPE);
  await screen.gone("dialog");
  await screen.type("r");
  await screen.find(".sidebar", "Five stages");
});

test("a double click sends one trace, and its failure is shown though an option has changed since", async ({
  desktop,
}) => {
  let refuse = () => {};
  const receiver = await serve(() => new Promise((answer) => (refuse = () => answer({ status: 401 }))));
  const screen = await desktop.launch([EXAMPLES_HOME]);
  await openDialog(screen);
  await screen.click("dialog option[value=otlp]");
  await screen.fill("OTLP/HTTP endpoint", receiver.address);
  await screen.browser
    .actions()
    .doubleClick(await screen.find("dialog button:enabled", "Send"))
    .perform();
  await screen.until("the trace", async () => receiver.requests.length > 0);
  await screen.click("dialog .check", "Withheld turns");
  refuse();
  await screen.find("dialog output .error", "401 Unauthorized");
  expect(receiver.requests).toHaveLength(1);
});

test("a note goes on the selected words of a reply or a step, and is not lost to one key", async ({ desktop }) => {
  const screen = await desktop.launch([EXAMPLES_HOME]);
  await screen.click(ROW, "Audit the nightly scripts");
  await screen.click(".sidebar a.quote");
  await screen.click(".tabs a", "Did");
  await screen.click(ROW, "scripts/*.py");
  for (const [words, tab] of [
    ["late_fees.py", "Returned"],
    ["prune_backups", "Told"],
  ] as const) {
    await screen.select("main", words);
    await screen.type("m");
    await screen.find("dialog .quote", words);
    await screen.type(`See this.${Key.ESCAPE}`);
    await screen.click("dialog button", "Keep it");
    await screen.click("dialog button", "Save note");
    await screen.find("mark.noted", words);
    await screen.click(".tabs a", tab);
  }
  await screen.click(".remark-on button", "Edit");
  await screen.click("dialog button", "Delete");
  await screen.click("dialog button", "Delete it");
  await screen.until(
    "one note",
    async () => (await screen.texts(".remark-on .quote-source")).join().trim() === "Reply",
  );
});
