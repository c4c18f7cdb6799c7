import { join } from "node:path";
import { toolCaches } from "../../system/caches.ts";
import { userFolders } from "../../system/environment.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { apiKeys } from "../accounts.ts";
import type { Adapter, Call, Launch } from "../adapter.ts";
import { hookCommand, option, without } from "../arguments.ts";
import { denialOf } from "../wording.ts";
import { type CodexLine, codexSessionLog, readCodex } from "./codex-events.ts";

const HOOK_EVENTS = ["SessionStart", "PreToolUse", "PostToolUse"];
const SANDBOX_FLAGS = {
  "--sandbox": true,
  "-s": true,
  "--approve-for-me": false,
  "--yolo": false,
  "--dangerously-bypass-approvals-and-sandbox": false,
};

const folderOf = (env: Environment) => env.CODEX_HOME ?? join(userFolders(env).home, ".codex");

export const codex: Adapter<CodexLine> = {
  name: "codex",
  package: "@openai/codex",
  tested: "0.177.3",
  reportsCost: false,
  login: "Run `codex login`, or set a valid CODEX_API_KEY.",
  accounts(env) {
    const [settings, login] = [join(folderOf(env), "config.toml"), join(folderOf(env), "auth.json")];
    return [
      { file: settings, holds: /^model_provider *= *["'](?!openai["'])/m, billing: `the provider in ${settings}` },
      ...apiKeys("CODEX_API_KEY"),
      { file: login, holds: /"OPENAI_API_KEY":\s*"/, billing: "the API key that Codex has stored" },
      { file: login, billing: "the ChatGPT subscription that Codex is logged in to" },
    ];
  },
  state: (env) => ({
    write: [`${folderOf(env)}/`],
    env: ["CODEX_*", "OPENAI_*"],
    settings: [join(folderOf(env), "config.toml")],
  }),
  modelSetting: /^model *= *["']?([^"'\s]+)/m,
  sessionLog: (env) => codexSessionLog(folderOf(env)),
  launch,
  read: readCodex,
  readStderr: (line) =>
    /tools::router: error=patch rejected/.test(line)
      ? [{ type: "denied", denial: denialOf("codex", "apply_patch", ["--sandbox", "danger-full-access"]) }]
      : [],
};

function launch(call: Call): Launch {
  const { resume, model, hook } = call;
  return {
    args: [
      ...["exec", "--json"],
      // Without this, a test that listens on loopback fails in the sandbox and passes outside it.
      ...["-c", "sandbox_workspace_write.network_access=true"],
      ...(hook ? HOOK_EVENTS.flatMap((event) => ["-c", hookSetting(hook, event)]) : []),
      ...withOwnSandbox(call),
      ...option("--model", model),
      ...option("resume", resume),
      "-",
    ],
  };
}

/** The user's arguments, and the terms of Codex's own sandbox. */
function withOwnSandbox({ readOnly, sandboxTemp, args, env }: Call): string[] {
  const others = without(args, SANDBOX_FLAGS);
  // It cannot start inside pawl's, which then does its work.
  if (sandboxTemp) return [...others, "--sandbox", "danger-full-access"];
  if (readOnly) return [...others, "--sandbox", "read-only"];
  if (others.length < args.length) return [...args];
  return [...args, "--sandbox", "workspace-write", ...toolCaches(env).flatMap((cache) => ["--add-dir", cache])];
}

/** A JSON string is a TOML string too. */
const hookSetting = (hook: readonly string[], event: string): string =>
  `hooks.${event}=[{hooks=[{type="command",command=${JSON.stringify(hookCommand(hook, event))}}]}]`;
