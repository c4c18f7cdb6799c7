import type { AgentFailureKind } from "../core/agent.ts";
import type { ProcessSpec } from "../system/supervisor-types.ts";
import type { AgentEvent, AgentHost, Context } from "./adapter.ts";
import type { AgentRequest, AgentResult } from "./agent.ts";
import { CallState } from "./call-state.ts";

/** How long an agent that has said its last word may take to save its session and exit. */
const GRACE_MS = 5000;
/** One event can hold a whole file. */
const MAX_LINE = 32_000_000;
const MAX_ACTIVITY = 120;
/** Until the model has answered, a session may not be saved, or may not hold the prompt. */
const ANSWERS: AgentEvent["type"][] = ["tool-started", "text", "finished"];

export interface AgentProcess extends Pick<ProcessSpec, "command" | "args" | "stdin" | "pieceIn"> {
  /** Laid over the user's environment. */
  env?: ProcessSpec["env"];
  maxRetries?: number;
  /** How a person mends each kind of failure, for this agent. */
  fixes: Partial<Record<AgentFailureKind, string>>;
  /** Set for a program that has no last event: exit status 0 is its way to say that it finished. */
  finishesByExit?: boolean;
  read(line: string, stream: "stdout" | "stderr", context: Context): AgentEvent[];
  /** For events that do not come line by line. It is called before the program starts. */
  attach?(emit: (event: AgentEvent) => void, context: () => Context): void;
}

/** Runs one call of any agent under the supervisor. */
export async function runAgentProcess(run: AgentProcess, request: AgentRequest, host: AgentHost): Promise<AgentResult> {
  if (request.signal.aborted) return { end: "interrupted" };
  const env = { ...host.env, ...request.env, ...run.env };
  const context = (): Context => ({ now: Date.now(), zone: env.TZ || undefined, used: request.resume?.used });
  const state = new CallState(run.maxRetries);
  const stop = new AbortController();
  let newSession: string | undefined;
  let announcedSession: string | undefined;
  let grace: NodeJS.Timeout | undefined;
  let fault: { cause: unknown } | undefined;
  let ended = false;

  const announce = (event: AgentEvent) => {
    if (event.type === "session" && event.id !== announcedSession) newSession = event.id;
    if (newSession && ANSWERS.includes(event.type)) {
      [announcedSession, newSession] = [newSession, undefined];
      request.onSession(announcedSession);
    }
    if (event.type === "tool-started") request.onActivity(oneLine(event.text));
    if (event.type === "retrying") request.onActivity(oneLine(`Retrying: ${event.failure.error}`));
  };
  const emit = (event: AgentEvent) => {
    if (ended) return;
    state.take(event, context());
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

  const interrupt = () => stop.abort();
  try {
    request.signal.addEventListener("abort", interrupt);
    run.attach?.(emit, context);
    const { cwd, log, timeoutMs, idleMs } = request;
    const exit = await host.supervisor.run({
      ...{ command: run.command, args: run.args, stdin: run.stdin, env, cwd, log, timeoutMs, idleMs },
      pieceIn: run.pieceIn,
      busy: () => state.busy || state.stage === "over",
      signal: stop.signal,
      maxLineLength: MAX_LINE,
      onLine(line, stream) {
        if (stream === "stderr") state.stderr.add(`${line}\n`);
        for (const event of run.read(line, stream, context())) emit(event);
      },
    });
    if (fault) throw fault.cause;
    const exitedWell = exit.end === "exited" && exit.code === 0;
    if (run.finishesByExit && exitedWell && !state.settled) emit({ type: "finished" });
    return forCaller(state.result(exit, context()), run, request);
  } finally {
    ended = true;
    clearTimeout(grace);
    request.signal.removeEventListener("abort", interrupt);
  }
}

function forCaller(result: AgentResult, { fixes }: AgentProcess, { role, signal }: AgentRequest): AgentResult {
  // A read-only role is refused tools on purpose.
  if (result.end === "replied") return role === "work" ? result : { ...result, denials: [] };
  // What an agent reports while it is being stopped is no failure of its own.
  if (result.end === "interrupted" || signal.aborted) return { end: "interrupted", usage: result.usage };
  const fix = fixes[result.failure.kind];
  return fix ? { ...result, failure: { fix, ...result.failure } } : result;
}

const oneLine = (text: string): string =>
  text
    .slice(0, MAX_ACTIVITY)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
