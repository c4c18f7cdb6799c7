#!/usr/bin/env node
import { loadBundle } from "../system/load-bundle.ts";

const [command, event] = process.argv.slice(2);

// Agents wait on hooks at every tool call, so these load nothing else.
if (command === "hook" && event && !event.startsWith("-"))
  await loadBundle<typeof import("../hooks/serve.ts")>("hooks.cjs").serveHook(event);
else await loadBundle<typeof import("../cli/main.ts")>("cli.cjs").main(process.argv);
