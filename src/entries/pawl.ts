#!/usr/bin/env node
import { loadBundle } from "../system/load-bundle.ts";

const [command, event] = process.argv.slice(2);

// Agents wait on hooks at every tool call, so these load nothing else.
const running =
  command === "hook" && event && !event.startsWith("-")
    ? loadBundle<typeof import("../hooks/serve.ts")>("hooks.cjs").serveHook(event)
    : loadBundle<typeof import("../cli/main.ts")>("cli.cjs").main(process.argv);

/** Node ends when nothing is left to wait for, and would call that a success. */
function failUnfinished(): void {
  process.exitCode = 1;
}
process.once("beforeExit", failUnfinished);
void running.finally(() => process.off("beforeExit", failUnfinished));
