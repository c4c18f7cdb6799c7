import type { Adapter, AgentEvent } from "../agents/adapter.ts";
import { claude } from "../agents/adapters/claude.ts";
import { codex } from "../agents/adapters/codex.ts";
import { gemini } from "../agents/adapters/gemini.ts";
import { opencode } from "../agents/adapters/opencode.ts";
import { pi } from "../agents/adapters/pi.ts";
import type { BuiltInAgent } from "../agents/agent.ts";
import { readLine } from "../agents/native.ts";

const ADAPTERS = { claude, codex, pi, gemini, opencode } satisfies Record<BuiltInAgent, Adapter>;

/** The tool calls and replies in a built-in agent's log of JSON events. `agent` is its id, such as `claude:opus`. */
export function readableTranscript(agent: string, log: string): string | undefined {
  const adapter: Adapter | undefined = Object.values(ADAPTERS).find(({ name }) => name === agent.split(/[:#]/)[0]);
  if (!adapter) return undefined;
  const events = log.split("\n").flatMap((line) => readLine(adapter, line, "stdout", { now: 0 }));
  return events
    .map(wordsFor)
    .join("")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

function wordsFor(event: AgentEvent): string {
  if (event.type === "tool-started") return `\n\n▸ ${event.text}\n\n`;
  if (event.type === "text") return event.continues ? event.text : `\n\n${event.text}`;
  if (event.type === "denied") return `\n\n✕ Denied: ${event.denial.tool}\n\n`;
  return event.type === "failed" || event.type === "retrying" ? `\n\n✕ ${event.failure.error}\n\n` : "";
}
