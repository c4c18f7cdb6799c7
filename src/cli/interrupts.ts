import { constants } from "node:os";
import { err } from "./terminal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface Interrupts {
  signal: AbortSignal;
  /** 128 plus the number of the signal that came, if one has. */
  exitCode?: number;
}

/** The first signal stops the run cleanly. The second exits at once, and the watchdog ends what is left. */
export function catchInterrupts(): Interrupts {
  const controller = new AbortController();
  const interrupts: Interrupts = { signal: controller.signal };
  // Node forgets that `nohup` told it to ignore hang-ups, but nohup also takes the output away from the terminal.
  const isOnTerminal = process.stdout.isTTY || process.stderr.isTTY;
  for (const name of SIGNALS) {
    process.on(name, () => {
      if (name === "SIGHUP" && !isOnTerminal) return;
      if (interrupts.exitCode) process.exit(interrupts.exitCode);
      interrupts.exitCode = 128 + constants.signals[name];
      err.line(["yellow", "Stopping. Press Ctrl-C again to stop at once."]);
      controller.abort();
    });
  }
  return interrupts;
}
