import { existsSync } from "node:fs";
import { join } from "node:path";

/** Commands that can stop half-way, each with the file in git's folder that shows it. A rebase may leave later ones too. */
const SIGNS = [
  ["am", "rebase-apply/applying"],
  ["rebase", "rebase-apply"],
  ["rebase", "rebase-merge"],
  ["merge", "MERGE_HEAD"],
  ["revert", "REVERT_HEAD"],
  ["cherry-pick", "CHERRY_PICK_HEAD"],
  ["cherry-pick", "sequencer"],
] as const;

/** The git commands that are half-way. Each is looked for only once those before it were dealt with. */
export function* unfinishedCommands(gitDir: string): Generator<string, undefined> {
  for (const [command, sign] of SIGNS) if (existsSync(join(gitDir, sign))) yield command;
}
