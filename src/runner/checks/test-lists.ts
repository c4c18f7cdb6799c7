import { rmSync } from "node:fs";
import { join } from "node:path";
import { lostTests } from "../../checks/lost-tests.ts";
import type { CheckExecution, TestList } from "../../checks/run-check.ts";
import type { Suspicion } from "../../core/changes.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { Open, RunContext } from "../context.ts";
import { digest } from "../files/pins.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

/** The tests that a check ran on accepted work, and on the latest attempt, which may yet be refused. */
interface Lists {
  accepted?: TestList;
  offered?: { task: string; tests: TestList };
}

/** Remembers which tests each check ran, and doubts an attempt after which fewer do. */
export function compareTestLists(
  context: RunContext,
  request: Open<"check-started">,
  runs: CheckExecution[],
): Suspicion[] {
  const { planPaths, state } = context;
  const task = request.purpose === "task" ? request.tasks.at(-1) : undefined;
  if (!task && request.purpose !== "baseline" && request.purpose !== "gate") return [];
  return runs.flatMap(({ check, result, tests }) => {
    if (!tests || result.status !== "passed") return [];
    const path = join(folderOf(planPaths), digest(check.name));
    const { accepted: older, offered }: Lists = JSON.parse(readIfPresent(path) ?? "{}");
    const accepted = offered && state.tasks.get(offered.task)?.state === "done" ? offered.tests : older;
    const lists: Lists = task ? { accepted, offered: { task, tests } } : { accepted: tests };
    writeDurably(path, JSON.stringify(lists));
    const detail = task && accepted && lostTests(accepted, tests);
    return detail ? { kind: "tests-lost", paths: [], detail, allowedBy: "tests" } : [];
  });
}

/** A person may remove any test they like. */
export const forgetTestLists = (planPaths: PlanPaths): void =>
  rmSync(folderOf(planPaths), { recursive: true, force: true });

const folderOf = ({ store }: PlanPaths) => join(store, "tests");
