import { resolve } from "node:path";
import type { ShellCommand } from "../checks/guard/shell-commands.ts";
import type { Mask } from "../system/secrets.ts";
import { findHookLocation, type HookLocation, realPath } from "./location.ts";
import { isPolling, shellTarget } from "./target.ts";

/** One event, from the JSON that Claude Code sends and that Codex and pawl's extension for pi copy. */
export interface HookCall extends HookLocation {
  session: string;
  cwd: string;
  id: string;
  tool: string;
  /** What the tool acts on, masked: a file, an address, or the gist of a command. */
  target: string;
  isPolling: boolean;
  commands: ShellCommand[];
  /** Absolute. `isRemoved` takes in all that is inside. */
  writes: { path: string; isRemoved: boolean }[];
  error: string;
  isInterrupt: boolean;
  mask: Mask;
}

const EDITS = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/;
const LONGEST_TARGET = 4_000;

export async function readCall(json: string, mask: Mask): Promise<HookCall> {
  const event = fields(parse(json));
  const input = fields(event.tool_input);
  const cwd = realPath(resolve(text(event.cwd)));
  const tool = text(event.tool_name);
  const named = text(input.file_path) || text(input.notebook_path);
  const file = named && realPath(resolve(cwd, named));
  const shell = tool === "Bash" || tool === "apply_patch" ? await readShell(tool, text(input.command), cwd) : undefined;
  const target = file || text(input.url) || (shell ? shellTarget(shell.commands, cwd) : JSON.stringify(input));
  return {
    ...findHookLocation(cwd),
    // A subagent's failures are its own.
    session: text(event.session_id) + text(event.agent_id),
    cwd,
    id: text(event.tool_use_id),
    tool,
    target: mask(target).slice(0, LONGEST_TARGET),
    isPolling: isPolling(tool, shell?.commands ?? []),
    commands: shell?.commands ?? [],
    writes: shell?.writes ?? (file && EDITS.test(tool) ? [{ path: file, isRemoved: false }] : []),
    error: text(event.error),
    isInterrupt: event.is_interrupt === true,
    mask,
  };
}

async function readShell(tool: string, command: string, cwd: string) {
  const { shellCommands, writtenPaths } = await import("./shell.ts");
  const commands =
    tool === "Bash"
      ? shellCommands(command, cwd)
      : shellCommands(tool, cwd).map((each) => ({ ...each, input: command }));
  return {
    commands,
    writes: commands.flatMap(writtenPaths).map((write) => ({ ...write, path: realPath(write.path) })),
  };
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new Error("stdin is not JSON. An agent calls this command, with the event on stdin.");
  }
}

const fields = (value: unknown) => (typeof value === "object" && value ? (value as Record<string, unknown>) : {});
const text = (value: unknown) => (typeof value === "string" ? value : "");
