import type { Tree } from "../../changes.ts";
import { verifyName } from "../../checks.ts";
import { pointsOutward, SANDBOX_REFUSAL } from "../../failure.ts";
import { PAGE_SETUP_FAULTS } from "../../page.ts";
import type { Event } from "../events.ts";
import { openDraft } from "../lifecycle.ts";
import { recheckBlocked } from "../rechecks.ts";
import { isFinalGateGreen, isSettled, nextTask } from "../schedule.ts";
import type { CheckOutcome, Failed, State } from "../state.ts";

/** The kinds of failure that are the machine's, whatever the code. */
const MACHINE_FAULTS = ["connection-refused", "disk-full", "network"];

export function setUp(state: State): Event | undefined {
  const { setup } = state.run.settings;
  if (!setup || state.checks.setUp === setup || !hasWork(state)) return undefined;
  return { type: "check-started", purpose: "setup", tasks: [], since: state.files.tree };
}

/** Nothing is spent on top of red checks, unless a person says so. */
export function checkBaseline(state: State): Event | undefined {
  const { baseline } = state.checks;
  if (!baseline || !isBaselineDue(state)) return undefined;
  // In the middle of a phase, its gate may rightly be red.
  const tier = state.gate.ungated.length > 0 ? "task" : baseline.tier;

  const [first] = baseline.red ?? [];
  if (!baseline.red || !first) {
    return { type: "check-started", purpose: "baseline", tier, tasks: [], since: state.files.tree };
  }
  const checks = baseline.red.map(({ name }) => name);
  const { allowRed, knownRed } = state.run.settings;
  // As a standing setting, it must not hide that the tests could not start tonight.
  const unstarted = baseline.red.find(
    ({ diagnosis, failures }) => !failures?.tests && diagnosis.class !== "agent-correctable",
  );
  if (allowRed || (knownRed && !unstarted)) return { type: "checks-excused", checks };
  const { cause, error, next } = ((knownRed && unstarted) || first).diagnosis;
  return {
    type: "concluded",
    conclusion: {
      verdict: "WAITING",
      reason: `Red before any work: ${checks.join(", ")}. ${cause}`,
      error,
      hints: [
        next,
        "Or add --allow-red, to excuse what fails now until it first passes. --known-red excuses it at the final gate too.",
      ],
    },
  };
}

function isBaselineDue(state: State): boolean {
  if (state.active || state.held.length > 0 || state.plan.isPipeline) return false;
  // A plan names commands, and none runs before it is approved.
  if (openDraft(state)) return state.tasks.size === 0;
  // Where the tree is known to be red, or may hold a person's half-made fix, the task's own checks come first.
  const next = nextTask(state);
  // With nothing left to do, the final gate still has to learn what is old.
  if (!next) return state.run.settings.knownRed === true && !state.gate.worked && !state.gate.red && hasWork(state);
  return !next.repair && !next.recheck && !state.gate.red;
}

/**
 * Finds out whether a failed check is the work's fault, by running it again on the tree where it last passed.
 * That costs a run of the check, so it is done when the error points outward or when `inDoubt`.
 */
export function placeBlame(state: State, outcome: CheckOutcome, inDoubt: boolean): Event | undefined {
  const { failed, request, redBefore } = outcome;
  const { lastPassed, broken, overruled } = state.checks;
  if (!failed || overruled.has(failed.name)) return undefined;
  const { name: check, diagnosis } = failed;
  if (diagnosis.kind === SANDBOX_REFUSAL) return { type: "environment-broke", check, diagnosis };
  const isProjects = state.checks.list.some(({ name }) => name === check);
  const untried = isProjects ? untriedBase(state) : undefined;
  const on = untried ?? lastPassed.get(check);

  // With no earlier tree to compare, only the error can tell. A task's own Verify may rightly fail for want of a server.
  const isPlainly =
    isMissingProgram(state, failed) ||
    PAGE_SETUP_FAULTS.includes(diagnosis.kind) ||
    (isProjects && MACHINE_FAULTS.includes(diagnosis.kind));

  if (on === undefined ? isPlainly : redBefore) return { type: "environment-broke", check, diagnosis };
  const isWorthARun = inDoubt || pointsOutward(diagnosis) || broken.has(check) || untried !== undefined;
  if (on === undefined || redBefore !== undefined || !isWorthARun) return undefined;
  const { tier, tasks, since } = request;
  return { type: "check-started", purpose: "blame", tier, tasks, since, suspect: { check, on } };
}

/** A person changed the tree or the checks under a task's partial work, where no baseline could run. */
function untriedBase({ checks, active, held }: State): Tree | undefined {
  return checks.baseline && active && !active.repair ? (held[0] ?? active).base : undefined;
}

/** The work may have written what its own Verify runs, so there the program must have been missing before it. */
function isMissingProgram({ active }: State, { name, diagnosis }: Failed): boolean {
  const isOwn = active?.before && name.startsWith(verifyName(active.id));
  return diagnosis.kind === "missing-program" && (!isOwn || active.before?.error === diagnosis.fingerprint);
}

function hasWork(state: State): boolean {
  const isFinished = [...state.tasks.values()].every(isSettled);
  const { gate } = state;
  if (gate.complaints.length > 0 || recheckBlocked(state)) return true;
  return isFinished ? !isFinalGateGreen(state) : nextTask(state) !== undefined || gate.ungated.length > 0;
}
