import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { loadHistory, type PlanHistory } from "../commands/history.ts";
import { commandLine, lastCommand } from "../commands/last-command.ts";
import { objection } from "../core/run/decisions.ts";
import { attentionFor, nextCommand } from "../report/attention.ts";
import { currentState, statusAt } from "../runner/start/current-state.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { reservationOf } from "../runner/start/reservation.ts";
import { readIfPresent } from "../system/disk.ts";
import { deathsOf, lockHolder } from "../system/lock.ts";
import type { PlanView } from "./api.ts";
import { visibleCode } from "./text.ts";

export interface LoadedPlan {
  history: PlanHistory;
  view: PlanView;
}

export function loadPlanView(planPaths: PlanPaths): LoadedPlan {
  const current = currentState(planPaths);
  const status = statusAt(planPaths, current);
  const history = loadHistory(planPaths);
  const { gate, verdict, tasks, reserved } = status;
  const draft = gate && (readInside(planPaths.root, gate.path) ?? gate.lines.join("\n"));
  // A draft that was saved in between would be shown under the id of the one before it.
  if (gate && statusAt(planPaths, current).gate?.id !== gate.id) return loadPlanView(planPaths);
  const command =
    verdict === "RUNNING" || verdict === "COMPLETED" || reserved ? undefined : lastCommand(planPaths.store);
  const resume = command && commandLine(command);
  const allowed = (kind: keyof PlanView["choices"]) =>
    tasks.flatMap(({ id }) => (objection(current.state, { kind, task: id }) ? [] : id));
  const view: PlanView = {
    status,
    timeline: history.timeline,
    attempts: history.attempts.map(({ tasks, number, end }) => ({ tasks, number, end })),
    proposal: gate && { ...gate, text: visibleCode(draft ?? "") },
    blockedGate: status.blockedGate?.reason,
    // The page gives each of these a card with buttons.
    doubts: attentionFor({
      ...status,
      gate: undefined,
      pendingDecisions: [],
      tasks: tasks.filter(({ block }) => !block),
    }),
    next: nextCommand({ ...status, resume: resume ?? status.resume }),
    resume,
    choices: { split: allowed("split"), restore: allowed("restore"), rewind: allowed("rewind") },
  };
  return { history, view };
}

/** Changes whenever `loadPlanView` would give something new. The page asks every second, and a long ledger is slow to replay. */
export function changeKey(planPaths: PlanPaths): string {
  const { store, ledger, progress, plan, discovery, inbox, lock, address } = planPaths;
  const files = [store, ledger, progress, plan, discovery, inbox].map((path) =>
    statSync(path, { throwIfNoEntry: false }),
  );
  const processes = [lockHolder(lock), reservationOf(planPaths), deathsOf(lock, address).length];
  return JSON.stringify([processes, files.map((file) => [file?.ctimeMs, file?.size])]);
}

/** The ledger can come from a `progress.md` that anyone wrote, so a path in it may not lead out of the repository. */
function readInside(root: string, file: string): string | undefined {
  const path = resolve(root, file);
  return existsSync(path) && realpathSync(path).startsWith(root + sep) ? readIfPresent(path) : undefined;
}
