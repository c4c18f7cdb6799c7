import { globMatcher } from "../../checks/globs.ts";
import type { CheckExecution } from "../../checks/run-check.ts";
import { goneOnlyFromGit, swapper } from "../../checks/swap.ts";
import type { Tree } from "../../core/changes.ts";
import { ALL_WORK, NO_WORK } from "../../core/run/byproducts.ts";
import type { Result } from "../../core/run/events.ts";
import { coverable, isCovered } from "../../core/run/evidence.ts";
import { storedResult } from "../../core/run/test-results.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { captureChanges, isWhole, note, workSince } from "../git/capture-changes.ts";
import { noteUndoneWork } from "../git/discarded-work.ts";
import { noteStrayWrites } from "../git/stray-writes.ts";
import { withSwapJournal } from "../resume/swap-journal.ts";
import { runBuiltInChecks } from "./built-in-checks.ts";
import { CheckRound } from "./check-round.ts";
import { joinNewChecks } from "./check-sources.ts";

export const check: Effect<"check-started"> = async (context, intent) => {
  const changed = await workSince(context, intent.since, intent.purpose === "recheck" ? intent.suspect?.on : undefined);
  if (intent.purpose === "task") await joinNewChecks(context, changed);
  const env = { ...context.env, ...context.workspace.beginWatch("check") };
  const round = new CheckRound({ ...context, env }, intent, changed);
  if (intent.suspect) return runOnEarlierTree(context, intent, round, intent.suspect.on);

  const runs = await round.run();
  const isCommand = intent.purpose === "command";
  const captured = await captureChanges(context, intent.seq, isCommand ? ALL_WORK : (path) => round.fixed.has(path));
  const ended = { type: "check-ended", intent: intent.seq, ...captured } as const;
  if (intent.purpose === "task") await noteStrayWrites(context, intent.seq, captured.tree, round.fixed);
  if (!runs || (context.state.run.setback && intent.purpose !== "teardown")) return ended;
  if (captured.edited) await noteUndoneWork(context, captured.tree);

  return {
    ...ended,
    results: [
      ...runs.map(({ check, result, tests }) => storedResult(context.state, check, result, tests)),
      ...(await runBuiltInChecks(context, intent, captured.tree, changed)),
    ],
    covered: await coveredTasks(context, intent, runs),
    // Programs that read the events expect this list. The core now finds lost tests from the results.
    suspicions: [],
    fixes: round.fixes.length > 0 ? round.fixes : undefined,
  };
};

/** In place, because a check needs the ignored files around it: dependencies, builds, `.env`. */
async function runOnEarlierTree(
  context: RunContext,
  { seq }: Open<"check-started">,
  round: CheckRound,
  earlier: Tree,
): Promise<Result> {
  const { workspace, planPaths, state, snapshotRef: keepAs } = context;
  const { root } = context.repository;
  const { tree } = context.recorded();
  if (!(await workspace.has(earlier))) return { type: "check-ended", intent: seq, tree, results: [] };
  const unswappable = goneOnlyFromGit(root, await workspace.changedPaths(earlier, tree));
  const onOverwrite = (text: string) => note(context, [{ kind: "outside", text }]);
  const swapping = { root, workspace, tree, keepAs, onOverwrite };
  const runs = await withSwapJournal(planPaths, state.files.own, swapping, async (journalled) => {
    const files = swapper(journalled, "a check of earlier versions of the files");
    await files.show(await workspace.graft(earlier, tree, [...unswappable]));
    const ran = await round.run();
    await files.show(tree);
    return ran;
  });
  const captured = await captureChanges(context, seq, NO_WORK);
  return { type: "check-ended", intent: seq, ...captured, results: runs?.map(({ result }) => result) };
}

async function coveredTasks(
  context: RunContext,
  request: Open<"check-started">,
  runs: CheckExecution[],
): Promise<string[]> {
  const { state } = context;
  const matchers = runs
    .filter(({ result }) => result.status === "passed" && result.covers)
    .map(({ check }) => globMatcher(check.covers ?? check.when ?? ["**"]));
  const covers = (path: string) => matchers.some((matches) => matches(path));
  const covered: string[] = [];
  for (const { task, work } of matchers.length > 0 ? coverable(state, request) : []) {
    const isKept = task.state === "pending" || (await isWhole(context, work));
    if (isKept && isCovered(state, task, await workSince(context, work.from, work.to), covers)) covered.push(task.id);
  }
  return covered;
}
