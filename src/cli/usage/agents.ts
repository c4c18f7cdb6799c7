import manifest from "../../../package.json" with { type: "json" };
import type { Define } from "./define.ts";

export function agentCommands(command: Define): void {
  command("mcp", "serve a plan to an interactive agent, over stdio", "mcp").action(async () =>
    (await import("../../mcp/server.ts")).serve(manifest.version),
  );
  command("hook <event>", "answer an agent's hook, from JSON on stdin", "hook PreToolUse").action(async (event) =>
    (await import("../../hooks/serve.ts")).serveHook(event),
  );
}
