// Policy as tables: these tasks, this agent and these checks give these calls, charges, ticks, commits and verdict.
//
//   table({
//     "a failed attempt is retried, and charged": {
//       agent: { T1: [bad(), good] },
//       outcome: { verdict: "COMPLETED", calls: ["work T1", "work T1"], tasks: { T1: "done 2 checked" } },
//     },
//   });
//
// A row may give:
//   plan, path  the plan's text, read by the real parser; or `feature`, for the full lifecycle
//   files       the tree at the start
//   settings    RunSettings; `agents` may be one list for every role. `flags` are for the first run alone
//   agent       the steps of each task's or role's calls: see steps.ts
//   checks      by tier, and `commands` for Verify lines, command tasks and setup: see checks.ts
//   hook        `(files) => error`, a commit hook
//   effects     `{ check: (world, intent, usual) => ({ ...usual(), more }) }` replaces one of effects.ts
//   outcome     any keys of VIEWS or of the status, each compared whole. A RegExp matches a string
//   later       more runs, each `{ person: [retry("T1")], flags, outcome }`. With `run: false` only the person acts
import { expect, test } from "vitest";
import { filesOf } from "./trees.ts";
import { World } from "./world.ts";

export { checklist, phases } from "../../support/plans.ts";
export { CHECK, needs } from "./checks.ts";
export { Crash } from "./effects.ts";
export * from "./steps.ts";
export { World };

export const times = (count, item) => Array(count).fill(item);

const eventsOf = (world, wanted) => world.events.filter(({ type }) => type === wanted);

/** All of these count from the first run. */
const VIEWS = {
  /** "work T1", "review" or, for a second opinion, "review T1". An agent not named "agent" comes first. */
  calls: (world) => world.calls,
  /** Each task as "state attempts evidence". */
  tasks: (world) =>
    Object.fromEntries(
      world.status().tasks.map((t) => [t.id, [t.state, t.attempts, t.evidence ?? []].flat().join(" ")]),
    ),
  /** The boxes that are ticked in the plan. */
  ticks: (world) => world.document.plan.tasks.filter(({ mark }) => mark === "done").map(({ id }) => id),
  /** The tasks of each commit. */
  commits: (world) => world.status().commits.map(({ subject }) => subject),
  plan: (world) => world.document.text(),
  files: (world) => filesOf(world.tree),
  committed: (world) => filesOf(world.head.tree),
  refs: (world) => world.refs,
  /** Each round of checks as "purpose tier tasks". */
  checked: (world) => world.checked,
  /** The length of each wait, in milliseconds. */
  waits: (world) => world.waits,
  /** The jobs that started together. */
  waves: (world) => eventsOf(world, "jobs-started").map(({ jobs }) => jobs.map(({ task }) => task).join(" ")),
  /** When each task's first job started, and when it was done. */
  times: (world) => world.times,
  /** What each job was allowed to spend. */
  allowances: (world) => world.allowances,
  repairs: (world) => eventsOf(world, "repair-started").map(({ title, repair }) => `${title}: ${repair.complaint}`),
  blocks: (world) =>
    Object.fromEntries(world.status().tasks.flatMap(({ id, block }) => (block ? [[id, block.reason]] : []))),
  /** Why each decision that made no sense was refused. */
  refusals: (world) => world.refusals,
};

function withMatchers(wanted) {
  if (wanted instanceof RegExp) return expect.stringMatching(wanted);
  if (Array.isArray(wanted)) return wanted.map(withMatchers);
  if (wanted?.constructor !== Object) return wanted;
  return Object.fromEntries(Object.entries(wanted).map(([key, value]) => [key, withMatchers(value)]));
}

/** `outcome.also` is `(world) => …`, for what no view shows. */
function expectOutcome(world, { also, ...outcome }, label) {
  const status = world.status();
  const view = (key) => (key in VIEWS ? VIEWS[key](world) : key in status ? status[key] : `There is no view "${key}".`);
  expect(Object.fromEntries(Object.keys(outcome).map((key) => [key, view(key)])), label).toEqual(withMatchers(outcome));
  also?.(world);
}

export function table(rows) {
  for (const [name, { outcome, flags, later = [], ...row }] of Object.entries(rows)) {
    test(name, () => {
      const world = new World(row);
      const runs = [{ outcome, flags }, ...later];
      if (!runs.some((run) => run.outcome)) throw new Error("The row expects nothing.");
      for (const [index, { person = [], run = true, flags, outcome }] of runs.entries()) {
        for (const act of person) act(world);
        if (run) world.run(flags);
        if (outcome) expectOutcome(world, outcome, `after run ${index + 1}`);
      }
    });
  }
}
