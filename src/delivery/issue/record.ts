import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { PawlError } from "../../core/errors.ts";
import type { RecordFacts, WorkRecord } from "../../core/issue/view.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import type { Refs } from "../../forge/remote.ts";
import { entriesInProgress, missingFromProgress } from "../../ledger/progress.ts";
import { readHistory } from "../../ledger/read.ts";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { pointerOf, worktreeOf } from "../../runner/start/plan-worktree.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { Git } from "../../workspace/git.ts";
import { readMessage, readObjects, writeBlob, writeCommit, writeTree } from "../../workspace/objects.ts";
import { commitAt } from "../../workspace/repository.ts";
import type { IssueContext } from "./issue-context.ts";

/** With the branch, these files of the plan's folder are all that another clone needs. */
const FILES = ["discovery.md", "plan.md", "scratchpad.md", "progress.md"];

const FACTS: z.ZodType<RecordFacts> = z.object({
  branch: z.string(),
  base: z.string().optional(),
  head: z.string().optional(),
  verified: z.string().optional(),
  usd: z.number().optional(),
  tokens: z.number().optional(),
});

export const recordRef = (issue: IssueKey): string => `refs/pawl/records/${issue}`;

export async function fetchRecord(
  { remote, git }: Pick<Connection, "remote" | "git">,
  listed: Refs,
  issue: IssueKey,
): Promise<WorkRecord | undefined> {
  const commit = (await remote.download(listed, recordRef(issue)))[recordRef(issue)];
  if (!commit) return undefined;
  const message = await readMessage(git, commit);
  try {
    return { commit, facts: FACTS.parse(JSON.parse(message)) };
  } catch {
    const fix = `To start again: git push origin --delete ${recordRef(issue)}`;
    throw new PawlError("usage", `${recordRef(issue)} on origin is not a record that pawl can read.`, fix);
  }
}

/** The plan's folder as it is now, as the record that follows `last`. Nothing is pushed. */
export async function writeRecord(
  { git, planPaths, mask }: IssueContext,
  facts: RecordFacts,
  last?: WorkRecord,
): Promise<WorkRecord> {
  const blobs: Record<string, string> = {};
  for (const name of FILES) {
    const text = readIfPresent(join(planPaths.root, planPaths.folderPath, name));
    // The ledger was masked as it was written, and a second pass could break its checksums.
    const stored = name === "progress.md" ? completed(planPaths, text) : text && mask(text);
    if (stored !== undefined) blobs[name] = await writeBlob(git, stored);
  }
  const tree = await writeTree(git, blobs);
  const message = JSON.stringify(facts);
  if (last && JSON.stringify(last.facts) === message && (await commitAt(git, `${last.commit}:`)) === tree) return last;
  return { facts, commit: await writeCommit(git, tree, last ? [last.commit] : [], message) };
}

/** A power cut may have taken the end of `progress.md`, which is never synced, and only a run would put it back. */
const completed = (planPaths: PlanPaths, progress = "") =>
  progress + missingFromProgress(progress, readHistory(planPaths).entries) || undefined;

/** Whether the record has events that this working tree's ledger lacks. */
export async function isRecordAhead({ git, planPaths }: IssueContext, { commit }: WorkRecord): Promise<boolean> {
  const latest = entriesInProgress((await fileIn(git, commit, "progress.md")) ?? "").at(-1);
  return latest !== undefined && readHistory(planPaths).entries[latest.seq - 1]?.sum !== latest.sum;
}

/** Puts the record in place of the local plan and ledger, which are kept aside. */
export async function restoreRecord({ git, planPaths, note }: IssueContext, { commit }: WorkRecord): Promise<void> {
  const folder = join(planPaths.root, planPaths.folderPath);
  const aside = join(planPaths.repository.commonDir, "pawl", "superseded", `${planPaths.slug}-${Date.now()}`);
  const files = await Promise.all(FILES.map(async (name) => [name, await fileIn(git, commit, name)] as const));
  const worktree = worktreeOf(planPaths);
  const hasOwn = existsSync(folder) || existsSync(planPaths.ledger);
  for (const path of hasOwn ? [folder, planPaths.store].filter((each) => existsSync(each)) : [])
    cpSync(path, aside, { recursive: true });
  if (existsSync(aside)) note(`Another clone has gone further. This one's plan and ledger are kept in ${aside}`);

  // progress.md goes first and comes last, so that after a crash in here the record is still ahead.
  rmSync(planPaths.progress, { force: true });
  rmSync(planPaths.store, { recursive: true, force: true });
  if (worktree) writeDurably(pointerOf(planPaths), worktree);
  for (const [name, text] of files) {
    if (text === undefined) rmSync(join(folder, name), { force: true });
    else writeDurably(join(folder, name), text);
  }
}

async function fileIn(git: Git, commit: string, name: string): Promise<string | undefined> {
  return (await readObjects(git, [`${commit}:${name}`]))[0]?.toString();
}
