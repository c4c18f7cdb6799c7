import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { endFamily, findFamily, withMark } from "./family.ts";
import { watchLimits } from "./limits.ts";
import { readOutput } from "./output.ts";
import type { ProcessLog } from "./process-log.ts";
import { identify } from "./process-table.ts";
import type { ProcessResult, ProcessSpec } from "./supervisor-types.ts";
import type { Watchdog } from "./watchdog.ts";

type Untimed<Result> = Result extends unknown ? Omit<Result, "ms"> : never;
type Ending = Untimed<ProcessResult>;

export interface ProcessContext {
  mark: string;
  log: ProcessLog | undefined;
  watchdog: Watchdog;
  /** Aborts when the supervisor closes. */
  closing: AbortSignal;
}

/** One job, from its start until its descendants are gone. */
export async function runProcess(
  job: ProcessSpec,
  { mark, log, watchdog, closing }: ProcessContext,
): Promise<ProcessResult> {
  const epochMs = Date.now();
  let child: ChildProcessWithoutNullStreams;
  try {
    const env = withMark({ ...job.env, PWD: resolve(job.cwd) }, mark);
    child = spawn(job.command, job.args, { cwd: job.cwd, env, detached: true });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
  } catch (error) {
    // Node reports a missing folder as if the program were missing.
    const reason = existsSync(job.cwd) ? (error as Error).message : `the folder ${job.cwd} does not exist`;
    return { end: "unstartable", error: reason, ms: 0 };
  }
  const leader = identify(child.pid);
  const family = { mark, since: leader.started, roots: [leader], birth: { pid: leader.pid, epochMs } };
  watchdog.guard(mark, family.roots);

  let settle: (ending: Ending) => void = () => {};
  const ended = new Promise<Ending>((done) => {
    settle = done;
  });
  const failures: unknown[] = [];
  const abort = () => settle({ end: "aborted" });
  const failed = (error: unknown) => {
    failures.push(error);
    abort();
  };
  const limits = watchLimits(job, (end) => settle({ end }));
  const drain = readOutput(child, job, log, { heard: limits.heard, failed });
  child.on("exit", (code, signal) =>
    settle(signal ? { end: "signalled", signal } : { end: "exited", code: code ?? 1 }),
  );
  for (const signal of [job.signal, closing]) signal?.addEventListener("abort", abort);
  feedInput(child, job.stdin);

  const result = { ...(await ended), ms: Math.round(limits.awakeMs()) };
  limits.stop();
  for (const signal of [job.signal, closing]) signal?.removeEventListener("abort", abort);
  const lingers = job.linger && result.end === "exited";
  if (!lingers) await endFamily(family);
  watchdog.guard(mark, lingers ? await findFamily(family) : []);
  await drain();
  child.stdin.destroy();
  // What lingers would die of a closed pipe, so its output is read on and dropped.
  for (const pipe of [child.stdout, child.stderr]) lingers ? (pipe as Socket).unref() : pipe.destroy();
  if (failures.length > 0) throw failures[0];
  return result;
}

function feedInput({ stdin }: ChildProcessWithoutNullStreams, input: ProcessSpec["stdin"]): void {
  // A program is free to exit without reading its input.
  stdin.on("error", () => {});
  if (typeof input === "object") input.on("error", () => stdin.end()).pipe(stdin);
  else stdin.end(input);
}
