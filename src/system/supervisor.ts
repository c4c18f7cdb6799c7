import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { openLog } from "./process-log.ts";
import { markOf } from "./process-tree.ts";
import { runProcess } from "./run-process.ts";
import { runConfined } from "./sandbox/run-confined.ts";
import type { Mask } from "./secrets.ts";
import type { ProcessResult, ProcessSpec, Sandbox, Supervisor } from "./supervisor-types.ts";
import { openWatchdog } from "./watchdog.ts";

interface SupervisorOptions {
  mask: Mask;
  /** This and `endedFile` come from the lock. A token serves one supervisor at a time. */
  token?: string;
  endedFile?: string;
  sandbox?: Sandbox;
}

export function openSupervisor({ mask, token = randomUUID(), endedFile, sandbox }: SupervisorOptions): Supervisor {
  const watchdog = openWatchdog(token, endedFile, sandbox?.temp);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const running = new Set<Promise<ProcessResult>>();
  let started = 0;
  let closed: Promise<void> | undefined;

  async function supervise(spec: ProcessSpec): Promise<ProcessResult> {
    const log = spec.log === undefined ? undefined : openLog(spec.log, mask);
    try {
      if (closing.signal.aborted || spec.signal?.aborted) return { end: "aborted", ms: 0 };
      watchdog.start();
      const context = { mark: markOf(token, ++started), log, watchdog, closing: closing.signal };
      return await (sandbox && !spec.trusted ? runConfined(spec, sandbox, context) : runProcess(spec, context));
    } finally {
      log?.close();
    }
  }

  return {
    sandbox,
    run(spec) {
      const result = supervise(spec);
      running.add(result);
      return result.finally(() => running.delete(result));
    },
    close() {
      closing.abort();
      closed ??= Promise.allSettled(running).then(watchdog.close).finally(sandbox?.close);
      return closed;
    },
  };
}
