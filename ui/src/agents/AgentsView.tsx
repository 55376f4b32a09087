import { app } from "../backend/tauri";
import type { Stats } from "../generated";
import { DateFilter, FacetSelect, useFacets } from "../library/Filters";
import { filterOf } from "../library/filter";
import { Capped } from "../parts/Capped";
import { counted, percent } from "../parts/format";
import { Link } from "../parts/Link";
import { MenuItem } from "../parts/Menu";
import { Page } from "../parts/Page";
import { Prose } from "../parts/Prose";
import { Empty, Loaded } from "../parts/States";
import { SeverityIcon } from "../parts/Tags";
import { useCommands } from "../state/commands";
import { useQuery } from "../state/query";
import { navigate, useRoute } from "../state/route";
import { oneLine } from "../text/visible";
import { Agent } from "./Agent";
import { SpendByAgent } from "./Spending";

function Agents({ stats: { agents, alerts, period_days } }: { stats: Stats }) {
  const route = useRoute();
  const named = route.agent ?? alerts[0]?.agent_type;
  const chosen = Math.max(
    0,
    agents.findIndex((agent) => agent.agent_type === named),
  );
  const step = (by: number) =>
    navigate({ ...route, agent: agents.at((chosen + by) % agents.length)?.agent_type }, { replace: true });
  useCommands([
    { title: "Next agent", keys: "j", run: () => step(1) },
    { title: "Previous agent", keys: "k", run: () => step(-1) },
  ]);
  const agent = agents[chosen];
  if (!agent) {
    return (
      <Empty title="No agent has run">
        <p>Trends appear here once there are delegations that match the filters.</p>
      </Empty>
    );
  }
  return (
    <div className="columns">
      <nav className="menu" aria-label="Agents">
        <Capped items={agents} first={Math.max(100, chosen + 1)}>
          {({ agent_type, totals: { runs, inherited_fraction } }, index) => (
            <MenuItem
              key={agent_type}
              to={{ ...route, agent: agent_type }}
              name={<b>{oneLine(agent_type)}</b>}
              detail={`${counted(runs, "run")}${inherited_fraction === null ? "" : ` · ${percent(inherited_fraction)} inherited`}`}
              severity={alerts.find((alert) => alert.agent_type === agent_type)?.severity}
              current={index === chosen}
            />
          )}
        </Capped>
      </nav>
      <Page>
        <Capped
          key={agent.agent_type}
          items={alerts.filter((alert) => alert.agent_type === agent.agent_type)}
          first={3}
        >
          {({ severity, message, delegation }, index) => (
            <p key={index} className={`banner ${severity}`}>
              <SeverityIcon severity={severity} />
              <span className="grow">
                <Prose>{message}</Prose>
              </span>
              <Link className="nowrap" to={{ view: "delegation", id: delegation, tab: "boundary" }}>
                See the latest
              </Link>
            </p>
          )}
        </Capped>
        <Agent agent={agent} periodDays={period_days} />
        <SpendByAgent agents={agents} />
      </Page>
    </div>
  );
}

export function AgentsView() {
  const filter = { ...filterOf(useRoute()), agent: null };
  const stats = useQuery(JSON.stringify(filter), () => app.stats(filter), { keep: true });
  const facets = useFacets(filter);
  return (
    <>
      <div className="heading">
        <h1>Agents</h1>
        <p className="muted grow">
          {stats.data &&
            `${counted(stats.data.agents.length, "agent")} · ${counted(stats.data.alerts.length, "alert")}`}
        </p>
        <FacetSelect field="project" label="Project" values={facets?.projects} />
        <FacetSelect field="model" label="Model" values={facets?.models} />
        <FacetSelect field="harness" label="Harness" values={facets?.harnesses} />
        <DateFilter />
      </div>
      <Loaded query={stats}>{(stats) => <Agents stats={stats} />}</Loaded>
    </>
  );
}
