import { rmSync } from "node:fs";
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

/** A completed plan leaves `git status` clean. The notes of any other stay in sight, as they carry it to another clone. */
export function hideNotes({ progress }: PlanPaths, isCompleted: boolean): void {
  const path = join(dirname(progress), ".gitignore");
  const present = readIfPresent(path);
  if (isCompleted && present === undefined) writeDurably(path, IGNORES);
  if (!isCompleted && present === IGNORES) rmSync(path);
}
