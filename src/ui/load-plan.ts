import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { loadHistory, type PlanHistory } from "../commands/history.ts";
import { attentionFor, nextCommand } from "../report/attention.ts";
import { currentState, statusAt } from "../runner/start/current-state.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { readIfPresent } from "../system/disk.ts";
import { deathsOf, lockHolder } from "../system/lock.ts";
import type { PlanView } from "./api.ts";
import { visibleCode } from "./text.ts";

export interface LoadedPlan {
  history: PlanHistory;
  view: PlanView;
}

export function loadPlanView(planPaths: PlanPaths): LoadedPlan {
  const status = statusAt(planPaths);
  const history = loadHistory(planPaths);
  const attempts = history.attempts.map(({ tasks, number, end }) => ({ tasks, number, end }));
  const { gate, verdict, tasks } = status;
  const proposal = gate && {
    ...gate,
    text: visibleCode(readInside(planPaths.root, gate.path) ?? gate.lines.join("\n")),
  };
  const blockedGate = verdict === "BLOCKED" ? currentState(planPaths).state.gate.blocked : undefined;
  // The page gives each blocked task, and the gate, a card with buttons.
  const doubts = attentionFor({ ...status, gate: undefined, tasks: tasks.filter(({ block }) => !block) });
  return {
    history,
    view: { status, timeline: history.timeline, attempts, proposal, blockedGate, doubts, next: nextCommand(status) },
  };
}

/** Changes whenever `loadPlanView` would give something new. The page asks every second, and a long ledger is slow to replay. */
export function changeKey({ ledger, progress, plan, discovery, inbox, lock, address }: PlanPaths): string {
  const files = [ledger, progress, plan, discovery, inbox].map((path) => statSync(path, { throwIfNoEntry: false }));
  return JSON.stringify([
    lockHolder(lock),
    deathsOf(lock, address).length,
    files.map((file) => [file?.ctimeMs, file?.size]),
  ]);
}

/** The ledger can come from a `progress.md` that anyone wrote, so a path in it may not lead out of the repository. */
function readInside(root: string, file: string): string | undefined {
  const path = resolve(root, file);
  return existsSync(path) && realpathSync(path).startsWith(root + sep) ? readIfPresent(path) : undefined;
}
