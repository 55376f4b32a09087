import { Key } from "selenium-webdriver";
import { expect } from "vitest";
import { test } from "./fixture.ts";
import { labelled, ROW } from "./screen.ts";

const SELECTED_ROW = "[role=row][aria-selected=true]";
const CURRENT_TAB = `${labelled("Views of the delegation")} [aria-current]`;

test("search finds a word deep in a report, and takes punctuation as text", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.click("input[type=search]");
  await screen.type("groupby");
  await screen.find(".footer", "1 delegation");
  await screen.find(`${ROW} .found`, "groupby");
  expect(await screen.texts(ROW)).toEqual([expect.stringContaining("scripts-auditor")]);

  await screen.type(' "(* OR zebra');
  await screen.find("main", "No delegation matches");
  await screen.click("a", "Clear");
  await screen.find(".footer", "9 delegations");
});

test("the keyboard alone reaches a delegation, its tabs, its text and its comparison", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.find(SELECTED_ROW, "scripts-auditor");
  await screen.find(`${labelled("Delegations")}:focus`);
  await screen.type(Key.ARROW_DOWN.repeat(3));
  await screen.find(SELECTED_ROW, "Rebuild the timeline");
  await screen.type(Key.ENTER);
  await screen.find("h1", "timeline-builder");

  for (const [key, tab] of Object.entries({ 2: "Boundary", 3: "Did", 4: "Returned" })) {
    await screen.type(key);
    await screen.find(CURRENT_TAB, tab);
  }
  await screen.chord("CONTROL", "f");
  await screen.find("input:focus");
  await screen.type("crashed");
  await screen.read(".current", "crashed");
  await screen.type(Key.ESCAPE);
  await screen.gone(".find");

  await screen.type("c");
  await screen.find("h1", "Compare");
  await screen.find("main", "Build the timeline");
});

test("the shortcut sheet and the command palette open, work and close by key", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.find(ROW);
  await screen.type("?");
  await screen.find("dialog", "Search the library");
  await screen.type(Key.ESCAPE);
  await screen.gone("dialog");

  await screen.chord("CONTROL", "k");
  await screen.find("dialog input:focus");
  await screen.type("groupby");
  await screen.find("dialog [aria-selected=true]", "scripts-auditor");
  await screen.type(Key.ENTER);
  await screen.find("h1", "scripts-auditor");
});

test("back and forward retrace the views, down to the selected row", async ({ desktop }) => {
  const screen = await desktop.launch();
  await screen.click(ROW, "policy-reviewer");
  await screen.click("nav a", "Boundary");
  await screen.find(CURRENT_TAB, "Boundary");

  await screen.chord("ALT", Key.ARROW_LEFT);
  await screen.find(CURRENT_TAB, "Told");
  await screen.click(labelled("Back"));
  await screen.find(SELECTED_ROW, "policy-reviewer");

  await screen.click(labelled("Forward"));
  await screen.find("h1", "policy-reviewer");
  await screen.chord("ALT", Key.ARROW_RIGHT);
  await screen.find(CURRENT_TAB, "Boundary");
});
