import type { AgentFailureKind } from "../core/agent.ts";
import { overBudget, spendOf } from "../core/budget.ts";
import type { Access, ProcessSpec, Refusal } from "../system/supervisor-types.ts";
import type { AgentEvent, AgentHost, Context } from "./adapter.ts";
import type { AgentRequest, AgentResult } from "./agent.ts";
import { announcer } from "./announcer.ts";
import { CallState } from "./call-state.ts";
import { loadPrices, type Price } from "./prices.ts";
import { UsageMeter } from "./usage-meter.ts";

/** How long an agent that has said its last word may take to save its session and exit. */
const GRACE_MS = 5000;
/** One event can hold a whole file. */
const MAX_LINE = 32_000_000;

export interface AgentProcess extends Pick<ProcessSpec, "command" | "args" | "stdin" | "pieceIn" | "access"> {
  /** Laid over the user's environment. */
  env?: ProcessSpec["env"];
  maxRetries?: number;
  /** The model, until the agent names one, and the user's own price for it. */
  model?: string;
  price?: Price;
  /** Set when it will give a cost of its own, so that none is estimated while it runs. */
  reportsCost?: boolean;
  /** How a person mends each kind of failure, for this agent. */
  fixes: Partial<Record<AgentFailureKind, string>>;
  /** Set for a program that has no last event: exit status 0 is its way to say that it finished. */
  finishesByExit?: boolean;
  read(line: string, stream: "stdout" | "stderr", context: Context): AgentEvent[];
  /** What is left to learn once the program has ended. */
  readLast?(): AgentEvent[];
  /** For events that do not come line by line. It is called before the program starts. */
  attach?(emit: (event: AgentEvent) => void, context: () => Context): void;
}

/** Runs one call of any agent under the supervisor. */
export async function runAgentProcess(run: AgentProcess, request: AgentRequest, host: AgentHost): Promise<AgentResult> {
  const prices = request.maxUsd === undefined || run.reportsCost ? undefined : await loadPrices(run.price);
  if (request.signal.aborted) return { end: "interrupted" };
  const { cwd, log, timeoutMs, idleMs, onLeftovers } = request;
  const { sandbox } = host.supervisor;
  const env = { ...host.env, ...request.env, ...run.env };
  const access = accessFor(run, request);
  const state = new CallState(run.maxRetries);
  const meter = new UsageMeter(run.model);
  const context = (): Context => ({
    ...{ now: Date.now(), zone: env.TZ || undefined, used: request.resume?.used },
    ...{ cwd, isSandboxed: sandbox !== undefined, inputOf: (id) => state.inputOf(id) },
  });
  const stop = new AbortController();
  const announce = announcer(request);
  let grace: NodeJS.Timeout | undefined;
  let fault: { cause: unknown } | undefined;
  let ended = false;

  const emit = (event: AgentEvent) => {
    if (ended) return;
    meter.take(event);
    state.take(event, context());
    // Between two requests, so that what was paid for has been done.
    if (event.type === "tool-ended" && !state.settled && !state.busy) enforceBudget();
    try {
      announce(event);
    } catch (cause) {
      // The caller could not record something. That is pawl's fault, and is thrown once the agent has been stopped.
      fault ??= { cause };
    }
    if (fault || state.stage === "fatal") stop.abort();
    clearTimeout(grace);
    if (state.stage === "over") grace = setTimeout(() => stop.abort(), GRACE_MS);
  };
  const enforceBudget = () => {
    const usage = meter.total(prices);
    const over =
      usage && overBudget({ maxCost: request.maxUsd, maxTokens: request.maxTokens }, spendOf(usage), "The call");
    if (over) emit({ type: "failed", failure: { kind: "budget", error: over.reason, fix: over.hint }, fatal: true });
  };
  const onLine: ProcessSpec["onLine"] = (line, stream) => {
    if (stream === "stderr") state.stderr.add(`${line}\n`);
    const events = run.read(line, stream, context());
    const isOutput = stream === "stderr" || events.some(({ type }) => type === "tool-ended");
    const refused = isOutput && sandbox?.refusalIn(line, { cwd, access });
    if (refused) emit({ type: "denied", denial: { tool: "write", target: refused.path, fix: refused.fix } });
    for (const event of events) emit(event);
  };

  const interrupt = () => stop.abort();
  try {
    request.signal.addEventListener("abort", interrupt);
    run.attach?.(emit, context);
    const exit = await host.supervisor.run({
      ...{ command: run.command, args: run.args, stdin: run.stdin, pieceIn: run.pieceIn },
      ...{ env, cwd, access, log, timeoutMs, idleMs, onLine, onLeftovers },
      busy: () => state.busy || state.stage === "over",
      signal: stop.signal,
      maxLineLength: MAX_LINE,
    });
    for (const event of run.readLast?.() ?? []) emit(event);
    if (fault) throw fault.cause;
    const exitedWell = exit.end === "exited" && exit.code === 0;
    if (run.finishesByExit && exitedWell && !state.settled) emit({ type: "finished" });
    const result = state.result(exit, context());
    ended = true;
    const reported = meter.total();
    const usage = reported && reported.usd === undefined ? meter.total(await loadPrices(run.price)) : reported;
    return {
      ...forCaller(result, run, request, (text) => sandbox?.refusalIn(text, { cwd, access })),
      ...(usage && { usage }),
    };
  } finally {
    ended = true;
    clearTimeout(grace);
    request.signal.removeEventListener("abort", interrupt);
  }
}

const accessFor = ({ access }: AgentProcess, { role, writable = [] }: AgentRequest): Access => ({
  ...access,
  write: [...(access?.write ?? []), ...writable],
  readOnlyWorkspace: role !== "work",
});

function forCaller(
  result: AgentResult,
  { fixes }: AgentProcess,
  { role, signal }: AgentRequest,
  refusalIn: (text: string) => Refusal | undefined,
): AgentResult {
  // A read-only role is refused tools on purpose.
  if (result.end === "replied") return role === "work" ? result : { ...result, denials: [] };
  // What an agent reports while it is being stopped is no failure of its own.
  if (result.end === "interrupted" || signal.aborted) return { end: "interrupted" };
  const { failure } = result;
  const refused = failure.kind === "crash" && refusalIn(failure.error);
  if (refused) return { end: "failed", failure: { ...failure, kind: "sandbox", fix: refused.fix } };
  const fix = fixes[failure.kind];
  return fix ? { end: "failed", failure: { fix, ...failure } } : result;
}
