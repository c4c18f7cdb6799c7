import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

const IGNORES = `# This plan is completed, so git need not see pawl's notes on it.
/.gitignore
/progress.md
/scratchpad.md
/discovery.md
/reviews/*-review.md
`;

export const ignoreFileOf = ({ progress }: PlanPaths): string => join(dirname(progress), ".gitignore");

/** A completed plan leaves `git status` clean. The notes of any other stay in sight, as they carry it to another clone. */
export function hideNotes(planPaths: PlanPaths, isCompleted: boolean): void {
  const path = ignoreFileOf(planPaths);
  const present = readIfPresent(path);
  if (isCompleted && present === undefined) writeDurably(path, IGNORES);
  // A power cut can leave the file of a commit empty.
  if (!isCompleted && (present === IGNORES || present === "")) rmSync(path);
}

/** Keeps the notes out of a commit whose hook runs `git add -A`. */
export async function withNotesHidden<Value>(planPaths: PlanPaths, act: () => Promise<Value>): Promise<Value> {
  const path = ignoreFileOf(planPaths);
  if (existsSync(path)) return act();
  writeFileSync(path, IGNORES);
  return act().finally(() => rmSync(path, { force: true }));
}
