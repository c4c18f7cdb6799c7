import { findProgram } from "../environment.ts";
import { type ProcessContext, runProcess } from "../run-process.ts";
import type { ProcessResult, ProcessSpec, Sandbox } from "../supervisor-types.ts";

const SETUP_ERROR = /^(bwrap|sandbox-exec): /;

/** Runs a program in the sandbox. One that never started is reported as such, and not as having failed. */
export async function runConfined(
  spec: ProcessSpec,
  sandbox: Sandbox,
  context: ProcessContext,
): Promise<ProcessResult> {
  if (!findProgram(spec.command, spec.env, spec.cwd)) {
    return { end: "unstartable", error: `spawn ${spec.command} ENOENT`, ms: 0 };
  }
  const { prefix, env } = sandbox.confine(spec);
  const [command = "", ...args] = [...prefix, spec.command, ...spec.args];
  let lines = 0;
  let setupError: string | undefined;
  const onLine: ProcessSpec["onLine"] = (line, stream) => {
    setupError = ++lines === 1 && stream === "stderr" && SETUP_ERROR.test(line) ? line : undefined;
    spec.onLine?.(line, stream);
  };
  const result = await runProcess({ ...spec, command, args, env: { ...spec.env, ...env }, onLine }, context);
  const hasFailed = result.end === "exited" && result.code !== 0;
  return hasFailed && setupError ? { end: "unstartable", error: setupError, ms: result.ms } : result;
}
