#!/usr/bin/env node
export {};

const [command, event] = process.argv.slice(2);

// Agents wait on hooks at every tool call, so these load nothing else.
if (command === "hook" && event && !event.startsWith("-")) await (await import("../hooks/serve.ts")).serveHook(event);
else await (await import("../cli/main.ts")).main(process.argv);
