import type { Filter } from "../generated";
import { FILTERS, type Route } from "../state/route";

export const EVERYTHING: Filter = {
  text: null,
  project: null,
  agent: null,
  rule: null,
  tool: null,
  file: null,
  changed: null,
  model: null,
  harness: null,
  run: null,
  severity: null,
  since: null,
  until: null,
  offset: 0,
  limit: null,
};

/** The local date as YYYY-MM-DD, which is how Swedish writes it. */
export const dayOf = (date: Date) => date.toLocaleDateString("sv");

/** The local midnight that starts a `YYYY-MM-DD` day, or one some days later. Null if there is no such day. */
export function midnight(day: string | undefined, daysLater = 0): string | null {
  const date = new Date(`${day}T00:00`);
  // Some engines read 30 February as 2 March.
  if (!/^\d{4}-\d\d-\d\d$/.test(day ?? "") || dayOf(date) !== day) return null;
  date.setDate(date.getDate() + daysLater);
  return date.toJSON();
}

/** What is wrong with a range of days, of which either end may be empty. */
export function rangeFault(since: string, until: string): string | undefined {
  const bad = [since, until].find((day) => day && !midnight(day));
  if (bad) return `“${bad}” is not a date. Write one as ${dayOf(new Date())}.`;
  return since && until && since > until ? "From is after To, so no day lies between them." : undefined;
}

const edge = (date: string | undefined, daysLater: number) => (date?.endsWith("Z") ? date : midnight(date, daysLater));

/** A route's date is a local day, with both ends included, or the exact instant at which a chart's bar starts or ends. */
export function filterOf(route: Route): Filter {
  const chosen = Object.fromEntries(FILTERS.map((field) => [field, route[field] ?? null]));
  return { ...EVERYTHING, ...chosen, since: edge(route.since, 0), until: edge(route.until, 1) };
}

export const isFiltered = (route: Route) => FILTERS.some((field) => route[field]);
