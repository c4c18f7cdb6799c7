#!/usr/bin/env node
export {};

const [command, event] = process.argv.slice(2);

// Agents wait on hooks at every tool call, so these load nothing else.
if (command === "hook" && event && !event.startsWith("-")) await (await import("../hooks/serve.ts")).serveHook(event);
else {
  // Left to grow, the young heap doubles pawl's size, and so the time that it takes to start each program.
  if (command !== "status") (await import("node:v8")).setFlagsFromString("--semi-space-growth-factor=1");
  await (await import("../cli/main.ts")).main(process.argv);
}
