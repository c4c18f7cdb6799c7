import { globMatcher } from "../../checks/globs.ts";
import type { CheckExecution } from "../../checks/run-check.ts";
import type { Tree } from "../../core/changes.ts";
import type { Result } from "../../core/run/events.ts";
import { taskOf } from "../../core/run/schedule.ts";
import type { State, Task } from "../../core/run/state.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { ALL_WORK, captureChanges, isWhole, NO_WORK, workSince } from "../git/capture-changes.ts";
import { runBuiltInChecks } from "./built-in-checks.ts";
import { CheckRound } from "./check-round.ts";
import { joinNewChecks } from "./select-checks.ts";
import { compareTestLists } from "./test-lists.ts";

export const check: Effect<"check-started"> = async (context, intent) => {
  const changed = await workSince(context, intent.since);
  if (intent.purpose === "task") await joinNewChecks(context, changed);
  const round = new CheckRound(context, intent, changed);
  if (intent.suspect) return runOnEarlierTree(context, intent, round, intent.suspect.on);

  const runs = await round.run();
  const isCommand = intent.purpose === "command";
  const captured = await captureChanges(context, intent.seq, isCommand ? ALL_WORK : (path) => round.fixed.has(path));
  const ended = { type: "check-ended", intent: intent.seq, ...captured } as const;
  if (!runs) return ended;

  return {
    ...ended,
    results: [
      ...runs.map(({ result }) => result),
      ...(await runBuiltInChecks(context, intent, captured.tree, changed)),
    ],
    covered: await coveredTasks(context, intent, runs),
    suspicions: compareTestLists(context, intent, runs),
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
  const { workspace, state } = context;
  const { tree } = state.files;
  if (!(await workspace.has(earlier))) return { type: "check-ended", intent: seq, tree, results: [] };
  await workspace.restore(tree, earlier, "snapshots");
  const runs = await round.run();
  const { tree: probed, undone } = await captureChanges(context, seq, NO_WORK);
  await workspace.restore(probed, tree, "snapshots");
  return { type: "check-ended", intent: seq, tree, undone, results: runs?.map(({ result }) => result) };
}

/** A gate's checks may cover a task that its own did not. */
async function coveredTasks(
  context: RunContext,
  { purpose, tier, tasks }: Open<"check-started">,
  runs: CheckExecution[],
) {
  const { state } = context;
  const matchers = runs
    .filter(({ result }) => result.status === "passed" && result.covers)
    .map(({ check }) => globMatcher(check.covers ?? check.when ?? ["**"]));
  if (matchers.length === 0 || (purpose !== "task" && purpose !== "gate")) return [];
  const gated = purpose === "task" ? [] : tier === "final" ? [...state.tasks.values()] : state.gate.ungated;
  const judged = [...tasks.map((id) => taskOf(state, id)), ...gated.filter(({ evidence }) => evidence === "unchecked")];

  const covered: string[] = [];
  for (const task of judged) {
    const isInHand = task === state.active || state.attempt?.mates?.includes(task.id);
    const work = isInHand ? { from: state.active?.base ?? state.files.tree, to: state.files.tree } : task.work;
    const isKept = work && (isInHand || (await isWhole(context, work)));
    const paths = isKept ? await workSince(context, work.from, work.to) : [];
    const isCovered = (path: string) => matchers.some((covers) => covers(path));
    // In a batch, any of the files could be this task's only one.
    if (paths.some(isCovered) && (!isBatched(state, task) || paths.every(isCovered))) covered.push(task.id);
  }
  return covered;
}

const isBatched = ({ attempt }: State, task: Task): boolean =>
  task.state === "pending" ? attempt?.mates !== undefined : task.wasBatched === true;
