import { join } from "node:path";
import { userFolders } from "../../system/environment.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { type AgentState, googleCloudLogin } from "../access.ts";
import { apiKeys } from "../accounts.ts";
import type { Adapter, Call, Launch } from "../adapter.ts";
import { hookCommand, option } from "../arguments.ts";
import { type ClaudeLine, readClaude } from "./claude-events.ts";
import { APPROVER } from "./claude-permissions.ts";

const HOOK_EVENTS = ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure"];
const LONGEST_TIMER_MS = 2 ** 31 - 1;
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
  state,
  boundsRetries: true,
  launch,
  read: readClaude,
  pieceIn: (line) => (line.type === "stream_event" ? "" : undefined),
};

function state(env: Environment): AgentState {
  const { home } = userFolders(env);
  const isMac = process.platform === "darwin";
  return {
    write: [
      `${env.CLAUDE_CONFIG_DIR ?? join(home, ".claude")}/`,
      join(home, ".claude.json"),
      ...(isMac ? [join(home, "Library/Keychains")] : []),
      ...(env.CLAUDE_CODE_USE_BEDROCK ? [join(home, ".aws")] : []),
      ...(env.CLAUDE_CODE_USE_VERTEX ? googleCloudLogin(env, home) : []),
      ...(env.CLAUDE_CODE_USE_FOUNDRY ? [join(home, ".azure")] : []),
    ],
    env: ["ANTHROPIC_*", "CLAUDE_*", ...(env.CLAUDE_CODE_USE_BEDROCK ? ["AWS_*"] : [])],
  };
}

function launch(call: Call): Launch {
  const { readOnly, resume, model, maxUsd, idleMs, commandTimeoutMs, hook, allow, args, env, dir, cwd } = call;
  const approver = !readOnly && allow.length > 0 ? join(dir, "claude-approver.mjs") : undefined;
  const allowed = allow.map((path) => path.replace(/^~(?=\/)/, () => userFolders(env).home));
  const hooks = {
    ...(hook && Object.fromEntries(HOOK_EVENTS.map((event) => [event, hook]))),
    ...(approver && { PermissionRequest: [process.execPath, approver, cwd, ...allowed] }),
  };
  // With nobody to ask, `manual` denies the same as `dontAsk`, but asks a hook first.
  const work = ["--permission-mode", approver ? "manual" : "dontAsk", "--allowedTools", "Edit(./**),Bash"];
  const commandLimit = commandTimeoutMs && String(Math.min(Math.ceil(commandTimeoutMs), LONGEST_TIMER_MS));
  return {
    files: approver ? { [approver]: APPROVER } : {},
    args: [
      // Partial messages tell a long answer from a stalled one.
      ...["--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
      ...option("--resume", resume),
      ...option("--max-budget-usd", maxUsd),
      ...option("--settings", hook || approver ? hookSettings(hooks) : undefined),
      // Of two values for a flag, the last counts.
      ...(readOnly ? [...args, ...READ_ONLY] : [...work, ...args]),
      ...option("--model", model),
    ],
    env: {
      CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "2",
      CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS: env.CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS ?? String(Math.ceil(idleMs / 2)),
      // A command left in the background would keep the call open after its result.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS ?? "1",
      // `Edit(./**)` follows the shell's folder, so one `cd` would take away the right to edit.
      CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
      BASH_DEFAULT_TIMEOUT_MS: env.BASH_DEFAULT_TIMEOUT_MS ?? (commandLimit || undefined),
      BASH_MAX_TIMEOUT_MS: env.BASH_MAX_TIMEOUT_MS ?? (commandLimit || undefined),
      CLAUDE_CODE_TMPDIR: call.sandboxTemp ?? env.CLAUDE_CODE_TMPDIR,
    },
  };
}

function hookSettings(commands: Record<string, readonly string[]>): string {
  const hooks = Object.entries(commands).map(([event, hook]) => [
    event,
    [{ hooks: [{ type: "command", command: hookCommand(hook, event) }] }],
  ]);
  return JSON.stringify({ disableAllHooks: false, hooks: Object.fromEntries(hooks) });
}
