import type { PromptResponse, SessionNotification } from "@agentclientprotocol/sdk/unstable";
import type { AgentEvent, Context, KindsByCode } from "../adapter.ts";
import { growth, usageOf } from "../usage.ts";

const STOPS: KindsByCode = {
  max_tokens: "out-of-context",
  max_turn_requests: "out-of-turns",
  refusal: "refusal",
  cancelled: "crash",
};

export function readUpdate(notification: SessionNotification | undefined, context: Context): AgentEvent[] {
  const update = notification?.update;
  switch (update?.sessionUpdate) {
    case "agent_message_chunk":
      return update.content?.type === "text" ? [{ type: "text", text: update.content.text, continues: true }] : [];
    case "tool_call":
    case "tool_call_update": {
      const { toolCallId: id, status, title } = update;
      if (status === "completed" || status === "failed")
        return [
          { type: "text", text: "" },
          { type: "tool-ended", id },
        ];
      const starts = update.sessionUpdate === "tool_call" || status === "in_progress";
      return starts ? [{ type: "tool-started", id, text: String(title ?? "tool") }] : [];
    }
    case "usage_update":
      return update.cost?.currency === "USD"
        ? [{ type: "cost", usd: growth(update.cost.amount, context.used?.usd) }]
        : [];
    default:
      return [];
  }
}

export function pieceIn(notification: SessionNotification | undefined): string | undefined {
  const update = notification?.update;
  const streamed = update?.sessionUpdate === "agent_message_chunk" || update?.sessionUpdate === "agent_thought_chunk";
  return streamed && update.content?.type === "text" ? String(update.content.text) : undefined;
}

export function readResponse({ stopReason, usage }: PromptResponse): AgentEvent[] {
  const kind = STOPS[stopReason];
  const end: AgentEvent = kind
    ? { type: "failed", failure: { kind, error: `It stopped: ${stopReason}` } }
    : { type: "finished" };
  if (!usage) return [end];
  // Agents differ on whether `inputTokens` includes the cached ones, and agree on the total.
  const cached = usage.cachedReadTokens ?? 0;
  const output = usage.outputTokens + (usage.thoughtTokens ?? 0);
  return [{ type: "billed", usage: usageOf({ input: usage.totalTokens - cached - output, cached, output }) }, end];
}
