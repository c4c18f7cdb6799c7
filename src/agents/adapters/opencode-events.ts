import type { AgentEvent, Context, KindsByCode } from "../adapter.ts";
import { classify, withReset } from "../classify.ts";
import { resetTime } from "../reset-time.ts";
import { usageOf } from "../usage.ts";
import { denialOf, describeTool } from "../wording.ts";

export type OpencodeLine = { sessionID?: string } & (
  | { type: "step_start" }
  | { type: "text"; part: { text: string; synthetic?: boolean } }
  | { type: "tool_use"; part: { tool: string; callID: string; state: { error?: string } } }
  | { type: "step_finish"; part: Step }
  | { type: "error"; error: Problem }
);

type Relayed =
  | { type: "session.created"; info: { id: string; parentID?: string } }
  | { type: "session.status"; status: { type: string; message: string; next: number } }
  | { type: "tool.started"; tool: string; callID: string; args: unknown };

interface Step {
  reason: string;
  cost: number;
  tokens: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

interface Problem {
  name: string;
  data?: { message?: string; statusCode?: number; isRetryable?: boolean; responseHeaders?: Record<string, string> };
}

const KINDS: KindsByCode = {
  ProviderAuthError: "login",
  ContextOverflowError: "out-of-context",
  MessageOutputLengthError: "out-of-context",
  length: "out-of-context",
  "content-filter": "refusal",
};

export function readOpencode(line: OpencodeLine, context: Context): AgentEvent[] {
  const events = readPart(line, context);
  return line.sessionID ? [{ type: "session", id: line.sessionID }, ...events] : events;
}

/** Reads what pawl's plugin prints. */
export function readRelayed(text: string, context: Context): AgentEvent[] {
  const line: Relayed = JSON.parse(text);
  if (line.type === "session.created") return line.info.parentID ? [] : [{ type: "session", id: line.info.id }];
  if (line.type === "tool.started") {
    return [{ type: "tool-started", id: line.callID, text: describeTool(line.tool, line.args) }];
  }
  if (line.type !== "session.status") return [];
  const { type, message, next } = line.status;
  if (type !== "retry") return type === "busy" ? [{ type: "asking" }] : [];
  return [{ type: "retrying", failure: withReset(classify(message, context, { otherwise: "outage" }), next, context) }];
}

function readPart(line: OpencodeLine, context: Context): AgentEvent[] {
  switch (line.type) {
    case "step_start":
      return [{ type: "text", text: "" }, { type: "asking" }];
    case "text":
      return [line.part.synthetic ? { type: "asking" } : { type: "text", text: line.part.text, continues: true }];
    case "tool_use": {
      const { tool, callID: id, state } = line.part;
      const denied = /rejected permission|rule which prevents you/.test(state.error ?? "");
      const denial = denialOf("opencode", tool, ["--auto"]);
      return denied
        ? [
            { type: "tool-ended", id },
            { type: "denied", denial },
          ]
        : [{ type: "tool-ended", id }];
    }
    case "step_finish":
      return readStep(line.part);
    case "error":
      return [readProblem(line.error, context)];
    default:
      return [];
  }
}

function readStep({ reason, cost: usd, tokens: { input, output, reasoning, cache } }: Step): AgentEvent[] {
  const usage = usageOf({ input: input + cache.write, cached: cache.read, output: output + reasoning, usd });
  const events: AgentEvent[] = [{ type: "used", usage }, { type: "tool-ended" }];
  const kind = KINDS[reason];
  if (kind) return [...events, { type: "failed", failure: { kind, error: `It stopped: ${reason}` } }];
  return reason === "stop" ? [...events, { type: "finished" }] : events;
}

function readProblem({ name, data = {} }: Problem, context: Context): AgentEvent {
  const known = {
    kind: KINDS[name],
    status: data.statusCode,
    otherwise: data.isRetryable ? "outage" : undefined,
  } as const;
  const retryAt = resetTime(`retry-after: ${data.responseHeaders?.["retry-after"]}`, context);
  const failure = withReset(classify(data.message ?? name, context, known), retryAt, context);
  // After an overflow it compacts and tries again, without end if that does not help.
  return { type: name === "ContextOverflowError" ? "retrying" : "failed", failure };
}
