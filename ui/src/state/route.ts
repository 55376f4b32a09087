/** The whole view is one value in the URL fragment, which gives back, forward and links, in a report too. */

import { useMemo, useSyncExternalStore } from "react";

const VIEWS = ["home", "library", "run", "delegation", "compare", "agents", "check", "rules"] as const;
export const FILTERS = ["text", "project", "agent", "rule", "tool", "model", "harness", "since", "until"] as const;
const FIELDS = ["source", "id", "other", "tab", "at", "run", ...FILTERS] as const;

export type Route = { view: (typeof VIEWS)[number] } & { [Field in (typeof FIELDS)[number]]?: string };

export function parseRoute(fragment: string): Route {
  const [, name, query] = /^#?\/?([^?]*)\??(.*)$/.exec(fragment) ?? [];
  const parameters = new URLSearchParams(query);
  const route: Route = { view: VIEWS.find((view) => view === name) ?? "home" };
  for (const field of FIELDS) {
    const value = parameters.get(field);
    if (value) route[field] = value;
  }
  return route;
}

export function formatRoute(route: Route): string {
  const query = new URLSearchParams(FIELDS.flatMap((field) => (route[field] ? [[field, route[field]]] : [])));
  return `#/${route.view}?${query}`.replace(/\?$/, "");
}

/** A link to a view, in the current source unless it names another. */
export function href(route: Route): string {
  return formatRoute({ source: parseRoute(location.hash).source, ...route });
}

const MOVED = "hashchange";
/** Sent when a link to the current view is followed, so that the view can scroll back to its place. */
export const REVISITED = "revisit";

/** With `replace`, Back skips the current view: for typing and filtering. */
export function navigate(route: Route, { replace = false } = {}) {
  const target = href(route);
  if (target === location.hash) return void dispatchEvent(new Event(REVISITED));
  if (replace) location.replace(target);
  else location.hash = target;
  // The browser's own event comes a task later, which would cost a frame.
  dispatchEvent(new Event(MOVED));
}

function subscribe(notify: () => void) {
  addEventListener(MOVED, notify);
  return () => removeEventListener(MOVED, notify);
}

export function useRoute(): Route {
  const fragment = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parseRoute(fragment), [fragment]);
}
