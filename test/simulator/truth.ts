// What really happened, which pawl cannot see. The simulated programs keep it, and the promises are held against it.
import { outside } from "./disk.ts";
import { ROOT } from "./history.ts";

export const TEST = "a.test.js";
export const NOTES = "notes.md";

/** `truths` has one for each plan: that of the life, or those of an epic's stories. */
export const world = { truths: [], broken: [], notes: "", isDatabaseDown: false };

/** `complaint` begins with the name of a promise. */
export function demand(holds, complaint) {
  if (!holds) world.broken.push(complaint);
}

/** `facts` are a plan as the scenario gives it, and where it runs. */
export function addTruth(facts) {
  const truth = {
    ...{ root: ROOT, branch: "main", ...facts },
    /** The tasks that a passing check has seen done, and those that pawl has ticked. */
    earned: new Set(),
    ticked: new Set(),
    /** Those whose `Verify:` has failed, or that were open when a check failed with a change taken out. */
    noticed: new Set(),
    /** Those that this clone has ticked, or another has pushed. */
    finished: new Set(),
    /** Those that a person has skipped at some time. */
    skipped: new Set(),
    /** The code that each check has passed on. */
    passed: { test: new Set(), wired: new Set() },
    /** By task: calls that reached the model, and how many of those a stop may have lost. */
    calls: new Map(),
    lost: new Map(),
    inHand: [],
    /** What agents did wrong, and what a person granted. */
    faults: 0,
    grants: 0,
    /** Changes of machine, and skips in a pipeline. After each, a finished task may rightly be done again. */
    redos: 0,
  };
  world.truths.push(truth);
  return truth;
}

const count = (tally, task) => tally.set(task, (tally.get(task) ?? 0) + 1);

/** An agent is called on `task`, and on its `mates` in a batch. */
export function countCall(truth, task, mates = []) {
  for (const id of [task, ...mates])
    demand(!truth.finished.has(id), `kill anywhere: ${id} was worked on after its tick`);
  count(truth.calls, task);
  truth.inHand.push(task);
}

/** A crash or a stop may lose the last call on each task, or on each of its tries. */
export function cutShort(truth) {
  const calls = new Map();
  for (const task of truth.inHand.splice(0)) if (count(calls, task).get(task) <= truth.tries) count(truth.lost, task);
}

const UNSEEN = [".git", ".claude"];
const CODE = /\.(txt|js)$|^loose$/;

export const filesIn = (root) => outside.filesIn(root, UNSEEN);
export const isInProof = ({ root }) => outside.read(`${root}/.git/pawl/swapped.json`) !== undefined;
export const isGood = (files, task) => files[`${task}.txt`]?.startsWith("good") === true;
export const isGreen = (files) => !Object.values(files).some((text) => text.startsWith("BROKEN"));
/** A story's worktree never had the user's notes. */
export const isWhole = (files, { root }) => TEST in files && (NOTES in files || root !== ROOT);
export const codeOf = (files) =>
  Object.keys(files)
    .filter((path) => files[path] && CODE.test(path))
    .sort()
    .map((path) => `${path}: ${files[path]}`)
    .join();
