import { existsSync } from "node:fs";
import { join } from "node:path";
import { planSlug } from "../../plan/locate.ts";
import { splitAddress } from "../../plan/source.ts";
import { readIfPresent } from "../../system/disk.ts";
import type { Repository } from "../../workspace/repository.ts";

/** Where one plan's files are. `planPath` and `folderPath` are from the repository root, and the rest absolute. */
export type PlanPaths = ReturnType<typeof planPathsOf>;

export function planPathsOf(repository: Repository, address: string) {
  const { root } = repository;
  const { path: planPath } = splitAddress(address);
  const slug = planSlug(address);
  const store = join(storesOf(repository), slug);
  const folderPath = `.claude/plans/${slug}`;
  return {
    repository,
    root,
    slug,
    /** `planPath`, with the `#tag` if the file holds several plans. */
    address,
    planPath,
    folderPath,
    /** Where a task has moved the plan, for as long as it is there and not in its first place. */
    get plan(): string {
      const moved = existsSync(join(root, planPath)) ? undefined : readIfPresent(movedPlanOf(store));
      return join(root, moved !== undefined && existsSync(join(root, moved)) ? moved : planPath);
    },
    settings: join(root, "pawl.yaml"),
    progress: join(root, folderPath, "progress.md"),
    scratchpad: join(root, folderPath, "scratchpad.md"),
    discovery: join(root, folderPath, "discovery.md"),
    lock: join(repository.gitDir, "pawl"),
    store,
    ledger: join(store, "ledger.jsonl"),
    inbox: join(store, "inbox"),
    log: (seq: number, name: string) =>
      join(store, "logs", `${String(seq).padStart(6, "0")}-${name.replace(/[^\w.]+/g, "-").slice(0, 60)}`),
  };
}

/** What finds this plan again, from any folder. */
export const addressOf = ({ root, address }: PlanPaths): { plan: string; cwd: string } => ({
  plan: address,
  cwd: root,
});

export const movedPlanOf = (store: string): string => join(store, "moved-plan");

export const storesOf = ({ gitDir }: Repository): string => join(gitDir, "pawl", "plans");

/** There is one for the working tree, not for each plan, as the next command may be any. */
export const swapJournalOf = ({ lock }: PlanPaths): string => join(lock, "swapped.json");
