import { join } from "node:path";
import { refusedWriteIn } from "../../system/refused-write.ts";
import { isWithin } from "../../system/sandbox/rules.ts";
import type { AgentEvent, Context, SessionLog } from "../adapter.ts";
import { classify } from "../classify.ts";
import { filesIn } from "../session-log.ts";
import { growth, usageOf } from "../usage.ts";
import { denialOf } from "../wording.ts";

export type CodexLine =
  | { type: "thread.started"; thread_id: string }
  | { type: "turn.started" }
  | { type: "item.started" | "item.completed"; item: Item }
  | { type: "error"; message: string }
  | { type: "turn.failed"; error: { message: string } }
  | { type: "turn.completed"; usage?: Tokens };

interface Item {
  id: string;
  type: string;
  text?: string;
  command?: string;
  aggregated_output?: string;
  tool?: string;
  changes?: { path: string }[];
}

/** The input includes what was cached. */
type Tokens = Partial<Record<`${"input" | "cached_input" | "output"}_tokens`, number>>;

const TOOLS = ["command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search"];

export function readCodex(line: CodexLine, context: Context): AgentEvent[] {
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
      const { id, type, text = "", aggregated_output: output = "" } = line.item;
      return type === "agent_message"
        ? [{ type: "text", text }]
        : [...readRefusal(output, context), { type: "tool-ended", id }];
    }
    case "error": {
      const failure = classify(line.message, context, { otherwise: "outage" });
      // Only when its numbered tries are used up does it turn from WebSockets to HTTPS.
      const isNumbered = /^Reconnecting\W+\d+\/\d+/.test(line.message);
      const mayFallBack = failure.kind === "outage" || /\bwss?:\/\/|websocket/i.test(line.message);
      return [{ type: "retrying", failure, bounded: isNumbered && mayFallBack }];
    }
    case "turn.failed":
      return [{ type: "failed", failure: classify(line.error.message, context) }];
    case "turn.completed": {
      const session = tokens(line.usage);
      const usage = usageOf({
        input: growth(session.input, context.used?.input),
        cached: growth(session.cached, context.used?.cached),
        output: growth(session.output, context.used?.output),
      });
      return [{ type: "billed", usage }, { type: "finished" }];
    }
    default:
      return [];
  }
}

const tokens = ({ input_tokens: input = 0, cached_input_tokens: cached = 0, output_tokens: output }: Tokens = {}) =>
  usageOf({ input: input - cached, cached, output });

/** By Codex's own sandbox. That it keeps git's folder read-only is as pawl wants it. */
function readRefusal(output: string, { cwd, isSandboxed }: Context): AgentEvent[] {
  if (isSandboxed || !cwd) return [];
  const refused = refusedWriteIn(output, cwd, (path) => !isWithin(path, cwd) && !path.includes("/.git/"));
  if (!refused) return [];
  const { fix } = denialOf("codex", "it", ["--add-dir", refused.needs]);
  return [{ type: "denied", denial: { tool: "write", target: refused.path, fix } }];
}

/** Its output counts tokens only when a turn succeeds, and never names the model. Its record does both, at each request. */
export const codexSessionLog = (
  folder: string,
): SessionLog<{ type: string; payload: { model: string; usage: Tokens } }> => ({
  find(session) {
    // It is filed under the local day on which the session began, and that time is the start of its id.
    const began = Number.parseInt(session.replace("-", "").slice(0, 12), 16) || 0;
    const days = [0, -1, 1].map((shift) => new Date(began + shift * 86_400_000).toISOString().slice(0, 10));
    return days
      .flatMap((day) => filesIn(join(folder, "sessions", ...day.split("-"))))
      .find((path) => path.endsWith(`${session}.jsonl`));
  },
  read: ({ type, payload }) =>
    type === "token_usage_record"
      ? [
          { type: "model", name: payload.model },
          { type: "used", usage: tokens(payload.usage) },
        ]
      : [],
});
