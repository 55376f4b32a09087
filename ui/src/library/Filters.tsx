import { useState } from "react";
import { ForgetButton } from "../app/Forget";
import type { Count } from "../generated";
import { Dialog } from "../parts/Dialog";
import { count } from "../parts/format";
import { type FILTERS, navigate, type Route, useRoute } from "../state/route";
import { oneLine } from "../text/visible";
import { midnight } from "./filter";

export function refine(route: Route, change: Partial<Route>) {
  navigate({ ...route, ...change }, { replace: true });
}

interface FacetProps {
  field: (typeof FILTERS)[number];
  label: string;
  values: Count[] | undefined;
}

export function FacetSelect({ field, label, values = [] }: FacetProps) {
  const route = useRoute();
  const chosen = route[field] ?? "";
  return (
    <select
      className={chosen ? "facet chosen" : "facet"}
      aria-label={label}
      value={chosen}
      onChange={(event) => refine(route, { [field]: event.target.value })}
    >
      <option value="">{chosen ? `Any ${label.toLowerCase()}` : label}</option>
      {chosen && !values.some(({ name }) => name === chosen) && <option value={chosen}>{oneLine(chosen)}</option>}
      {values.map((value) => (
        <option key={value.name} value={value.name}>
          {oneLine(value.name)} ({count(value.count)})
        </option>
      ))}
    </select>
  );
}

const RECENT_DAYS = { Today: 1, "7 days": 7, "30 days": 30 };

function daysAgo(days: number): string {
  const date = new Date();
  date.setDate(date.getDate() - days);
  // Swedish writes the local date as YYYY-MM-DD.
  return date.toLocaleDateString("sv");
}

export function DateFilter() {
  const route = useRoute();
  const [open, setOpen] = useState(false);
  const { since, until } = route;
  const label = [since && `from ${since}`, until && `to ${until}`].filter(Boolean).join(" ");
  const choose = (since?: string) => {
    refine(route, { since, until: undefined });
    setOpen(false);
  };
  const field = (name: "since" | "until", title: string) => (
    <label>
      {title}{" "}
      <input
        placeholder="YYYY-MM-DD"
        size={11}
        defaultValue={route[name]}
        pattern="\d{4}-\d\d-\d\d"
        onChange={({ target: { value } }) => refine(route, { [name]: midnight(value) ? value : undefined })}
      />
    </label>
  );
  return (
    <>
      <button type="button" className={label ? "button chosen" : "button"} onClick={() => setOpen(true)}>
        {label || "Date"}
      </button>
      {open && (
        <Dialog title="Filter by date" onClose={() => setOpen(false)}>
          <div className="tags">
            {Object.entries(RECENT_DAYS).map(([name, days]) => (
              <button key={name} type="button" className="button" onClick={() => choose(daysAgo(days - 1))}>
                {name}
              </button>
            ))}
            <button type="button" className="button" onClick={() => choose()}>
              Any time
            </button>
          </div>
          <form
            className="buttons dates"
            onSubmit={(event) => {
              event.preventDefault();
              setOpen(false);
            }}
          >
            {field("since", "From")}
            {field("until", "To")}
            <button type="submit" className="button primary">
              Done
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}

/** Offered only when the table shows exactly what would be forgotten. */
export function ForgetShown() {
  const { project, until, text, agent, rule, tool, model, harness, since } = useRoute();
  const before = midnight(until, 1);
  if (text || agent || rule || tool || model || harness || since || (project && until)) return null;
  if (project) {
    return (
      <ForgetButton what={{ project }} name="this project">
        Every delegation in {oneLine(project)}
      </ForgetButton>
    );
  }
  return (
    before && (
      <ForgetButton what={{ before }} name="everything up to this date">
        Every delegation up to the end of {until}
      </ForgetButton>
    )
  );
}
