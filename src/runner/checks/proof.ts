import { currentAttempt } from "../../core/run/attempt.ts";
import { NO_WORK } from "../../core/run/byproducts.ts";
import { testsBefore } from "../../core/run/test-results.ts";
import { limitsOf } from "../../settings/resolve.ts";
import type { Effect } from "../context.ts";
import { captureChanges, note, setEditsAside } from "../git/capture-changes.ts";
import { proveSafely } from "../resume/swap-journal.ts";
import { checksFor } from "./check-sources.ts";

/** Whatever the tests write while the change is out is undone with the rest, so it ends on the tree that it began on. */
export const proveAttempt: Effect<"proof-started"> = async (
  context,
  { seq, task, checks, since, testsSince, oldTestsOnly, separately },
) => {
  const { state, workspace, repository, planPaths, settings, env, supervisor, mask, signal, snapshotRef } = context;
  const { tree } = context.recorded();
  const { ran = [], request } = currentAttempt(state)?.outcome ?? {};
  const all = [...context.checks, ...(request ? checksFor(context, request) : [])];
  const suites = checks.flatMap((name) => {
    const check = all.find((each) => each.name === name);
    const own = ran.find((each) => each.name === name);
    const isUnstored = own?.tests?.isPartial && own.tests.results.length === 0;
    const now =
      !own || isUnstored
        ? undefined
        : { status: own.isGreen ? ("passed" as const) : ("failed" as const), tests: own.tests };
    const ms = Math.max(own?.ms ?? 0, state.checks.firstMs.get(name) ?? 0);
    return check ? { name, check, ms, now, before: testsBefore(state, name), flaky: state.checks.flaky } : [];
  });
  let trials = 0;

  const report = await proveSafely(planPaths, state.files.own, {
    ...{ root: repository.root, workspace, base: since, testsBase: testsSince, tree, suites, oldTestsOnly, separately },
    ignored: state.files.byproducts,
    passed: context.checks.filter((check) => ran.some(({ name, isGreen }) => isGreen && name === check.name)),
    timeoutMs: limitsOf(settings).check,
    limitMs: limitsOf(settings).proof,
    keepAs: snapshotRef,
    onTrial: (_, description) => context.showActivity(description, task),
    onOverwrite: (text) => note(context, [{ kind: "outside", text }]),
    checkContext: ({ name }) => ({
      ...{ env, supervisor, mask, signal },
      log: planPaths.log(seq, `${++trials}-${name}.log`),
    }),
  });
  const left = trials > 0 ? await captureChanges(context, seq, NO_WORK) : undefined;
  // A person's commit may have moved it.
  const { tree: wanted } = context.recorded();
  if (left && left.tree !== wanted) await setEditsAside(context, seq, left.tree, wanted, "the tests of proof");
  return {
    type: "proof-ended",
    intent: seq,
    tree: wanted,
    undone: left?.undone,
    report: report === "interrupted" ? undefined : report,
  };
};
