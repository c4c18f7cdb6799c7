import { appendFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { makeFolder, readIfPresent, writeDurably } from "../../ledger/disk.ts";
import type { Places } from "../places.ts";

const ISSUE_STATE = z.object({
  issue: z.number(),
  repo: z.string(),
  branch: z.string(),
  phase: z.string(),
  /** The ids of pawl's comments, by what each is about. */
  comments: z.record(z.string(), z.number()),
});

export type IssueState = z.infer<typeof ISSUE_STATE>;

const fileOf = ({ root, folderPath }: Places) => join(root, folderPath, "issue-state.json");

/** It is only a cache, so one that is damaged counts as none. */
export function readIssueState(places: Places): IssueState | undefined {
  try {
    return ISSUE_STATE.parse(JSON.parse(readIfPresent(fileOf(places)) ?? ""));
  } catch {
    return undefined;
  }
}

export function writeIssueState(places: Places, state: IssueState): void {
  writeDurably(fileOf(places), `${JSON.stringify(state, null, 2)}\n`);
}

export function removeIssueState(places: Places): void {
  rmSync(fileOf(places), { force: true });
}

/** The plan's folder travels in the record, so it stays out of the pull request and out of `git status`. */
export function ignoreFolder({ repository, folderPath }: Places): void {
  const file = join(repository.commonDir, "info", "exclude");
  const line = `/${folderPath}/`;
  const text = readIfPresent(file) ?? "";
  if (text.split(/\r?\n/).includes(line)) return;
  makeFolder(dirname(file));
  appendFileSync(file, `${/(^|\n)$/.test(text) ? "" : "\n"}${line}\n`);
}
