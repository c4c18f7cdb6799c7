import { blockersOf } from "../../replies.ts";
import { isSettled, taskOf } from "../schedule.ts";
import { FINAL_GATE } from "../settings.ts";
import type { State } from "../state.ts";
import { applyCapturedChanges } from "./files.ts";
import type { Handlers } from "./handlers.ts";
import { addTasks, intentOf, invalidateGates, setStatus } from "./transitions.ts";

const MAX_REWRITES = 3;

export const gateEvents: Handlers = {
  "review-taken"(state, { findings }) {
    const { gate, files } = state;
    state.conversation = undefined;
    gate.blockers = blockersOf(findings);
    gate.remarks.push(...findings.filter((finding) => !gate.blockers.includes(finding)));
    Object.assign(gate, { repairDue: gate.blockers.length > 0, unreviewed: [], crashes: 0 });
    files.reviewed = files.since.review = files.tree;
    if (!state.lifecycle) return;
    state.lifecycle.reviewOwed = false;
    state.lifecycle.unsaved = { kind: "review", findings: [...gate.blockers, ...gate.remarks] };
  },

  "repair-ended"(state, { task: id }) {
    const { gate } = state;
    const { after, title, repair } = intentOf(state, "repair-started");
    for (const added of addTasks(state, taskOf(state, after), [{ id, title }]))
      Object.assign(added, { repair, hints: [...gate.hints] });
    if (repair.source === "outside") gate.complaints.shift();
    gate.cycles.set(repair.gate, (gate.cycles.get(repair.gate) ?? 0) + 1);
    Object.assign(gate, { red: undefined, repairDue: false, rejection: undefined });
  },

  "gate-passed"(state, { gate: name }) {
    const { gate, files } = state;
    const isFinal = name === FINAL_GATE;
    completePhases(state, isFinal ? state.plan.phases.map(({ id }) => id) : gate.ungated.map(({ phase }) => phase));
    if (gate.worked || gate.ungated.length > 0) gate.commitDue = true;
    gate.ungated = [];
    gate.hints = [];
    files.since.gate = files.tree;
    if (!isFinal) return;
    gate.finalAt = files.revision;
    gate.worked = false;
    if ([...state.tasks.values()].every(isSettled)) setStatus(state, "COMPLETED");
  },

  "gate-blocked"(state, { why }) {
    state.conversation = undefined;
    Object.assign(state.gate, { blocked: why, blockedAt: state.seq });
  },

  "commit-ended"(state, event) {
    const { gate, files } = state;
    const { landing, edited = [] } = event;
    const checked = files.tree;
    // Its edits are checked, and then committed by another try. A hook that never stops editing gets only a few.
    const triesAgain = edited.length > 0 && ++gate.rewrites <= MAX_REWRITES;
    if (!triesAgain) files.unchecked.push(...edited);
    // A hook that rewrites files has made an edit that no gate has seen.
    if (event.tree !== files.tree) invalidateGates(state);
    applyCapturedChanges(state, event);
    files.position = event.position;
    if (landing.end === "interrupted" || (landing.end === "rejected" && triesAgain)) return;
    if (landing.end === "impossible") {
      state.run.setback = {
        verdict: "WAITING",
        reason: "git cannot commit.",
        error: landing.error,
        hints: [landing.fix],
      };
      return;
    }
    gate.commitDue = false;
    if (landing.end === "rejected") {
      gate.rejection = landing.diagnosis;
      return;
    }
    if (landing.end === "committed") files.commits.push({ commit: landing.commit, subject: landing.subject });
    for (const path of landing.withheld) files.withheld.add(path);
    files.leftOut = [
      ...(landing.leftOut ?? []),
      ...(triesAgain ? [] : edited.map((path) => ({ path, why: "a commit hook keeps changing it" }))),
    ];
    files.since.commit = triesAgain ? checked : files.tree;
    gate.worked ||= triesAgain;
    // Or the next task would be charged for what the hook broke.
    if (triesAgain) state.checks.baseline ??= { tier: "task" };
    gate.uncommitted = [];
  },
};

function completePhases(state: State, phases: (string | undefined)[]): void {
  const open = new Set([...state.tasks.values()].filter((task) => !isSettled(task)).map(({ phase }) => phase));
  for (const phase of new Set(phases))
    if (phase !== undefined && !open.has(phase)) setStatus(state, "COMPLETED", phase);
}
