import { execFile } from "node:child_process";
import { resolve } from "node:path";

/** The part of pi's extension interface that pawl uses. */
export interface Pi {
  on(event: "before_agent_start" | "session_compact", handler: (event: unknown, context: Session) => unknown): void;
  on(event: "tool_call", handler: (event: ToolCall, context: Session) => unknown): void;
  on(event: "tool_result", handler: (event: ToolResult, context: Session) => unknown): void;
  sendMessage(message: ReturnType<typeof note>): void;
}

interface Session {
  cwd: string;
  sessionManager: { getSessionId(): string };
}

interface ToolCall {
  toolName: string;
  toolCallId: string;
  input: Record<string, unknown>;
}

interface ToolResult extends ToolCall {
  content: { type: string; text?: string }[];
  isError: boolean;
}

interface Answer {
  permissionDecision?: string;
  permissionDecisionReason?: string;
  additionalContext?: string;
}

const TOOL_NAMES: Record<string, string> = { bash: "Bash", edit: "Edit", write: "Write", read: "Read" };
const TIMEOUT_MS = 60_000;

/** Gives pi's events to the hook program in Claude Code's shapes, so that one program serves every agent. */
export function serveHooks(pi: Pi, hook: string[]): void {
  pi.on("before_agent_start", async (_, context) => {
    const { additionalContext } = await ask(hook, "SessionStart", context, { source: "startup" });
    return additionalContext ? { message: note(additionalContext) } : undefined;
  });

  pi.on("session_compact", async (_, context) => {
    const { additionalContext } = await ask(hook, "SessionStart", context, { source: "compact" });
    if (additionalContext) pi.sendMessage(note(additionalContext));
  });

  pi.on("tool_call", async (call, context) => {
    const answer = await ask(hook, "PreToolUse", context, toolFields(call, context));
    return answer.permissionDecision === "deny" ? { block: true, reason: answer.permissionDecisionReason } : undefined;
  });

  pi.on("tool_result", async (result, context) => {
    const output = result.content.map(({ text }) => text ?? "").join("");
    const fields = toolFields(result, context);
    const { additionalContext: text } = result.isError
      ? await ask(hook, "PostToolUseFailure", context, { ...fields, error: output })
      : await ask(hook, "PostToolUse", context, { ...fields, tool_response: { stdout: output } });
    return text ? { content: [...result.content, { type: "text", text }] } : undefined;
  });
}

const note = (content: string) => ({ customType: "pawl", content, display: false });

function toolFields({ toolName, toolCallId, input }: ToolCall, { cwd }: Session) {
  // pi lets a path start with `@`, and drops it.
  const file = typeof input.path === "string" ? { file_path: resolve(cwd, input.path.replace(/^@/, "")) } : {};
  return { tool_name: TOOL_NAMES[toolName] ?? toolName, tool_use_id: toolCallId, tool_input: { ...input, ...file } };
}

/** Fails open: a hook that is missing, crashes, hangs or prints something else has no opinion. */
async function ask(
  [program = "", ...args]: string[],
  event: string,
  context: Session,
  fields: object,
): Promise<Answer> {
  try {
    const { cwd, sessionManager } = context;
    const stdout = await new Promise<string>((done) => {
      const options = { cwd, timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
      const child = execFile(program, [...args, event], options, (error, printed) => done(error ? "" : printed));
      child.stdin?.on("error", () => {});
      child.stdin?.end(
        JSON.stringify({ session_id: sessionManager.getSessionId(), cwd, hook_event_name: event, ...fields }),
      );
    });
    return JSON.parse(stdout).hookSpecificOutput ?? {};
  } catch {
    return {};
  }
}
