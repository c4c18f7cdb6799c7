import type { Usage } from "../../core/agent.ts";
import type { AgentEvent, Context, KindsByCode } from "../adapter.ts";
import { classify, withReset } from "../classify.ts";
import { sum, usageOf } from "../usage.ts";
import { describeTool } from "../wording.ts";
import { claudeDenial } from "./claude-permissions.ts";

export type ClaudeLine =
  | { type: "system"; subtype: "init"; session_id: string }
  | { type: "system"; subtype: "status"; status: string | null }
  | {
      type: "system";
      subtype: "permission_denied";
      tool_name: string;
      tool_use_id: string;
      decision_reason_type?: string;
    }
  | { type: "system"; subtype: "api_retry"; error: string; error_status: number | null; retry_delay_ms: number }
  | { type: "stream_event"; event: { type: string; message?: { model: string; usage: Tokens }; usage?: Tokens } }
  | { type: "assistant" | "user"; message: { content: Block[] } }
  | { type: "rate_limit_event"; rate_limit_info: { status: string; resetsAt?: number; isUsingOverage?: boolean } }
  | Result;

type Block =
  { type: "tool_use"; id: string; name: string; input: unknown } | { type: "tool_result"; tool_use_id: string };
type Tokens = Partial<Record<`${"input" | "output" | "cache_read_input" | "cache_creation_input"}_tokens`, number>>;
type ModelUsage = Record<`${"input" | "output" | "cacheReadInput" | "cacheCreationInput"}Tokens` | "costUSD", number>;

interface Result {
  type: "result";
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  api_error?: string;
  api_error_status?: number | null;
  terminal_reason?: string;
  stop_reason?: string;
  usage?: Tokens;
  total_cost_usd?: number;
  model_usage_since_last_result?: Record<string, ModelUsage>;
}

const KINDS: KindsByCode = {
  error_max_turns: "out-of-turns",
  error_max_budget_usd: "budget",
  prompt_too_long: "out-of-context",
  max_output_tokens: "out-of-context",
  refusal: "refusal",
  no_credential: "login",
  usage_limit_reached: "usage-limit",
  connection_failed: "outage",
  request_timeout: "outage",
};

export function readClaude(line: ClaudeLine, context: Context): AgentEvent[] {
  switch (line.type) {
    case "system":
      return readSystem(line, context);
    case "stream_event": {
      const { type, message, usage } = line.event;
      if (type === "message_start" && message) {
        return [
          { type: "model", name: message.model },
          { type: "used", usage: { ...tokens(message.usage), output: 0 } },
        ];
      }
      return type === "message_delta" ? [{ type: "used", usage: usageOf({ output: usage?.output_tokens }) }] : [];
    }
    case "assistant":
    case "user":
      return line.message.content.flatMap(readBlock);
    case "rate_limit_event": {
      const { status, resetsAt, isUsingOverage } = line.rate_limit_info;
      return status === "rejected" && resetsAt && !isUsingOverage ? [{ type: "resets", at: resetsAt * 1000 }] : [];
    }
    case "result":
      return [{ type: "billed", usage: bill(line) }, ...readResult(line, context)];
    default:
      return [];
  }
}

function readSystem(line: Extract<ClaudeLine, { type: "system" }>, context: Context): AgentEvent[] {
  if (line.subtype === "init") return [{ type: "session", id: line.session_id }];
  if (line.subtype === "status" && line.status) return [{ type: "asking" }];
  if (line.subtype === "permission_denied" && line.decision_reason_type !== "hook") {
    const input = context.inputOf?.(line.tool_use_id);
    return [{ type: "denied", denial: claudeDenial(line.tool_name, input, line.decision_reason_type, context.cwd) }];
  }
  if (line.subtype !== "api_retry") return [];
  const { error, error_status: status, retry_delay_ms: delay } = line;
  const failure = classify(`API error: ${status ?? "no answer"} (${error})`, context, { status, otherwise: "outage" });
  return [{ type: "retrying", failure: withReset(failure, context.now + delay, context) }];
}

function readBlock(block: Block): AgentEvent[] {
  if (block.type === "tool_result") return [{ type: "tool-ended", id: block.tool_use_id }];
  if (block.type !== "tool_use") return [];
  return [{ type: "tool-started", id: block.id, text: describeTool(block.name, block.input), input: block.input }];
}

function readResult(result: Result, context: Context): AgentEvent[] {
  if (!result.is_error && result.subtype === "success") {
    return [{ type: "text", text: result.result ?? "" }, { type: "finished" }];
  }
  const codes = [result.subtype, result.terminal_reason, result.api_error, result.stop_reason];
  const kind = codes.map((code) => KINDS[code ?? ""]).find(Boolean);
  const status = result.api_error_status;
  const otherwise = result.terminal_reason === "api_error" && !status ? "outage" : undefined;
  const text = result.errors?.join("\n") || result.result || result.subtype;
  return [{ type: "failed", failure: classify(text, context, { kind, status, otherwise }) }];
}

/** `total_cost_usd` runs on across resumes, in the versions that also report this call's share. */
function bill({ model_usage_since_last_result: models, usage, total_cost_usd: usd }: Result): Usage {
  if (!models) return usageOf({ ...tokens(usage), usd });
  const shares = Object.values(models).map((model) =>
    usageOf({
      input: model.inputTokens + model.cacheCreationInputTokens,
      cached: model.cacheReadInputTokens,
      output: model.outputTokens,
      usd: model.costUSD,
    }),
  );
  return { usd: 0, ...sum(shares) };
}

const tokens = (counts: Tokens = {}): Usage =>
  usageOf({
    input: (counts.input_tokens ?? 0) + (counts.cache_creation_input_tokens ?? 0),
    cached: counts.cache_read_input_tokens,
    output: counts.output_tokens,
  });
