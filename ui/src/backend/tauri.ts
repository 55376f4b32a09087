/** The app's side of `told_service::window`. */

import { Channel, invoke } from "@tauri-apps/api/core";
import type * as Rust from "../generated";
import { parseRoute } from "../state/route";
import type { Backend } from "./backend";

export const LIBRARY = 0;

/** Asks about the source that is on screen. */
export function ask<Answer>(request: Rust.Request): Promise<Answer> {
  return invoke("ask", { source: Number(parseRoute(location.hash).source ?? LIBRARY), request });
}

export const backend: Backend = {
  run: (id) => ask({ ask: "run", id }),
  runOutline: (id) => ask({ ask: "run_outline", id }),
  delegation: (id) => ask({ ask: "delegation", id }),
  turns: (id) => ask({ ask: "turns", id }),
  rules: () => ask({ ask: "rules" }),
  tokens: (text) => ask({ ask: "tokens", text }),
};

/** What only the app can do. */
export const app = {
  list: (filter: Rust.Filter) => ask<Rust.Page>({ ask: "list", filter }),
  excerpt: (id: string, text: string) => ask<Rust.Excerpt | null>({ ask: "excerpt", id, text }),
  runs: (filter: Rust.Filter) => ask<Rust.RunSummary[]>({ ask: "runs", filter }),
  facets: () => ask<Rust.Facets>({ ask: "facets" }),
  stats: (filter: Rust.Filter) => ask<Rust.Stats>({ ask: "stats", filter }),
  compare: (id: string, other: string | null) => ask<Rust.Comparison | null>({ ask: "compare", id, other }),
  check: (project: Rust.Project) => ask<Rust.CheckPage>({ ask: "check", project }),
  forget: (what: Rust.Forget) => ask<number>({ ask: "forget", what }),
  openExamples: () => ask<null>({ ask: "open_examples" }),
  chooseLogs: (folder: boolean) => invoke<null>("choose_logs", { folder }),
  chooseProject: () => invoke<number | null>("choose_project"),
  listen: (listener: (state: Rust.WindowState) => void) => invoke<null>("listen", { channel: new Channel(listener) }),
};
