// The eight promises, held against the truth that the simulated programs keep.
import { outside } from "./disk.ts";
import { filesIn, ROOT, repo } from "./git.ts";
import { oneOf } from "./machine.ts";
import { system } from "./processes.ts";
import { codeOf, isGood, isGreen, NOTES, TEST } from "./programs.ts";

export function newTruth(tasks, limits) {
  const truth = {
    ...{ tasks, limits, faultiness: oneOf(0, 0.3, 0.6, 0.9), notes: "mine", broken: [] },
    /** The tasks that a passing check has seen done, and those that pawl has ticked. */
    earned: new Set(),
    ticked: new Set(),
    /** The code that each check has passed on. */
    passed: { test: new Set(), wired: new Set() },
    /** By task: calls that reached the model, and how many of those a stop may have lost. */
    calls: new Map(),
    lost: new Map(),
    inHand: new Set(),
    /** What agents did wrong, and what a person granted. */
    faults: 0,
    grants: 0,
    hasPassed: () => truth.ticked.size > 0,
    cutShort() {
      for (const task of truth.inHand) truth.lost.set(task, (truth.lost.get(task) ?? 0) + 1);
      truth.inHand.clear();
    },
  };
  return truth;
}

const ticksIn = (plan) => [...plan.matchAll(/\[x\] \[(T\d+)\].* Write \1/g)].map(([, id]) => id);

/** Each time that pawl writes the plan. */
export function judgeTicks(truth) {
  const plan = outside.read(`${ROOT}/plan.md`);
  for (const id of ticksIn(plan).filter((each) => !truth.ticked.has(each))) {
    truth.ticked.add(id);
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
    ticksIn(files["plan.md"]).every((id) => truth.ticked.has(id)),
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
    repo.commits.every((commit) => commit.files[NOTES] === undefined),
    "nothing lost: the user's notes are committed",
  );
  const listed = repo.commits.flatMap(({ body }) => body.match(/^- \S+/gm) ?? []);
  demand(new Set(listed).size === listed.length, "kill anywhere: a task is in two commits");
  demand(system.supervisors + system.running === 0 && !system.holder, "no strays: something outlives the run");

  for (const { id, attempts, block } of tasks) {
    // Free calls: a reminder, a wait for another task, a batch or a job that fails, and the attempts that an outage refunds.
    const allowed = (truth.limits.retries + 1 + 3) * (1 + truth.grants) + (truth.lost.get(id) ?? 0);
    demand((truth.calls.get(id) ?? 0) <= allowed, `bounded spend: ${id} has had ${truth.calls.get(id)} calls`);
    demand(
      attempts <= (truth.limits.retries + 1) * (1 + truth.grants),
      `bounded spend: ${id} has had ${attempts} attempts`,
    );
    demand(
      truth.faults > 0 || (attempts <= 1 && (!block || block.cause === "crashes")),
      `right blame: ${id} is charged, and no agent did wrong`,
    );
  }
}
