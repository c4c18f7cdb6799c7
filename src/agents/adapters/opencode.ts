import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { userFolders } from "../../system/environment.ts";
import { PROVIDER_KEYS } from "../access.ts";
import { providerAccounts } from "../accounts.ts";
import type { Adapter, Call, Launch } from "../adapter.ts";
import { option, without } from "../arguments.ts";
import { type OpencodeLine, readOpencode, readRelayed } from "./opencode-events.ts";

/** `opencode run` is silent about a new session, a running tool, a long answer and a retry. This relays them. */
const PLUGIN = `export const pawl = async () => {
  let lastBeat = 0;
  const relay = (type, properties) => process.stderr.write(JSON.stringify({ type, ...properties }) + "\\n");
  return {
    "tool.execute.before": async (call, { args }) => void relay("tool.started", { ...call, args }),
    async event({ event: { type, properties } }) {
      if (type === "session.created" || type === "session.status") relay(type, properties);
      if (type === "message.part.delta" && Date.now() - lastBeat > 1000) relay("beat", { at: (lastBeat = Date.now()) });
    },
  };
};
`;

// Its own plan agent may run commands that write.
const READER = "pawl-reader";
const READ_ONLY = {
  mode: "primary",
  permission: { "*": "deny", read: { "*": "allow", "*.env": "deny", "*.env.*": "deny" }, grep: "allow", glob: "allow" },
};

export const opencode: Adapter<OpencodeLine> = {
  name: "opencode",
  package: "opencode-ai",
  tested: "1.19.5",
  reportsCost: true,
  login: "Run `opencode auth login`, or set a valid API key for the model's provider.",
  accounts(env, home) {
    const settings = join(env.XDG_CONFIG_HOME ?? join(home, ".config"), "opencode/opencode.json");
    return [
      ...providerAccounts("opencode", join(env.XDG_DATA_HOME ?? join(home, ".local/share"), "opencode/auth.json")),
      { file: settings, holds: /"apiKey"/, billing: `the API key in ${settings}` },
    ];
  },
  state(env) {
    const { config, cache, data, state } = userFolders(env);
    return {
      write: [config, cache, data, state].map((folder) => join(folder, "opencode/")),
      env: ["OPENCODE_*", ...PROVIDER_KEYS],
      settings: ["opencode.json", "opencode.jsonc"].map((name) => join(config, "opencode", name)),
    };
  },
  finishesByExit: true,
  launch,
  read: readOpencode,
  readStderr: readRelayed,
};

function launch({ readOnly, resume, model, args, env, dir }: Call): Launch {
  const plugin = join(dir, "opencode-plugin.mjs");
  const own = parse(env.OPENCODE_CONFIG_CONTENT ?? "") ?? {};
  const settings = {
    ...own,
    plugin: [...(own.plugin ?? []), pathToFileURL(plugin).href],
    agent: { ...own.agent, ...(readOnly && { [READER]: READ_ONLY }) },
    // Otherwise one refused tool ends the call.
    experimental: { continue_loop_on_deny: true, ...own.experimental },
  };
  return {
    files: { [plugin]: PLUGIN },
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(settings) },
    args: [
      // With no title it would spend a request on making one up.
      ...["run", "--format", "json", ...(resume ? ["--session", resume] : ["--title", "pawl"])],
      ...(readOnly ? [...without(args, { "--agent": true }), "--agent", READER] : args),
      ...option("--model", model),
    ],
  };
}
