import { join } from "node:path";
import { PawlError } from "../core/errors.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { readIfPresent, writeDurably } from "../system/disk.ts";
import type { Repository } from "../workspace/repository.ts";
import { startDetached } from "./detach.ts";

/** The command that last ran a plan, an issue or an epic, less the flags that were decisions for that one run. */
export interface LastCommand {
  args: string[];
  cwd: string;
}

const RUN_COMMANDS = ["work", "full", "team", "issue", "epic"];

const fileIn = (folder: string) => join(folder, "command.json");

/** `folder` is the plan's store, or the epic's. */
export function rememberCommand(folder: string, command: LastCommand): void {
  const text = JSON.stringify(command);
  if (readIfPresent(fileIn(folder)) !== text) writeDurably(fileIn(folder), text);
}

export function lastCommand(folder: string): LastCommand | undefined {
  const command: LastCommand | undefined = JSON.parse(readIfPresent(fileIn(folder)) ?? "null") ?? undefined;
  return command && RUN_COMMANDS.includes(command.args[0] ?? "") ? command : undefined;
}

export const commandLine = ({ args }: LastCommand): string => ["pawl", ...args.map(shellWord)].join(" ");

/** Starts the last command again, apart from this process. */
export async function resumeLastCommand(repository: Repository, folder: string): Promise<{ pid: number; log: string }> {
  const command = lastCommand(folder);
  if (!command) throw new PawlError("usage", "No command has run it in this clone.", "Start it once in a terminal.");
  const outcome = await startDetached(repository, command.args, command.cwd);
  if ("pid" in outcome) return outcome;
  throw new PawlError("usage", outcome.output.trim().slice(-2000) || `It ended with exit code ${outcome.exitCode}.`);
}
