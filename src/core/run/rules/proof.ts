import { describeBroken } from "../../proof/doubts.ts";
import { UNMEASURED, WHY_UNPROVEN } from "../../proof/proof.ts";
import { batchMates, remindersOf } from "../attempt.ts";
import type { Event } from "../events.ts";
import { permits } from "../lifecycle.ts";
import { proofFor, testChecksOf } from "../proof.ts";
import type { Attempt, CheckOutcome, State } from "../state.ts";
import { isProvenByVerify } from "../verify.ts";
import { dissolveBatch } from "./batch.ts";
import { blameWork } from "./failing.ts";

/** Once its checks have passed, the tests are asked whether the old ones hold, and whether one notices the change. */
export function proveWork(state: State, attempt: Attempt, outcome: CheckOutcome): Event | undefined {
  const { task, mates } = attempt;
  const { proof: mode = "never" } = state.run.settings;
  const since = (state.held[0] ?? task).base;
  if (mode === "never" || outcome.failed || task.artifacts || !since || !task.base || since === state.files.tree)
    return undefined;
  if (outcome.proof)
    return mode === "require" ? (refuseLostTest(state, attempt) ?? askForTest(state, attempt)) : undefined;
  const checks = testChecksOf(state, outcome);
  if (checks.length === 0) return undefined;
  return {
    type: "proof-started",
    task: task.id,
    checks,
    since,
    testsSince: task.base === since ? undefined : task.base,
    // A repair answers a red gate, so there is no doubt that something noticed.
    oldTestsOnly: task.repair?.source === "checks" || undefined,
    separately: mates && true,
  };
}

function refuseLostTest(state: State, attempt: Attempt): Event | undefined {
  const { broken = [], testFiles } = attempt.outcome?.proof ?? {};
  const lost = broken.filter(({ fate }) => fate !== "changed");
  if (lost.length === 0 || permits(state, attempt.task, "tests")) return undefined;
  if (attempt.by === "nobody") return { type: "attempt-withdrawn", task: attempt.task.id };
  const error = ["A test that would fail was removed or skipped.", ...lost.map(describeBroken)].join("\n");
  const next = "Keep the test, and make it pass. If it should go, a person must add `Allow: tests` to the task.";
  return blameWork(state, attempt, "test-removed", error, next, testFiles);
}

function askForTest(state: State, attempt: Attempt): Event | undefined {
  const why = unmetProof(state, attempt);
  if (!why || attempt.by !== "agent" || remindersOf(attempt).missedProof) return undefined;
  const missing = `No test fails without your change: ${why}. Add one that passes with it and fails without it, or say why it cannot be tested.`;
  return dissolveBatch(state, `It is not proven: ${why}.`) ?? { type: "proof-missed", task: attempt.task.id, missing };
}

/** Under `proof: require`, why a change to source that could have been proven is not. */
export function unmetProof(state: State, { task, by, outcome }: Attempt): string | undefined {
  if (state.run.settings.proof !== "require" || by === "command" || !outcome?.proof) return undefined;
  const reason = [task, ...batchMates(state)]
    .filter((each) => !isProvenByVerify(state, each))
    .map((each) => proofFor(state, each, outcome)?.unproven)
    .find((why) => why && (why === "timeout" || !UNMEASURED.includes(why)));
  return reason && WHY_UNPROVEN[reason];
}
