import type { AgentEvent, Context, KindsByCode } from "../adapter.ts";
import { classify } from "../classify.ts";
import { usageOf } from "../usage.ts";
import { denialOf, describeTool } from "../wording.ts";

export type GeminiLine =
  | { type: "init"; session_id: string; model: string }
  | { type: "message"; role: string; content: string }
  | { type: "tool_use"; tool_id: string; tool_name: string; parameters: unknown }
  | { type: "tool_result"; tool_id: string; error?: Problem }
  | { type: "error"; severity: string; message: string }
  | {
      type: "result";
      status: string;
      error?: Problem;
      stats?: Tokens & { models?: Record<string, Tokens> };
    };

type Tokens = Partial<Record<"input" | "cached" | "output_tokens" | "total_tokens", number>>;

interface Problem {
  type: string;
  message: string;
}

const KINDS: KindsByCode = { FatalTurnLimitedError: "out-of-turns", FatalAuthenticationError: "login" };

export const WORK_TOOLS = ["write_file", "replace", "run_shell_command"];

export function readGemini(line: GeminiLine, context: Context): AgentEvent[] {
  switch (line.type) {
    case "init":
      return [
        { type: "session", id: line.session_id },
        { type: "model", name: line.model },
      ];
    case "message":
      return [line.role === "assistant" ? { type: "text", text: line.content, continues: true } : { type: "asking" }];
    case "tool_use":
      return [
        // What it said before a tool is not its reply.
        { type: "text", text: "" },
        { type: "tool-started", id: line.tool_id, text: describeTool(line.tool_name, line.parameters) },
      ];
    case "tool_result":
      return [{ type: "tool-ended", id: line.tool_id }, ...readDenial(line.tool_id, line.error)];
    case "error":
      return line.severity === "error" ? [{ type: "retrying", failure: readProblem(line, context) }] : [];
    case "result": {
      const { status, error, stats } = line;
      const byModel = Object.entries(stats?.models ?? {});
      const bill = byModel.flatMap(([name, tokens]): AgentEvent[] => [{ type: "model", name }, billed(tokens)]);
      if (bill.length === 0) bill.push(billed(stats));
      if (status === "success") return [...bill, { type: "finished" }];
      return error ? [...bill, { type: "failed", failure: readProblem(error, context) }] : bill;
    }
    default:
      return [];
  }
}

/** Thinking is paid for as output, and shows only in the total. */
const billed = ({
  input = 0,
  cached = 0,
  output_tokens: said = 0,
  total_tokens: total = 0,
}: Tokens = {}): AgentEvent => ({
  type: "billed",
  usage: usageOf({ input, cached, output: Math.max(said, total - input - cached) }),
});

function readProblem({ type, message }: Problem, context: Context) {
  // Its messages leave out the status, so a failed request that nothing else explains is taken for an outage.
  const otherwise = /^\[API Error|transient API issue/.test(message) ? "outage" : undefined;
  return classify(message, context, { kind: KINDS[type], otherwise });
}

/** A tool that the policy denies outright is not even offered, so a call of it is "not registered". */
function readDenial(id: string, error?: Problem): AgentEvent[] {
  const tool = id.split("__")[0] ?? id;
  const denied =
    error?.type === "policy_violation" || (error?.type === "tool_not_registered" && WORK_TOOLS.includes(tool));
  return denied
    ? [{ type: "denied", denial: denialOf("gemini", tool, ["--policy", "a-file-that-allows-it.toml"]) }]
    : [];
}
