import type { Filter } from "../generated";
import { FILTERS, type Route } from "../state/route";

export const EVERYTHING: Filter = {
  text: null,
  project: null,
  agent: null,
  rule: null,
  tool: null,
  model: null,
  harness: null,
  run: null,
  severity: null,
  since: null,
  until: null,
  offset: 0,
  limit: null,
};

/** The local midnight that starts a `YYYY-MM-DD` day, or one some days later. */
export function midnight(day: string | undefined, daysLater = 0): string | null {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return /^\d{4}-\d\d-\d\d$/.test(day ?? "") ? date.toJSON() : null;
}

/** The route's dates are days, and both are included. */
export function filterOf(route: Route): Filter {
  const chosen = Object.fromEntries(FILTERS.map((field) => [field, route[field] ?? null]));
  return { ...EVERYTHING, ...chosen, since: midnight(route.since), until: midnight(route.until, 1) };
}

export const isFiltered = (route: Route) => FILTERS.some((field) => route[field]);
