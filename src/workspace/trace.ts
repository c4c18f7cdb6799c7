import { join } from "node:path";
import { readIfPresent, removeIfPresent } from "../system/disk.ts";
import type { Store } from "./store.ts";

/** One of git's trace2 events. */
export interface TraceEvent {
  event?: string;
  /** The same for all the events of one process. */
  sid?: string;
  argv?: string[];
  name?: string;
  worktree?: string;
  hook_name?: string;
  code?: number;
}

/** Several processes write to one trace, and one may be killed in the middle of a line. */
export function eventsIn(trace: string): TraceEvent[] {
  return trace.split("\n").flatMap((line) => {
    try {
      return line.endsWith("}") ? [JSON.parse(line)] : [];
    } catch {
      return [];
    }
  });
}

export interface GitCommand {
  name: string;
  argv: string[];
  worktree?: string;
  code?: number;
}

const traceOf = ({ dir }: Store) => join(dir, "trace");

/** With these, each git command of a program says that it ran. That tells the program's doings from a person's. */
export const traceEnv = (store: Store): Record<string, string> => ({
  GIT_TRACE2_EVENT: traceOf(store),
  GIT_TRACE2_EVENT_BRIEF: "1",
  GIT_TRACE2_EVENT_NESTING: "1",
});

/** The commands that ran since the last call. Their arguments may hold secrets, so the trace is not kept. */
export function takeCommands(store: Store): GitCommand[] {
  const commands = new Map<string | undefined, GitCommand>();
  for (const { event, sid, argv = [], name = "", worktree, code } of eventsIn(readIfPresent(traceOf(store)) ?? "")) {
    if (event === "start") commands.set(sid, { name: "", argv });
    const command = commands.get(sid);
    if (command && event === "cmd_name") command.name = name;
    else if (command && event === "def_repo") command.worktree ??= worktree;
    else if (command && event === "exit") command.code = code;
  }
  removeIfPresent(traceOf(store));
  return [...commands.values()];
}
