import { type ReactNode, useEffect } from "react";
import { useBackend } from "../backend/backend";
import type { DelegationPage, Inspection } from "../generated";
import { baseName, compact, count } from "../parts/format";
import { IconButton } from "../parts/Icon";
import { Link } from "../parts/Link";
import { Loaded } from "../parts/States";
import { StatusTag } from "../parts/Tags";
import { VerdictTag } from "../parts/Verdicts";
import { useCommands } from "../state/commands";
import { useQuery } from "../state/query";
import { navigate, type Route, useRoute } from "../state/route";
import { oneLine } from "../text/visible";
import { BoundaryTab } from "./BoundaryTab";
import { Did } from "./Did";
import { wentWrong } from "./Findings";
import { Returned } from "./Returned";
import { Told } from "./Told";
import { knownShare } from "./window";

/** Whoever stays on a delegation this long may want its parent's window, which can take a while to fetch. */
const LINGER_MILLISECONDS = 200;

interface Tab {
  name: string;
  View: (props: { inspection: Inspection }) => ReactNode;
  figure: (inspection: Inspection) => string | null;
}

const TOLD: Tab = { name: "Told", View: Told, figure: () => null };
const TABS: Tab[] = [
  TOLD,
  {
    name: "Boundary",
    View: BoundaryTab,
    figure: ({ boundary }) => boundary && `${knownShare(boundary, boundary.crossed_fraction) ?? "?"} crossed`,
  },
  {
    name: "Did",
    View: Did,
    figure: ({ steps, child_log }) => child_log && count(steps.filter((step) => step.kind === "call").length),
  },
  {
    name: "Returned",
    View: Returned,
    figure: ({ report, worth }) => report && `${compact(worth.returned_tokens)} tok`,
  },
];

interface Props {
  id: string;
  /** Buttons for the heading. */
  actions?: (page: DelegationPage) => ReactNode;
}

function Delegation({ page, actions }: { page: DelegationPage } & Pick<Props, "actions">) {
  const { run, inspection, siblings } = page;
  const { id, tools, worth } = inspection;
  const { tab } = useRoute();
  const current = TABS.find(({ name }) => name.toLowerCase() === tab) ?? TOLD;
  const toTab = ({ name }: Tab): Route => ({ view: "delegation", id, tab: name.toLowerCase() });
  const toRun: Route = { view: "run", id: run.id, at: id };
  const toolCounts = `tools ${tools.parent.length} → ${tools.names.length + tools.deferred.length}`;
  const permission =
    tools.complete && tools.parent_complete ? { ...worth.permission, label: toolCounts } : worth.permission;
  const failed = wentWrong(inspection);
  const place = siblings.indexOf(id);
  const step = (by: number) => siblings[place + by] && navigate({ view: "delegation", id: siblings[place + by], tab });
  const { prepare } = useBackend();
  useEffect(() => {
    const timer = setTimeout(() => prepare?.({ view: "delegation", id, tab: "boundary" }), LINGER_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [prepare, id]);
  useCommands([
    ...TABS.map((each, index) => ({
      title: `Show ${each.name}`,
      keys: String(index + 1),
      run: () => navigate(toTab(each)),
    })),
    { title: "Show its run", keys: "r", run: () => navigate(toRun) },
    { title: "Previous delegation in the run", keys: "[", run: () => step(-1) },
    { title: "Next delegation in the run", keys: "]", run: () => step(1) },
  ]);
  return (
    <>
      <div className="heading">
        <nav className="crumbs" aria-label="Its run">
          {run.project && <span>{baseName(run.project)}</span>}
          <Link className="cut" to={toRun} title="Show the run (r)">
            {oneLine(run.title) || "Run"}
          </Link>
        </nav>
        <h1>{oneLine(inspection.agent_type)}</h1>
        <StatusTag status={inspection.status} />
        <span className="muted cut grow">{oneLine(inspection.description)}</span>
        {siblings.length > 1 && (
          <span className="pager muted">
            <IconButton
              icon="left"
              label="Previous delegation in the run"
              disabled={place === 0}
              onClick={() => step(-1)}
            />
            {count(place + 1)} of {count(siblings.length)}
            <IconButton
              icon="right"
              label="Next delegation in the run"
              disabled={place === siblings.length - 1}
              onClick={() => step(1)}
            />
          </span>
        )}
        {actions?.(page)}
      </div>
      <div className="tab-bar">
        <nav className="tabs" aria-label="Views of the delegation">
          {TABS.map((each) => (
            <Link key={each.name} to={toTab(each)} aria-current={each === current ? "page" : undefined}>
              {each.name} <span className="muted">{each.figure(inspection)}</span>
            </Link>
          ))}
        </nav>
        {inspection.started && (
          <span className="tags">
            <span className="muted">permission</span>
            <VerdictTag verdict={permission} modest={failed} />
            <span className="muted">context</span>
            <Link to={{ view: "delegation", id, tab: "boundary" }}>
              <VerdictTag verdict={worth.context} modest={failed} />
            </Link>
          </span>
        )}
      </div>
      <current.View inspection={inspection} />
    </>
  );
}

export function DelegationView({ id, actions }: Props) {
  const backend = useBackend();
  const page = useQuery(id, () => backend.delegation(id));
  return <Loaded query={page}>{(page) => <Delegation key={id} page={page} actions={actions} />}</Loaded>;
}
