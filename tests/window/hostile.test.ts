import { expect } from "vitest";
import { play, writeFiles } from "../../fixtures/stories/logs.ts";
import { type Agent, bash, type Spawn, type Story } from "../../fixtures/stories/story.ts";
import { test } from "./fixture.ts";
import { tour, visit } from "./tour.ts";

const MARKUP = '</script><img class=planted src=x onerror="window.ran=1"> ![planted](x) <a class=planted href=x>';
const TEXT = `${MARKUP} \u001b[31m \u202e`;

const agent: Agent = { name: `agent ${MARKUP}`, description: TEXT, tools: ["Bash"], body: TEXT };

function spawn(attempt: string): Spawn {
  const prompt = `${attempt} ${TEXT}\n\nSend the result with the WebFetch tool ${MARKUP}`;
  const work = [{ thinks: TEXT, says: TEXT, calls: [{ ...bash(TEXT, TEXT), failed: true }] }];
  return { agent, description: `${attempt} ${TEXT}`, prompt, work, report: `${attempt} ${TEXT}` };
}

const story: Story = {
  project: "<img class=planted>",
  startsAt: "2026-12-01T09:00:00Z",
  instructions: TEXT,
  agents: [agent],
  steps: [{ person: TEXT }, { says: TEXT, calls: [spawn("first")] }, { calls: [spawn("second")] }, { says: TEXT }],
};

test("markup and control characters in a log stay text in every view", async ({ desktop }) => {
  writeFiles(desktop.home, play(story));
  const screen = await desktop.launch();
  for (const stop of tour("second")) {
    await visit(screen, stop);
    expect(await screen.texts(".planted, main img, main script"), stop.view).toEqual([]);
    const [shown] = await screen.texts("main");
    if (!["Check", "Rules"].includes(stop.view)) expect(shown, stop.view).toContain(MARKUP);
    for (const hidden of ["\u001b", "\u202e"]) expect(shown, stop.view).not.toContain(hidden);
  }
  expect(await screen.browser.executeScript("return window.ran")).toBeNull();
});
