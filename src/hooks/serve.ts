import { readFileSync, writeFileSync } from "node:fs";
import { secretMask } from "../system/secrets.ts";
import { afterEdit } from "./after-edit.ts";
import { beforeTool } from "./before-tool.ts";
import { type HookCall, readCall } from "./call.ts";
import { afterSuccess } from "./failure-streaks.ts";
import { sessionStart } from "./session-start.ts";
import { readStreaks, saveStreaks } from "./streak-store.ts";

type Handler = (call: HookCall) => Promise<string | undefined> | string | undefined;

const HANDLERS = new Map<string, Handler>([
  ["SessionStart", sessionStart],
  ["PreToolUse", beforeTool],
  ["PostToolUse", afterTool],
  ["PostToolUseFailure", async (call) => (await import("./after-failure.ts")).afterFailure(call)],
]);

/** Answers one event, from stdin to stdout. It fails open: whatever goes wrong, the agent carries on. */
export async function serveHook(event: string): Promise<void> {
  const mask = secretMask(process.env);
  try {
    const handler = HANDLERS.get(event);
    if (!handler) throw new Error(`there is no event "${event}". Use one of ${[...HANDLERS.keys()].join(", ")}.`);
    const text = await handler(await readCall(readFileSync(0, "utf8"), mask));
    if (!text) return;
    const answer =
      event === "PreToolUse"
        ? { permissionDecision: "deny", permissionDecisionReason: mask(`pawl denied this. ${text}`) }
        : { additionalContext: mask(text) };
    writeFileSync(1, JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...answer } }));
  } catch (error) {
    process.stderr.write(`pawl hook: ${mask(error instanceof Error ? error.message : String(error))}\n`);
  }
}

function afterTool(call: HookCall): Promise<string> {
  saveStreaks(call, afterSuccess(readStreaks(call), call));
  return afterEdit(call);
}
