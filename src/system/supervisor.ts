import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { markOf } from "./family.ts";
import { openLog } from "./process-log.ts";
import { runProcess } from "./run-process.ts";
import type { Mask } from "./secrets.ts";
import type { ProcessResult, ProcessSpec, Supervisor } from "./supervisor-types.ts";
import { openWatchdog } from "./watchdog.ts";

/** `token` and `endedFile` come from the lock. A token serves one supervisor at a time. */
export function openSupervisor(options: { mask: Mask; token?: string; endedFile?: string }): Supervisor {
  const { mask, token = randomUUID(), endedFile } = options;
  const watchdog = openWatchdog(token, endedFile);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const running = new Set<Promise<ProcessResult>>();
  let jobs = 0;
  let closed: Promise<void> | undefined;

  async function supervise(job: ProcessSpec): Promise<ProcessResult> {
    const log = job.log === undefined ? undefined : openLog(job.log, mask);
    try {
      if (closing.signal.aborted || job.signal?.aborted) return { end: "aborted", ms: 0 };
      watchdog.start();
      return await runProcess(job, { mark: markOf(token, ++jobs), log, watchdog, closing: closing.signal });
    } finally {
      log?.close();
    }
  }

  return {
    run(job) {
      const result = supervise(job);
      running.add(result);
      return result.finally(() => running.delete(result));
    },
    close() {
      closing.abort();
      closed ??= Promise.allSettled(running).then(watchdog.close);
      return closed;
    },
  };
}
