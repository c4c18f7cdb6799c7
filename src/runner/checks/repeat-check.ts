import { explain } from "../../checks/diagnose.ts";
import type { Selection } from "../../checks/results/runners.ts";
import type { CheckExecution } from "../../checks/run-check.ts";
import { failedIn, type TestResult, testId } from "../../core/proof/results.ts";
import type { CheckRequest } from "../../core/run/events.ts";
import { nextRerun, type Runs } from "../../core/run/flaky-tests.ts";
import { judgeCheck } from "../../core/run/judge-check.ts";
import { isOwnTest } from "../../core/run/own-tests.ts";
import type { RunContext } from "../context.ts";

/** Runs a check again for as long as the core asks, and gives its judgement. Gives nothing when it is interrupted. */
export async function repeatAndJudge(
  context: RunContext,
  request: CheckRequest,
  first: CheckExecution,
  execute: (only?: Selection) => Promise<CheckExecution | undefined>,
): Promise<CheckExecution | undefined> {
  // What is not installed fails every time.
  const mayRepeat = !first.remedy;
  const { state, workspace, repository } = context;
  const own = new Set<string>();
  const runs: Runs = { check: first.check, whole: [first], picked: [], own };
  let last = first;
  for (;;) {
    const failed = request.purpose === "task" ? failedIn(last.tests) : [];
    const changes = failed.length > 0 ? await workspace.changes(request.since, context.recorded().tree) : [];
    for (const test of failed) if (isOwnTest(test, changes)) own.add(testId(test));

    const wanted = mayRepeat && nextRerun(state, request, runs);
    if (!wanted) break;
    const ran = await execute(wanted === "whole" ? undefined : selectionOf(wanted));
    if (!ran) return undefined;
    if (wanted === "whole") last = ran;
    runs[wanted === "whole" ? "whole" : "picked"].push(ran);
  }

  const { result, tests, counted } = judgeCheck(state, request, runs);
  if (!counted || result.status !== "failed") return { ...last, result, tests };
  const diagnosis = explain({ rank: counted.areTests ? "test" : "tool", lines: counted.lines }, repository);
  return { ...last, result: { ...result, diagnosis }, tests };
}

const selectionOf = (tests: TestResult[]): Selection => ({
  files: [...new Set(tests.map(({ file }) => file).filter(Boolean))],
  names: tests.every(({ name }) => name) ? tests.map(({ name }) => name.split(" > ").at(-1) ?? name) : undefined,
});
