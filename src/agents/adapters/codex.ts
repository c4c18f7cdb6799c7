import { join } from "node:path";
import { apiKeys } from "../accounts.ts";
import type { Adapter, AgentEvent, Call, Context, Launch } from "../adapter.ts";
import { hookCommand, option, without } from "../arguments.ts";
import { classify } from "../classify.ts";
import { growth, usageOf } from "../usage.ts";
import { denialOf } from "../wording.ts";

type Line =
  | { type: "thread.started"; thread_id: string }
  | { type: "turn.started" }
  | { type: "item.started" | "item.completed"; item: Item }
  | { type: "error"; message: string }
  | { type: "turn.failed"; error: { message: string } }
  | { type: "turn.completed"; usage?: { input_tokens: number; cached_input_tokens?: number; output_tokens: number } };

interface Item {
  id: string;
  type: string;
  text?: string;
  command?: string;
  tool?: string;
  changes?: { path: string }[];
}

const HOOK_EVENTS = ["SessionStart", "PreToolUse", "PostToolUse"];
const TOOLS = ["command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search"];
const SANDBOX_FLAGS = {
  "--sandbox": true,
  "-s": true,
  "--approve-for-me": false,
  "--yolo": false,
  "--dangerously-bypass-approvals-and-sandbox": false,
};

export const codex: Adapter<Line> = {
  name: "codex",
  package: "@openai/codex",
  tested: "0.177.3",
  reportsCost: false,
  login: "Run `codex login`, or set a valid CODEX_API_KEY.",
  accounts(env, home) {
    const folder = env.CODEX_HOME ?? join(home, ".codex");
    const [settings, login] = [join(folder, "config.toml"), join(folder, "auth.json")];
    return [
      { file: settings, holds: /^model_provider *= *["'](?!openai["'])/m, billing: `the provider in ${settings}` },
      ...apiKeys("CODEX_API_KEY"),
      { file: login, holds: /"OPENAI_API_KEY":\s*"/, billing: "the API key that Codex has stored" },
      { file: login, billing: "the ChatGPT subscription that Codex is logged in to" },
    ];
  },
  launch,
  read,
  readStderr: (line) =>
    /tools::router: error=patch rejected/.test(line)
      ? [{ type: "denied", denial: denialOf("codex", "apply_patch", ["--sandbox", "danger-full-access"]) }]
      : [],
};

function launch({ readOnly, resume, model, hook, args }: Call): Launch {
  const others = without(args, SANDBOX_FLAGS);
  const ownSandbox = others.length < args.length;
  return {
    args: [
      ...["exec", "--json"],
      // Without this, a test that listens on loopback fails in the sandbox and passes outside it.
      ...["-c", "sandbox_workspace_write.network_access=true"],
      ...(hook ? HOOK_EVENTS.flatMap((event) => ["-c", hookSetting(hook, event)]) : []),
      ...(readOnly ? [...others, "--sandbox", "read-only"] : args),
      ...(readOnly || ownSandbox ? [] : ["--sandbox", "workspace-write"]),
      ...option("--model", model),
      ...option("resume", resume),
      "-",
    ],
  };
}

/** A JSON string is a TOML string too. */
const hookSetting = (hook: readonly string[], event: string): string =>
  `hooks.${event}=[{hooks=[{type="command",command=${JSON.stringify(hookCommand(hook, event))}}]}]`;

function read(line: Line, context: Context): AgentEvent[] {
  switch (line.type) {
    case "thread.started":
      return [{ type: "session", id: line.thread_id }];
    case "turn.started":
      return [{ type: "asking" }];
    case "item.started": {
      const { id, type, command, tool, changes } = line.item;
      const text = command ?? tool ?? `${type} ${changes?.[0]?.path ?? ""}`;
      return TOOLS.includes(type) ? [{ type: "tool-started", id, text }] : [];
    }
    case "item.completed": {
      const { id, type, text = "" } = line.item;
      return [type === "agent_message" ? { type: "text", text } : { type: "tool-ended", id }];
    }
    case "error":
      return [{ type: "retrying", failure: classify(line.message, context, { otherwise: "outage" }) }];
    case "turn.failed":
      return [{ type: "failed", failure: classify(line.error.message, context) }];
    case "turn.completed": {
      // These are totals for the session, and the input includes what was cached.
      const { input_tokens: input = 0, cached_input_tokens: cached = 0, output_tokens: output = 0 } = line.usage ?? {};
      const usage = usageOf({
        input: growth(input - cached, context.used?.input),
        cached: growth(cached, context.used?.cached),
        output: growth(output, context.used?.output),
      });
      return [{ type: "billed", usage }, { type: "finished" }];
    }
    default:
      return [];
  }
}
