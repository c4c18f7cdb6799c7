import { join } from "node:path";
import { apiKeys } from "../accounts.ts";
import type { Adapter, Call, Launch } from "../adapter.ts";
import { hookCommand, option } from "../arguments.ts";
import { type ClaudeLine, readClaude } from "./claude-events.ts";

const HOOK_EVENTS = ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure"];
const WORK = ["--permission-mode", "dontAsk", "--allowedTools", "Edit(./**),Bash"];
// Bash is left out, since a rule in the user's settings could let it write.
const READ_ONLY = [
  ...["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config"],
  ...["--disallowedTools", "Bash,Edit,Write,NotebookEdit"],
];

export const claude: Adapter<ClaudeLine> = {
  name: "claude",
  package: "@anthropic-ai/claude-code",
  tested: "2.1.358",
  reportsCost: true,
  login: "Run `claude` and then /login, or set a valid ANTHROPIC_API_KEY.",
  accounts(env, home) {
    const folder = env.CLAUDE_CONFIG_DIR ?? join(home, ".claude");
    const state = join(env.CLAUDE_CONFIG_DIR ?? home, ".claude.json");
    return [
      { variable: "CLAUDE_CODE_USE_BEDROCK", billing: "your Amazon Bedrock account" },
      { variable: "CLAUDE_CODE_USE_VERTEX", billing: "your Google Vertex AI account" },
      { variable: "CLAUDE_CODE_USE_FOUNDRY", billing: "your Microsoft Foundry account" },
      ...apiKeys("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"),
      { file: join(folder, "settings.json"), holds: /"apiKeyHelper"/, billing: "the API key from apiKeyHelper" },
      { variable: "CLAUDE_CODE_OAUTH_TOKEN", billing: "the subscription in CLAUDE_CODE_OAUTH_TOKEN" },
      { file: state, holds: /"primaryApiKey"/, billing: "the API key that Claude Code has stored" },
      { file: state, holds: /"oauthAccount"/, billing: "the subscription that Claude Code is logged in to" },
    ];
  },
  boundsRetries: true,
  launch,
  read: readClaude,
  pieceIn: (line) => (line.type === "stream_event" ? "" : undefined),
};

function launch({ readOnly, resume, model, maxUsd, idleMs, hook, args, env }: Call): Launch {
  return {
    args: [
      // Partial messages tell a long answer from a stalled one.
      ...["--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
      ...option("--resume", resume),
      ...option("--max-budget-usd", maxUsd),
      ...option("--settings", hook && hookSettings(hook)),
      // Of two values for a flag, the last counts.
      ...(readOnly ? [...args, ...READ_ONLY] : [...WORK, ...args]),
      ...option("--model", model),
    ],
    env: {
      CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "2",
      CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS: env.CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS ?? String(Math.ceil(idleMs / 2)),
      // A command left in the background would keep the call open after its result.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS ?? "1",
    },
  };
}

function hookSettings(hook: readonly string[]): string {
  const handlers = (event: string) => [{ hooks: [{ type: "command", command: hookCommand(hook, event) }] }];
  const hooks = Object.fromEntries(HOOK_EVENTS.map((event) => [event, handlers(event)]));
  return JSON.stringify({ disableAllHooks: false, hooks });
}
