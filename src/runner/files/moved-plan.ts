import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../../core/changes.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { RunContext } from "../context.ts";
import { movedPlanOf } from "../start/plan-paths.ts";

// A task may move the plan, as to `completed/`. The new file is that task's change, so it goes if the task is set
// aside, and pawl keeps the plan wherever it then is.

const SHARE_OF_LINES = 0.7;

/** After work that removed the plan: looks for it among the files that the work added. */
export async function findMovedPlan(context: RunContext, before: Tree, after: Tree): Promise<void> {
  const { workspace, managed, planPaths } = context;
  const copy = (await workspace.changes(before, after)).find(
    ({ status, after: text = "" }) => status !== "modified" && isCopyOf(managed.document.text(), text),
  );
  if (!copy) return;
  writeDurably(movedPlanOf(planPaths.store), copy.path);
  if (context.repository === planPaths.repository) followPlan(context);
}

/** Call when the files of the checkout have changed. */
export function followPlan({ managed, planPaths: { root, planPath, store } }: RunContext): void {
  const target = readIfPresent(movedPlanOf(store));
  if (target === undefined) return;
  const original = join(root, planPath);
  if (existsSync(original) && isCopyOf(managed.document.text(), readIfPresent(join(root, target)) ?? ""))
    rmSync(original);
  managed.followPlan();
}

/** Marks and statuses aside, since an agent that files a plan away often ticks it too. */
function isCopyOf(plan: string, text: string): boolean {
  const linesOf = (some: string) => some.replace(/\[[ xX]\]|\b(?:true|false|[A-Z_]{4,})\b/g, "").match(/\S.*\S/g) ?? [];
  const [lines, found] = [linesOf(plan), new Set(linesOf(text))];
  return lines.length > 0 && lines.filter((line) => found.has(line)).length >= lines.length * SHARE_OF_LINES;
}
