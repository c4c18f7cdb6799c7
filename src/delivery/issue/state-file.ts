import { appendFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { makeFolder, readIfPresent, writeDurably } from "../../system/disk.ts";

const ISSUE_STATE = z.object({
  issue: z.union([z.number(), z.string()]),
  repo: z.string(),
  branch: z.string(),
  phase: z.string(),
  /** The ids of pawl's comments, by what each is about. */
  comments: z.record(z.string(), z.union([z.number(), z.string()])),
});

export type IssueState = z.infer<typeof ISSUE_STATE>;

const fileOf = ({ root, folderPath }: PlanPaths) => join(root, folderPath, "issue-state.json");

/** It is only a cache, so one that is damaged counts as none. */
export function readIssueState(planPaths: PlanPaths): IssueState | undefined {
  try {
    return ISSUE_STATE.parse(JSON.parse(readIfPresent(fileOf(planPaths)) ?? ""));
  } catch {
    return undefined;
  }
}

export function writeIssueState(planPaths: PlanPaths, state: IssueState): void {
  writeDurably(fileOf(planPaths), `${JSON.stringify(state, null, 2)}\n`);
}

export function removeIssueState(planPaths: PlanPaths): void {
  rmSync(fileOf(planPaths), { force: true });
}

/** The plan's folder travels in the record, so it stays out of the pull request and out of `git status`. */
export function ignoreFolder({ repository, folderPath }: PlanPaths): void {
  const file = join(repository.commonDir, "info", "exclude");
  const line = `/${folderPath}/`;
  const text = readIfPresent(file) ?? "";
  if (text.split(/\r?\n/).includes(line)) return;
  makeFolder(dirname(file));
  appendFileSync(file, `${/(^|\n)$/.test(text) ? "" : "\n"}${line}\n`);
}
