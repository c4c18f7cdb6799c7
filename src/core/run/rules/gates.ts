import type { Tier } from "../../checks.ts";
import { describeFindings } from "../../replies.ts";
import { isConfirmedRed } from "../check-policy.ts";
import { isNothingChecked } from "../coverage.ts";
import { GATE } from "../decisions.ts";
import type { Event, Repair } from "../events.ts";
import { converge } from "../follow-up.ts";
import { shellWord } from "../retry-strategy.ts";
import { hasPhases, isFinalGateGreen, isSettled, nextTask } from "../schedule.ts";
import { taskTier } from "../select-checks.ts";
import { FINAL_GATE, MAX_HELD, OUTSIDE_GATE } from "../settings.ts";
import type { State, Task } from "../state.ts";
import { consult } from "./conversation.ts";
import { placeBlame } from "./environment.ts";
import { conclude } from "./verdict.ts";

/** Later work would stand on a red gate, so a repair that is blocked ends the run. */
export function holdAtBlockedGate(state: State): Event | undefined {
  if (state.gate.blocked) return conclude("BLOCKED", state.gate.blocked, `To ask again: pawl retry ${GATE}`);
  const repair = findRepair(state, "blocked");
  return (
    repair && conclude("BLOCKED", `The repair ${shellWord(repair.id)} is blocked, and nothing can go past its gate.`)
  );
}

export function repairComplaint(state: State): Event | undefined {
  const [asked] = state.gate.complaints;
  const last = asked && isAtRest(state) && [...state.tasks.values()].findLast(({ human }) => !human);
  if (!last) return undefined;
  const { title, complaint } = asked;
  return addRepair(state, last, title, { gate: OUTSIDE_GATE, source: "outside", tier: "phase", complaint });
}

export function repairHeldTasks(state: State): Event | undefined {
  const last = state.held.at(-1);
  if (!last || !isAtRest(state) || (state.held.length < MAX_HELD && nextTask(state))) return undefined;
  const complaint = `These tasks left the checks red on purpose, and they are still red: ${state.held.map(({ id }) => id).join(", ")}`;
  return addRepair(state, last, "Make the checks green again", {
    gate: "held",
    source: "checks",
    check: last.heldBy,
    tier: "phase",
    complaint,
  });
}

/** A phase's finished tasks are gated when the work leaves that phase, even if some of it is blocked. */
export function passPhaseGate(state: State): Event | undefined {
  const last = state.gate.ungated.at(-1);
  if (!last || !hasPhases(state) || !isAtRest(state) || state.held.length > 0) return undefined;
  if (nextTask(state)?.phase === last.phase) return undefined;
  // The lifecycle reviews after the final checks, so a review of the last phase before them would be paid for twice.
  if (state.lifecycle && [...state.tasks.values()].every(isSettled)) return undefined;
  return passGate(state, `phase ${last.phase}`, "phase", last, state.run.settings.review === "phase");
}

export function passFinalGate(state: State): Event | undefined {
  if (isFinalGateGreen(state) || !isAtRest(state) || state.gate.rejection) return undefined;
  let last: Task | undefined;
  for (const task of state.tasks.values()) {
    // A step for a person does not keep the rest from being verified.
    if (!isSettled(task) && task.block?.cause !== "person") return undefined;
    if (!task.human) last = task;
  }
  return last && passGate(state, FINAL_GATE, "final", last, state.run.settings.review !== "never");
}

/** A blocked task keeps the final gate shut, but the finished work is committed, and may be merged as it is. */
export function reviewDespiteBlock(state: State): Event | undefined {
  const { gate, run, held } = state;
  if (run.settings.review === "never" || gate.hasEndedBlocked || !isAtRest(state) || held.length > 0) return undefined;
  if (gate.unreviewed.length === 0 && gate.blockers.length === 0) return undefined;
  const tasks = [...state.tasks.values()];
  const last = tasks.findLast((task) => task.state === "done" && !task.human);
  return last && tasks.some(({ block }) => block) ? review(state, FINAL_GATE, last) : undefined;
}

export function commitWork(state: State): Event | undefined {
  const { gate, run, active, held } = state;
  if (!gate.commitDue || run.settings.commit === "never" || active || held.length > 0) return undefined;
  const commit: Event = { type: "commit-started", tasks: gate.uncommitted.map(({ id }) => id) };
  const last = gate.uncommitted.at(-1);
  if (gate.rewrites === 0 || !last) return commit;
  // The files changed under the last try. A run that is ending pays for no repair of them.
  if (!isAtRest(state) || (run.conclusion && gate.red)) return undefined;
  return verify(state, "commit", taskTier(state), last) ?? commit;
}

export function repairRejectedCommit(state: State): Event | undefined {
  const { rejection, uncommitted } = state.gate;
  const last = uncommitted.at(-1) ?? [...state.tasks.values()].at(-1);
  if (!rejection || !last) return undefined;
  const repair: Repair = { gate: "commit", source: "hook", tier: "task", complaint: rejection.error };
  return addRepair(state, last, "Repair what the commit hook refused", repair);
}

function passGate(state: State, gate: string, tier: Tier, last: Task, reviewed: boolean): Event {
  const gated = tier === "final" ? state.tasks.values() : state.gate.ungated;
  return (
    verify(state, gate, tier, last) ??
    (reviewed ? review(state, gate, last) : undefined) ?? {
      type: "gate-passed",
      gate,
      ...(isNothingChecked(state, gated) && { isUnchecked: true }),
    }
  );
}

function verify(state: State, gate: string, tier: Tier, last: Task): Event | undefined {
  const { green } = state.checks;
  const { revision, since } = state.files;
  if (green?.revision === revision && (green.tier === tier || green.tier === "final")) return undefined;
  const { red } = state.gate;
  // A failure is run once more, untouched: a flaky check is no reason to pay for a repair.
  if (!red?.failed || !isConfirmedRed(state.gate)) {
    return {
      type: "check-started",
      purpose: "gate",
      tier,
      tasks: [],
      since: tier === "final" ? since.start : since.gate,
    };
  }
  const { name, diagnosis } = red.failed;
  const complaint = `The check "${name}" fails:\n${diagnosis.error}`;
  const title = `Repair the ${tier} gate, where the check ${name} fails`;
  return (
    placeBlame(state, red, true) ??
    addRepair(state, last, title, { gate, source: "checks", check: name, tier, complaint })
  );
}

function review(state: State, gate: string, last: Task): Event | undefined {
  const { repairDue, blockers, unreviewed } = state.gate;
  if (repairDue) {
    const repair: Repair = {
      gate,
      source: "review",
      tier: taskTier(state),
      complaint: describeFindings(blockers),
    };
    return addRepair(state, last, "Repair what the review found", repair);
  }
  if (unreviewed.length === 0 && blockers.length === 0 && !state.lifecycle?.reviewOwed) return undefined;
  const next = consult(state, "review", (answer) => {
    if (answer.end !== "reviewed") return false;
    const { findings, edits } = answer;
    const isFollowUp = edits && unreviewed.every(({ repair }) => repair);
    return { type: "review-taken", findings: isFollowUp ? converge(findings, blockers, edits) : findings };
  });
  return typeof next === "string" ? { type: "gate-blocked", why: `There is no review. ${next}` } : next;
}

function addRepair(state: State, last: Task, title: string, repair: Repair): Event {
  if (state.plan.isPipeline)
    return { type: "gate-blocked", why: `A later step undid an earlier one. ${repair.complaint}` };
  const { cycles } = state.run.settings;
  if ((state.gate.cycles.get(repair.gate) ?? 0) >= cycles) {
    const reason = `The ${repair.gate} gate has not passed, and its repairs have reached the limit of ${cycles}.`;
    const hints = ["Mend it yourself, or give a higher --max-cycles."];
    return { type: "concluded", conclusion: { verdict: "INCOMPLETE", reason, error: repair.complaint, hints } };
  }
  const after = [...state.tasks.values()].findLast((task) => task.phase === last.phase && !task.human) ?? last;
  return { type: "repair-started", after: after.id, title, repair };
}

/** Gates wait while work is in the tree or a repair is owed, and stay out of the way of one that was skipped. */
function isAtRest(state: State): boolean {
  return !state.active && state.gate.waivedAt !== state.files.revision && !findRepair(state, "pending");
}

function findRepair(state: State, wanted: Task["state"]): Task | undefined {
  for (const task of state.tasks.values()) if (task.repair && task.state === wanted) return task;
  return undefined;
}
