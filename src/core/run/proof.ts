import type { Suspicion } from "../changes.ts";
import type { Check } from "../checks.ts";
import { shareOf } from "../proof/batch-share.ts";
import { doubtsOf, testsLost } from "../proof/doubts.ts";
import { lostTests } from "../proof/lost-tests.ts";
import { type ProofReport, proofOf, unmeasured, WHY_UNPROVEN } from "../proof/proof.ts";
import { runsTests } from "../proof/questions.ts";
import { batchMates } from "./attempt.ts";
import type { Attempt, CheckOutcome, State, Task } from "./state.ts";
import { testsBefore } from "./test-results.ts";

/** The checks that proof runs: those that ran the task's tests, or else the first that would. */
export function testChecksOf({ checks }: State, { ran }: CheckOutcome): string[] {
  const hasResults = (name: string) => checks.tests.has(name) || ran.some((each) => each.name === name && each.tests);
  const hasRun = ({ name }: Check) => ran.some((each) => each.name === name);
  // Any test may be the one that notices, so a part of a suite stands for the whole.
  const listed = checks.list.filter((check) => !check.partOfSuite && runsTests(check, hasResults(check.name)));
  const earliest = listed.filter(({ tier }) => tier === listed[0]?.tier);
  const chosen = listed.some(hasRun) ? listed.filter(hasRun) : earliest;
  const distinct = new Map(chosen.toReversed().map(({ name, run, dir }) => [`${dir} ${run}`, name]));
  if (distinct.size > 0) return [...distinct.values()].reverse();
  // A command from the plan, where the project has no check of its own.
  const unlisted = ran.filter(({ name, tests }) => tests && !checks.list.some((check) => check.name === name));
  return unlisted.slice(0, 1).map(({ name }) => name);
}

/** The guard's suspicions that the tests have not answered, and what their results leave in doubt. */
export function suspicionsOf(state: State, { suspicions, outcome }: Attempt): Suspicion[] {
  const { tests = [], holding = [] } = outcome?.proof ?? {};
  // A rewritten expectation hides nothing where the old one holds too, and the new tests notice the change.
  const open = suspicions.filter(
    ({ kind, paths }) =>
      kind !== "expectation-changed" || tests.length === 0 || !paths.every((path) => holding.includes(path)),
  );
  const asked = outcome?.proof ? doubtsOf(outcome.proof) : [];
  const proved = outcome?.proof ? testChecksOf(state, outcome) : [];
  const lost = (outcome?.ran ?? []).flatMap(({ name, isGreen, tests }) => {
    const before = testsBefore(state, name)?.tests;
    const isJudged = before && tests && isGreen && !proved.includes(name);
    return (isJudged && lostTests(before, tests, proved.length > 0)) || [];
  });
  return [...open, ...asked, ...[...new Set(lost)].map(testsLost)];
}

/** What proof says of one task of the current attempt. */
export function proofFor(state: State, task: Task, { proof }: CheckOutcome): ProofReport | undefined {
  if (state.run.settings.proof === undefined || task.artifacts) return undefined;
  if (!proof)
    return unmeasured(
      state.run.settings.proof === "never"
        ? "never"
        : state.files.tree === state.active?.base
          ? "no-source"
          : "no-test-check",
    );
  const { tests, unnoticed, unproven, untried, noticed } = proof;
  if (!noticed || tests.length === 0) return { tests, unnoticed, unproven, untried };
  return shareOf(proof, task, [state.active ?? task, ...batchMates(state)]);
}

/** Why a tick that is not `proven` is not. */
export const whyUnproven = ({ evidence, proof }: Pick<Task, "evidence" | "proof">): string | undefined =>
  (evidence === "checked" || evidence === "unchecked") && proof?.unproven ? WHY_UNPROVEN[proof.unproven] : undefined;

/** What the tests showed, in a few words. */
export function proofSummary(task: Pick<Task, "evidence" | "proof">): string | undefined {
  const [first, ...others] = task.proof?.tests ?? [];
  const why = whyUnproven(task);
  return first
    ? `proven by ${first}${others.length > 0 ? ` and ${others.length} more` : ""}`
    : why && `not proven: ${why}`;
}

/** What goes beside a tick in the plan. That it is not proven is worth saying only of source that had tests to answer to. */
export function tickNote(task: Task, outcome: CheckOutcome | undefined): string | undefined {
  const { note, proof } = task;
  const hasTests = outcome?.proof && outcome.ran.some(({ tests }) => tests) && proof?.unproven !== "no-source";
  const summary = hasTests || proof?.tests.length ? proofSummary(task) : undefined;
  return note && summary ? `${note} (${summary})` : (summary ?? note);
}

/** Whether the work prompt asks for a test that fails without the change. */
export function asksForProof({ run, checks }: State, task: Task): boolean {
  const { proof = "never" } = run.settings;
  return (
    proof !== "never" && !task.repair && checks.list.some((check) => runsTests(check, checks.tests.has(check.name)))
  );
}

/** For a review: the tasks that change source with no test to notice, and the functions that none does. */
export const unprovenTasks = (tasks: Task[]): string[] =>
  tasks.flatMap((task) => {
    const why = task.proof && proofOf(task.proof) && whyUnproven(task);
    const unnoticed =
      task.proof?.unnoticed.map((each) => `${task.id}: ${each} can be emptied with no test failing.`) ?? [];
    return [...(why ? [`${task.id} is not proven: ${why}.`] : []), ...unnoticed];
  });
