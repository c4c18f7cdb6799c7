import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { watchLimits } from "./limits.ts";
import { readOutput } from "./output.ts";
import type { ProcessLog } from "./process-log.ts";
import { identify } from "./process-table.ts";
import { endTree, findTree, trackTree, withMark } from "./process-tree.ts";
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

/** One program, from its start until its descendants are gone. */
export async function runProcess(
  spec: ProcessSpec,
  { mark, log, watchdog, closing }: ProcessContext,
): Promise<ProcessResult> {
  const epochMs = Date.now();
  let child: ChildProcessWithoutNullStreams;
  try {
    const env = withMark({ ...spec.env, PWD: resolve(spec.cwd) }, mark);
    child = spawn(spec.command, spec.args, { cwd: spec.cwd, env, detached: true });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
  } catch (error) {
    // Node reports a missing folder as if the program were missing.
    const reason = existsSync(spec.cwd) ? (error as Error).message : `the folder ${spec.cwd} does not exist`;
    return { end: "unstartable", error: reason, ms: 0 };
  }
  const leader = identify(child.pid);
  const tree = { mark, since: leader.started, roots: [leader], birth: { pid: leader.pid, epochMs } };
  watchdog.guard(mark, tree.roots);
  const stopTracking = trackTree(tree, (roots) => watchdog.guard(mark, roots));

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
  const limits = watchLimits(spec, (end) => settle({ end }));
  const drain = readOutput(child, spec, log, { onOutput: limits.onOutput, failed });
  child.on("exit", (code, signal) =>
    settle(signal ? { end: "signalled", signal } : { end: "exited", code: code ?? 1 }),
  );
  for (const signal of [spec.signal, closing]) signal?.addEventListener("abort", abort);
  feedInput(child, spec.stdin);

  const result = { ...(await ended), ms: Math.round(limits.awakeMs()) };
  limits.stop();
  stopTracking();
  for (const signal of [spec.signal, closing]) signal?.removeEventListener("abort", abort);
  const lingers = spec.linger && result.end === "exited";
  const areAlive = async () => (await findTree(tree)).length > 0;
  const hasLeftovers = await areAlive();
  if (hasLeftovers && result.end === "exited") await spec.onLeftovers?.(areAlive).catch(failed);
  if (hasLeftovers && !lingers) await endTree(tree);
  watchdog.guard(mark, lingers ? await findTree(tree) : []);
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
