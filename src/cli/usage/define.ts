import { type Command, Option } from "commander";
import { PawlError } from "../../core/errors.ts";
import { type IssueKey, KEY_PATTERN, keyOf } from "../../core/issue-key.ts";
import { deadlineOf } from "../until.ts";

/** Adds a command, with the examples that its help shows. */
export type Define = (usage: string, summary: string, ...examples: string[]) => Command;

export const PLAN = "the plan's file, folder or slug";

export const whichPlan = (): Option => new Option("--plan <plan>", `${PLAN} (default: the one that ran last)`);

/** Anything but plain digits is refused later, with the flag's name. */
export const number = (text: string): number => (/^\d*\.?\d+$/.test(text) ? Number(text) : Number.NaN);

export function issueKey(text: string): IssueKey {
  const key = new RegExp(`^#?(${KEY_PATTERN})$`).exec(text.trim().toUpperCase())?.[1];
  if (key) return keyOf(key);
  throw new PawlError("usage", `"${text}" is not the number of an issue.`, "Give it as in: 42, or a key as in: ENG-12");
}

/** The flags of every command that runs agents. */
export const withRunFlags = (command: Command): Command =>
  command
    .option("--agent <name>", "claude, codex, gemini, copilot or another; with commas, in fallback order")
    .option("--jobs <n>", "how many tasks or stories may run side by side (default: 1)", number)
    .option("--tries <n>", "make a retry this many attempts at once, and keep the best (default: 1)", number)
    .option(
      "--max-retries <n>",
      "how many more attempts a task gets after its first (default: 2, or 3 in the full lifecycle)",
      number,
    )
    .option("--max-blockers <n>", "start no task once this many are blocked (default: 5)", number)
    .option("--max-cycles <n>", "how many repairs each gate may have (default: 10)", number)
    .option("--max-cost <usd>", "stop at this cost, counted over all runs", number)
    .option("--max-tokens <n>", "stop at this many tokens, counted over all runs", number)
    .option("--sandbox", "confine agents, checks and hooks to the workspace")
    .option("--no-sandbox", "run unconfined, whatever was set or given before")
    .option("--until <when>", "start no call after this time of day (07:00) or length (8h)", (text) => deadlineOf(text))
    .option("--stay", "where a run would stop for a person, wait for the decision and go on")
    .option("--detach", "run in the background, and print how to watch and stop it")
    .option("--skip-blockers", "skip the blocked tasks, so that those that depend on them can run")
    .option("--allow-red", "start even if tests already fail, and excuse each until it first passes")
    .option("--known-red", "the same, and excuse them at the final gate too")
    .option("--accept-changes", "accept edits to the plan or pawl.yaml made after a crash")
    .option("--yes", "give every approval, and ask no questions")
    .option("--json", "print events on stdout, one per line");
