// The stand-in for the shell: each intent's type, less "-started", gives the fields of its result.
import { diagnose } from "../../../src/checks/diagnose.ts";
import { play } from "./agent.ts";
import { runChecks } from "./checks.ts";
import { changedPaths, filesOf, graft, merge, withFiles } from "./trees.ts";

export const POSITION = { head: "head", branch: "main", index: "index" };

/** Thrown where pawl is killed. `settle` gives the result with which the next run closes the open intent. */
export class Crash extends Error {
  constructor(settle = () => ({ type: "abandoned" })) {
    super("pawl was killed");
    this.settle = settle;
  }
}

export const EFFECTS = {
  call(world, intent) {
    const tasks = [intent.task, ...(world.last("attempt-started")?.mates ?? [])];
    const { isCrash, session, takes, ...report } = play(
      world,
      { ...intent, tasks },
      world.tree,
      world.bases[intent.task],
    );
    if (session) world.record({ type: "session-opened", intent: intent.seq, session });
    world.tree = report.tree;
    if (takes) world.jobs.passTime(takes);
    if (isCrash) throw new Crash(() => ({ type: "call-ended", ...report }));
    return report;
  },

  check: runChecks,

  proof: (world) => ({ tree: world.tree, report: { tests: [], unnoticed: [], unproven: "no-new-test" } }),

  merge(world, { task }) {
    const work = world.savedWork(task);
    world.written[task] = changedPaths(work.from, work.to);
    return merge(world.tree, work);
  },

  restore(world, { to, paths, keepAs }) {
    world.refs[keepAs] = filesOf(world.tree);
    world.tree = paths ? graft(world.tree, to, paths) : to;
    return { tree: world.tree };
  },

  save(world, { paper: kind }) {
    const { paper } = world.events.findLast(({ answer }) => answer?.paper?.kind === kind)?.answer ?? {};
    if (kind === "plan") world.editPlan(() => paper.text).readPlan();
    if (kind === "solution") world.tree = withFiles(world.tree, { [paper.path]: paper.text });
    return { path: "", tree: world.tree };
  },

  "plan-edit": (world, { edits }) => world.document.apply(edits),

  repair: (world, { after }) => ({ task: world.document.newIds(after, 1, "repair")[0] }),

  commit(world, { tasks }) {
    const refusal = world.hook?.(filesOf(world.tree), world);
    const ended = (landing) => ({ landing, position: POSITION, tree: world.tree });
    if (refusal) return ended(refusal.end ? refusal : { end: "rejected", diagnosis: diagnose(refusal, { root: "/" }) });
    const plan = world.document.text();
    const isEmpty = changedPaths(world.head.tree, world.tree).length === 0 && plan === world.head.plan;
    if (isEmpty) return ended({ end: "empty", withheld: [] });
    world.head = { tree: world.tree, plan };
    return ended({ end: "committed", commit: "commit", subject: tasks.join(" "), withheld: [] });
  },

  wait(world, { until }) {
    const from = world.now;
    world.jobs.passTime(until - from, { untilAnswer: true });
    world.waits.push(world.now - from);
  },
};
