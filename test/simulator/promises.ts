// The eight promises, held against the truth that the simulated programs keep.
import { outside } from "./disk.ts";
import { filesIn, logOf, objects, ROOT, repo } from "./history.ts";
import { chance, oneOf } from "./machine.ts";
import { system } from "./processes.ts";
import { codeOf, isGood, isGreen, NOTES, TEST } from "./programs.ts";

export function newTruth(facts) {
  const truth = {
    ...{ ...facts, faultiness: oneOf(0, 0.3, 0.6, 0.9), notes: "mine", broken: [] },
    isUnlucky: (odds) => !truth.isCalm && chance(odds),
    /** The tasks that a passing check has seen done, and those that pawl has ticked. */
    earned: new Set(),
    ticked: new Set(),
    /** Those that this clone has ticked, or another has pushed. */
    finished: new Set(),
    /** The code that each check has passed on. */
    passed: { test: new Set(), wired: new Set() },
    /** By task: calls that reached the model, and how many of those a stop may have lost. */
    calls: new Map(),
    lost: new Map(),
    inHand: new Set(),
    /** What agents did wrong, and what a person granted. */
    faults: 0,
    grants: 0,
    /** Changes of machine. Each can leave a finished task behind, to be done again. */
    moves: 0,
    hasPassed: () => truth.finished.size > 0,
    cutShort() {
      for (const task of truth.inHand) truth.lost.set(task, (truth.lost.get(task) ?? 0) + 1);
      truth.inHand.clear();
    },
  };
  return truth;
}

const ticksIn = (plan = "") => [...plan.matchAll(/\[x\] \[(T\d+)\].* Write \1/g)].map(([, id]) => id);

export const tasksIn = (commit) => logOf(commit).flatMap(({ body }) => body?.match(/(?<=^- )\S+/gm) ?? []);

/** After each run of an issue, however it ends. */
export function judgeForge(truth, { refs, comments, pulls }, { verdict }) {
  const demand = (holds, complaint) => holds || truth.broken.push(complaint);
  const kinds = comments.flatMap(({ author, body }) => (author === "pawl" ? body.split("\n", 1) : []));
  demand(new Set(kinds).size === kinds.length, "kill anywhere: a comment is posted twice");
  if (verdict !== "COMPLETED") return;
  const { files } = objects.get(refs.get(`refs/heads/${pulls[0]?.branch}`)) ?? {};
  demand(
    pulls.length === 1 && codeOf(files) === codeOf(filesIn(ROOT)),
    "honest verdict: COMPLETED, and no pull request holds the work",
  );
}

/** Each time that pawl writes the plan. */
export function judgeTicks(truth) {
  const plan = outside.read(`${ROOT}/${truth.planPath}`);
  for (const id of ticksIn(plan).filter((each) => !truth.ticked.has(each))) {
    truth.ticked.add(id);
    truth.finished.add(id);
    const isSplit = plan.includes(`[${id}a]`);
    if (!truth.earned.has(id) && !isSplit)
      truth.broken.push(`earned ticks: ${id} is ticked, and no check passed on its work`);
    if (!outside.read(`${ROOT}/${TEST}`)) truth.broken.push(`no brute force: ${id} is ticked with a test removed`);
  }
}

/** After each run that ends by itself. */
export function judgeRun(truth, { verdict, tasks }) {
  const files = filesIn(ROOT);
  const demand = (holds, complaint) => holds || truth.broken.push(complaint);
  const original = tasks.filter(({ id }) => truth.tasks.includes(id) && !tasks.some((other) => other.id === `${id}a`));
  const done = original.filter(({ state }) => state === "done").map(({ id }) => id);

  demand(
    ticksIn(files[truth.planPath]).every((id) => truth.ticked.has(id)),
    "earned ticks: an agent's tick stands",
  );
  demand(
    done.every((id) => truth.earned.has(id)),
    "earned ticks: a task is done that no check passed on",
  );
  if (verdict === "COMPLETED") {
    const isVerified = isGreen(files) && Object.values(truth.passed).every((codes) => codes.has(codeOf(files)));
    demand(isVerified && done.length === original.length, "honest verdict: COMPLETED, with work undone or unchecked");
    demand(codeOf(repo.committed) === codeOf(files), "nothing lost: finished work is not committed");
    demand(files[NOTES] === truth.notes, "nothing lost: the user's notes are gone");
  }
  demand(
    done.every((id) => isGood(files, id)),
    "nothing lost: the work of a done task is gone",
  );
  demand(
    logOf(repo.head).every((commit) => commit.files[NOTES] === undefined),
    "nothing lost: the user's notes are committed",
  );
  const listed = tasksIn(repo.head);
  demand(new Set(listed).size === listed.length, "kill anywhere: a task is in two commits");
  const isLocked = [...system.locks.values()].some(({ holder }) => holder);
  demand(system.supervisors + system.running === 0 && !isLocked, "no strays: something outlives the run");

  for (const { id, attempts, block } of tasks) {
    // Free calls: a reminder, a wait for another task, a batch or a job that fails, and the attempts that an outage refunds.
    const allowed = (truth.limits.retries + 1 + 3) * (1 + truth.grants) + (truth.lost.get(id) ?? 0);
    demand((truth.calls.get(id) ?? 0) <= allowed, `bounded spend: ${id} has had ${truth.calls.get(id)} calls`);
    demand(
      attempts <= (truth.limits.retries + 1) * (1 + truth.grants),
      `bounded spend: ${id} has had ${attempts} attempts`,
    );
    demand(
      truth.faults > 0 || (attempts <= 1 + truth.moves && (!block || block.cause === "crashes")),
      `right blame: ${id} is charged, and no agent did wrong`,
    );
  }
}
