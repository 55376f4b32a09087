// Other programs that read the same logs. They are installed into the scratch folder and run without a network.

import { chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { type Command, run } from "./measure.ts";

interface Peer {
  name: string;
  does: string;
  registry: "npm" | "pypi";
  package: string;
  version: string;
  args: string[];
  env?: Record<string, string>;
  /** It takes so long that it runs once. */
  isSlow?: boolean;
}

export const PEERS: Peer[] = [
  {
    name: "ccusage",
    does: "adds up tokens",
    registry: "npm",
    package: "@ccusage/ccusage-linux-x64",
    version: "20.0.24",
    args: ["claude", "daily", "--offline", "--json"],
  },
  {
    name: "tokscale",
    does: "adds up tokens",
    registry: "npm",
    package: "@tokscale/cli-linux-x64-gnu",
    version: "4.17.0",
    args: ["models", "--client", "claude", "--json", "--no-spinner"],
    env: { TOKSCALE_PRICING_CACHE_ONLY: "1" },
  },
  {
    name: "agentrace",
    does: "lists and checks delegations",
    registry: "pypi",
    package: "agentrace-cli",
    version: "0.1.0",
    args: ["check"],
    isSlow: true,
  },
  {
    name: "agentsview",
    does: "indexes every message",
    registry: "pypi",
    package: "agentsview",
    version: "0.46.1",
    args: ["sync"],
    env: { AGENTSVIEW_TELEMETRY_ENABLED: "0", AGENTSVIEW_DISABLE_UPDATE_CHECK: "1", AGENTSVIEW_NO_DAEMON: "1" },
    isSlow: true,
  },
];

const WITHOUT_NETWORK = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** A cold run of the peer on its own copy of `history`, since peers write under the home folder. */
export function coldCommand(peer: Peer, scratch: string, history: string): Command {
  const home = join(scratch, "peer-home");
  const prepare = () => {
    rmSync(home, { recursive: true, force: true });
    run("cp", "-al", history, home);
  };
  return { argv: [...WITHOUT_NETWORK, install(peer, scratch), ...peer.args], home, env: peer.env, prepare };
}

function install(peer: Peer, scratch: string): string {
  const folder = join(scratch, "peers", `${peer.name}-${peer.version}`);
  const find = () =>
    (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
      .map((path) => join(folder, path))
      .find((path) => basename(path) === peer.name && statSync(path).isFile());
  if (!find() && peer.registry === "npm") {
    run("npm", "install", "--ignore-scripts", "--prefix", folder, `${peer.package}@${peer.version}`);
  } else if (!find()) {
    run("python3", "-m", "venv", folder);
    run(join(folder, "bin/pip"), "install", "--quiet", `${peer.package}==${peer.version}`);
  }
  const program = find();
  if (!program) throw new Error(`${peer.package} has no program named ${peer.name}`);
  chmodSync(program, 0o755);
  return program;
}
