import { readFileSync } from "node:fs";
import { claude } from "../../src/agents/adapters/claude.ts";
import { codex } from "../../src/agents/adapters/codex.ts";
import { gemini } from "../../src/agents/adapters/gemini.ts";
import { opencode } from "../../src/agents/adapters/opencode.ts";
import { pi } from "../../src/agents/adapters/pi.ts";
import { CallState } from "../../src/agents/call-state.ts";
import { readLine } from "../../src/agents/native.ts";
import { UsageMeter } from "../../src/agents/usage-meter.ts";

export const ADAPTERS = { claude, codex, pi, gemini, opencode };
export const NAMES = Object.keys(ADAPTERS);
export const CAPTURED_AT = Date.parse("2026-12-25T16:40:00Z");

/** The fixtures are the real CLIs' output, less bulky fields. Each case has a heading line, and ends at a blank one. */
export function transcript(agent, name) {
  const cases = readFileSync(new URL(`fixtures/${agent}.jsonl`, import.meta.url), "utf8").split("\n\n");
  const [heading, ...stdout] = cases.find((text) => text.startsWith(`{"case":"${name}"`)).split("\n");
  return { ...JSON.parse(heading), stdout };
}

export function replay(agent, name, { used, end, edit = (lines) => lines } = {}) {
  const adapter = ADAPTERS[agent];
  const { code, stdout, stderr } = transcript(agent, name);
  const context = { now: CAPTURED_AT, zone: "UTC", used };
  const progress = new CallState(adapter.boundsRetries ? Number.POSITIVE_INFINITY : undefined);
  const events = [
    ...stderr.flatMap((line) => readLine(adapter, line, "stderr", context)),
    ...edit(stdout).flatMap((line) => readLine(adapter, line, "stdout", context)),
  ];
  progress.stderr.add(stderr.join("\n"));
  const meter = new UsageMeter();
  for (const event of events) for (const fold of [progress, meter]) fold.take(event, context);
  if (adapter.finishesByExit && code === 0 && !progress.settled) progress.take({ type: "finished" }, context);
  return {
    ...progress.result({ ms: 1000, code, end: end ?? "exited" }, context),
    usage: meter.total(),
    progress,
    events,
  };
}
