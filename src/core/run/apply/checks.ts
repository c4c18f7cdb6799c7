import type { CheckResult } from "../../checks.ts";
import { PAGE_SETUP_FAULTS } from "../../page.ts";
import { currentAttempt } from "../attempt.ts";
import type { CheckRequest } from "../events.ts";
import { excuse, isExcused, updateKnown } from "../known-failures.ts";
import { taskOf } from "../schedule.ts";
import type { CheckOutcome, Failed, State } from "../state.ts";
import { acceptTests, withTests } from "../test-results.ts";
import { applyRecheck, mustRunAgain } from "./changed-files.ts";
import { applyCapturedChanges } from "./files.ts";
import type { Handlers } from "./handlers.ts";
import { intentOf } from "./transitions.ts";

export const checkEvents: Handlers = {
  "checks-joined"(state, { checks, onlyInCi = [] }) {
    state.checks.onlyInCi = onlyInCi;
    state.checks.list = [...state.checks.list, ...checks];
  },

  "check-ended"(state, event) {
    const request = intentOf(state, "check-started");
    const { results, covered = [], suspicions = [] } = event;
    applyCapturedChanges(state, event);
    if (!results) return;
    if (mustRunAgain(state, request, event)) return;
    if (request.purpose === "recheck") return applyRecheck(state, request, results);
    if (request.tier && request.purpose !== "blame") for (const result of results) remember(state, result);
    for (const id of results.flatMap(({ flaky = [] }) => flaky)) state.checks.flaky.add(id);
    // A task's own results count once its work is accepted.
    if (request.purpose === "baseline" || request.purpose === "gate") updateKnown(state, results);
    const red = results.filter(
      (result): result is Failed => result.status === "failed" && !isExcused(state, request, result),
    );
    const attempt = currentAttempt(state);
    if (attempt) attempt.suspicions = [...attempt.suspicions, ...suspicions];
    const ran = withTests(state, results);
    if (request.purpose === "baseline" || request.purpose === "gate") acceptTests(state, ran);
    OUTCOMES[request.purpose](state, { request, ran, failed: red[0], covered, results }, red, results);
  },

  "checks-excused"(state, { checks }) {
    excuse(state, checks);
    state.checks.baseline = undefined;
  },

  "environment-broke"(state, { check, diagnosis }) {
    const attempt = currentAttempt(state);
    const task = attempt?.task;
    if (task) {
      attempt.outcome = undefined;
      const standing = task.failures.filter((failure) => failure.check !== check);
      task.attempts -= task.failures.length - standing.length;
      task.failures = standing;
    }
    state.gate.red = undefined;
    state.checks.broken.add(check);
    state.run.setback = {
      verdict: "WAITING",
      reason: `The check "${check}" fails, and the task's work is not the cause. ${diagnosis.cause}`,
      error: diagnosis.error,
      hints: [diagnosis.next, `If the work is at fault after all: pawl retry ${task?.id ?? "gate"}`],
    };
  },
};

type Outcomes = Record<
  Exclude<CheckRequest["purpose"], "recheck">,
  (state: State, outcome: CheckOutcome, red: Failed[], results: CheckResult[]) => void
>;

const OUTCOMES: Outcomes = {
  setup({ run, checks }, { failed }) {
    checks.setUp = run.settings.setup;
    if (!failed) return;
    // Half a setup is still torn down, but it does not count as done.
    checks.setUp = "";
    const { error, next } = failed.diagnosis;
    run.setback = { verdict: "WAITING", reason: "The setup command failed.", error, hints: [next] };
  },
  teardown({ run, checks }) {
    run.tornDown = true;
    checks.setUp = undefined;
  },
  baseline({ checks }, { request }, red) {
    checks.baseline = red.length > 0 ? { tier: request.tier ?? "final", red } : undefined;
    for (const { name, failures = {} } of red) {
      checks.lastPassed.delete(name);
      checks.redWithoutWork.set(name, failures);
    }
  },
  before(state, { request, failed }, red, results) {
    const unready = red.find(({ diagnosis }) => PAGE_SETUP_FAULTS.includes(diagnosis.kind))?.diagnosis;
    if (unready) {
      state.run.setback = { verdict: "WAITING", reason: unready.cause, error: unready.error, hints: [unready.next] };
      return;
    }
    const before = {
      tree: state.files.tree,
      red: failed !== undefined,
      error: failed?.diagnosis.fingerprint,
      timedOut: red.some(({ diagnosis }) => diagnosis.kind === "timeout"),
      green: results.filter(({ status }) => status === "passed").map(({ name }) => name),
    };
    for (const id of request.tasks) taskOf(state, id).before = before;
  },
  command(state, outcome) {
    const attempt = currentAttempt(state);
    if (!attempt) return;
    if (outcome.failed) attempt.outcome = outcome;
    else attempt.reply = "ran";
  },
  task(state, outcome) {
    const attempt = currentAttempt(state);
    if (attempt) attempt.outcome = outcome;
  },
  gate(state, outcome) {
    const { gate, checks } = state;
    const failedBefore = gate.red?.failed ? [...gate.red.failedBefore, gate.red.failed.name] : [];
    for (const name of failedBefore) {
      if (checks.lastPassed.get(name) === state.files.tree && name !== outcome.failed?.name) checks.flaky.add(name);
    }
    gate.red = outcome.failed && { ...outcome, failedBefore };
    if (outcome.failed || !outcome.request.tier) return;
    checks.green = { tier: outcome.request.tier, revision: state.files.revision };
    if (state.lifecycle && outcome.request.tier === "final") state.lifecycle.reviewOwed = true;
    for (const task of outcome.covered.map((id) => taskOf(state, id))) {
      if (task.evidence === "unchecked") task.evidence = "checked";
    }
  },
  blame(state, { failed }) {
    const suspected = currentAttempt(state)?.outcome ?? state.gate.red;
    if (suspected) suspected.redBefore = failed !== undefined;
    if (failed) state.checks.redWithoutWork.set(failed.name, failed.failures ?? {});
  },
};

function remember({ checks, files }: State, { name, status, ms }: CheckResult): void {
  if (status === "skipped") return;
  if (!checks.firstMs.has(name)) checks.firstMs.set(name, ms);
  if (status === "failed") return;
  checks.lastPassed.set(name, files.tree);
  for (const standing of [checks.broken, checks.overruled]) standing.delete(name);
}
