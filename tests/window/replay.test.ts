// The replay dialog, against a scripted model.

import { expect } from "vitest";
import { EXAMPLES_HOME } from "../../fixtures/stories/examples.ts";
import { auditor, DIRECTION } from "../model.ts";
import { serve } from "../servers.ts";
import { test } from "./fixture.ts";
import { labelled, ROW } from "./screen.ts";

test("a replay is proposed, followed and cancelled, and its samples open in Compare", async ({ desktop }) => {
  // The third sample never gets its answer.
  const model = await serve((request, count) => (count > 4 ? new Promise(() => {}) : auditor(request)));
  const screen = await desktop.launch([EXAMPLES_HOME]);
  await screen.click(ROW, "Audit the nightly scripts");
  await screen.click(`${labelled("Replay")} button`);
  await screen.fill("Endpoint", model.address);
  await screen.fill("A passage to leave out", DIRECTION);
  await screen.fill("Samples of each", "2");
  await screen.click(".replay-part .check", "Instructions");
  await screen.find(labelled("What will be sent"), "It goes without an instruction file");
  expect(model.requests).toEqual([]);

  await screen.click("dialog button:enabled", "Send 4 samples");
  await screen.find(labelled("Samples"), "Sample 3 of 4");
  await screen.click("dialog button", "Cancel the replay");
  await screen.find(labelled("Samples"), "2 of 4 samples were taken");
  expect((await screen.texts(".replay-samples tr")).join()).toMatch(/format followed\s+0 of 1\s+1 of 1/);
  expect(model.requests.slice(0, 4).map(({ body }) => body.includes("Money is a Decimal"))).toEqual([
    true,
    true,
    false,
    false,
  ]);

  await screen.click(".replay-sample:last-child button");
  await screen.gone("dialog");
  await screen.find("main", "scripts-auditor (replay)");
});
