import { rmSync } from "node:fs";
import { join } from "node:path";
import { lostTests } from "../checks/lost-tests.ts";
import type { TestList } from "../checks/run-check.ts";
import type { Suspicion } from "../core/changes.ts";
import { readIfPresent, writeDurably } from "../ledger/disk.ts";
import type { Ran } from "./check-round.ts";
import { digest } from "./pins.ts";
import type { Places } from "./places.ts";
import type { Open, Session } from "./session.ts";

/** The tests that a check ran on accepted work, and on the latest attempt, which may yet be refused. */
interface Lists {
  accepted?: TestList;
  offered?: { task: string; tests: TestList };
}

/** Remembers which tests each check ran, and doubts an attempt after which fewer do. */
export function compareTestLists(session: Session, request: Open<"check-started">, runs: Ran[]): Suspicion[] {
  const { places, state } = session;
  const task = request.purpose === "task" ? request.tasks.at(-1) : undefined;
  if (!task && request.purpose !== "baseline" && request.purpose !== "gate") return [];
  return runs.flatMap(({ check, result, tests }) => {
    if (!tests || result.status !== "passed") return [];
    const path = join(folderOf(places), digest(check.name));
    const { accepted: older, offered }: Lists = JSON.parse(readIfPresent(path) ?? "{}");
    const accepted = offered && state.tasks.get(offered.task)?.state === "done" ? offered.tests : older;
    const lists: Lists = task ? { accepted, offered: { task, tests } } : { accepted: tests };
    writeDurably(path, JSON.stringify(lists));
    const detail = task && accepted && lostTests(accepted, tests);
    return detail ? { kind: "tests-lost", paths: [], detail, allowedBy: "tests" } : [];
  });
}

/** A person may remove any test they like. */
export const forgetTestLists = (places: Places): void => rmSync(folderOf(places), { recursive: true, force: true });

const folderOf = ({ store }: Places) => join(store, "tests");
