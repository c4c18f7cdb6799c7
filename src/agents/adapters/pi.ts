import { join } from "node:path";
import { distFile } from "../../system/dist-file.ts";
import { userFolders } from "../../system/environment.ts";
import { PROVIDER_KEYS } from "../access.ts";
import { providerAccounts } from "../accounts.ts";
import type { Adapter, AgentEvent, Call, Context, Launch } from "../adapter.ts";
import { option } from "../arguments.ts";
import { classify } from "../classify.ts";
import { resetTime } from "../reset-time.ts";
import { usageOf } from "../usage.ts";
import { describeTool } from "../wording.ts";

type Line =
  | { type: "session"; id: string }
  | { type: "turn_start" | "message_update" | "tool_execution_update" }
  | { type: "message_end"; message: Message }
  | { type: "tool_execution_start" | "tool_execution_end"; toolCallId: string; toolName: string; args?: unknown }
  | { type: "auto_retry_start"; errorMessage: string }
  | { type: "compaction_start"; reason: string };

interface Message {
  role: string;
  content: { type: string; text?: string }[];
  usage: { input: number; output: number; cacheRead: number; cacheWrite: number; cost?: { total: number } };
  stopReason: string;
  errorMessage?: string;
}

const sessionsIn = (dir: string) => join(dir, "pi-sessions");

export const pi: Adapter<Line> = {
  name: "pi",
  package: "@mariozechner/pi-coding-agent",
  tested: "0.73.1",
  reportsCost: true,
  login: "Run `pi` and then /login, or set a valid API key for the model's provider.",
  accounts(env, home) {
    const folder = env.PI_CODING_AGENT_DIR ?? join(home, ".pi/agent");
    const models = join(folder, "models.json");
    return [
      ...providerAccounts("pi", join(folder, "auth.json")),
      { file: models, holds: /"apiKey"/, billing: `the API key in ${models}` },
    ];
  },
  state(env, dir) {
    const folder = env.PI_CODING_AGENT_DIR ?? join(userFolders(env).home, ".pi/agent");
    return {
      write: [`${folder}/`, `${sessionsIn(dir)}/`],
      env: ["PI_*", ...PROVIDER_KEYS],
      settings: [join(folder, "models.json")],
    };
  },
  launch,
  read,
  pieceIn: (line) => (line.type === "message_update" || line.type === "tool_execution_update" ? "" : undefined),
  readStderr(line, context) {
    // pawl's extension prints this.
    const at = line.startsWith("pawl: retry-after") ? resetTime(line, context) : undefined;
    return at ? [{ type: "resets", at }] : [];
  },
};

function launch({ readOnly, resume, model, hook, args, dir }: Call): Launch {
  return {
    args: [
      ...["--print", "--mode", "json", "--extension", distFile("pi-extension.mjs")],
      // By id and not by path: given a path that is gone, pi starts afresh without a word.
      ...["--session-dir", sessionsIn(dir), ...option("--session", resume)],
      ...args,
      ...option("--model", model),
      ...(readOnly ? ["--tools", "read,grep,find,ls"] : []),
    ],
    env: { PAWL_HOOK: hook && JSON.stringify(hook) },
  };
}

function read(line: Line, context: Context): AgentEvent[] {
  switch (line.type) {
    case "session":
      return [{ type: "session", id: line.id }];
    case "turn_start":
      return [{ type: "asking" }];
    case "tool_execution_start":
      return [{ type: "tool-started", id: line.toolCallId, text: describeTool(line.toolName, line.args) }];
    case "tool_execution_end":
      return [{ type: "tool-ended", id: line.toolCallId }];
    case "message_end":
      return line.message.role === "assistant" ? readMessage(line.message, context) : [];
    case "auto_retry_start":
      return [{ type: "retrying", failure: classify(line.errorMessage, context, { otherwise: "outage" }) }];
    case "compaction_start": {
      // After this pi prints nothing more, and yet goes on editing.
      const failure = { kind: "out-of-context", error: "The conversation is too long for the model." } as const;
      return line.reason === "overflow" ? [{ type: "failed", failure, fatal: true }] : [];
    }
    default:
      return [];
  }
}

function readMessage({ content, usage, stopReason, errorMessage }: Message, context: Context): AgentEvent[] {
  const { input, cacheWrite, cacheRead: cached, output, cost } = usage;
  const used = {
    type: "used",
    usage: usageOf({ input: input + cacheWrite, cached, output, usd: cost?.total }),
  } as const;
  if (stopReason === "toolUse") return [used];
  if (stopReason === "stop") {
    return [used, { type: "text", text: content.map(({ text }) => text ?? "").join("") }, { type: "finished" }];
  }
  const kind = stopReason === "length" ? "out-of-context" : undefined;
  return [used, { type: "failed", failure: classify(errorMessage ?? `It stopped: ${stopReason}`, context, { kind }) }];
}
