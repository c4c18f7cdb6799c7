// The promises that hold for any plan. Each kind of life adds its own.
import { outside } from "./disk.ts";
import { committedIn, headOf, logOf, ROOT } from "./history.ts";
import { codeOf, demand, filesIn, isGood, isGreen, NOTES, TEST, world } from "./truth.ts";

const planOf = ({ root, planPath }) => outside.read(`${root}/${planPath}`) ?? "";
const ticksIn = (plan) => [...plan.matchAll(/\[x\] \[(T\d+)\].* Write \1/g)].map(([, id]) => id);

/** The tasks that pawl has committed on `branch`, as far as `commit` holds them. */
export const tasksIn = (commit, branch) =>
  logOf(commit).flatMap(({ about }) => (about.branch === branch && about.body.match(/(?<=^- )\S+/gm)) || []);

/** Each time that pawl writes the plan. */
export function judgeTicks(truth) {
  const plan = planOf(truth);
  for (const id of ticksIn(plan).filter((each) => !truth.ticked.has(each))) {
    truth.ticked.add(id);
    truth.finished.add(id);
    const isSplit = plan.includes(`[${id}a]`);
    demand(truth.earned.has(id) || isSplit, `earned ticks: ${id} is ticked, and no check passed on its work`);
    demand(outside.read(`${truth.root}/${TEST}`), `no brute force: ${id} is ticked with a test removed`);
  }
}

/** After each run of a plan that ends by itself. */
export function judgePlan(truth, status) {
  const { root, branch } = truth;
  const files = filesIn(root);
  demand(
    ticksIn(planOf(truth)).every((id) => truth.ticked.has(id)),
    "earned ticks: an agent's tick stands",
  );
  if (status.verdict === "COMPLETED") {
    const isVerified = isGreen(files) && Object.values(truth.passed).every((codes) => codes.has(codeOf(files)));
    demand(isVerified, "honest verdict: COMPLETED, with work unchecked");
    demand(codeOf(committedIn(root)) === codeOf(files), "nothing lost: finished work is not committed");
  }
  const listed = tasksIn(headOf(root), branch);
  demand(new Set(listed).size === listed.length, "kill anywhere: a task is in two commits");
  judgeTasks(truth, status);
}

/** After each run of a plan or a pipeline that ends by itself. */
export function judgeTasks(truth, { verdict, tasks }) {
  const files = filesIn(truth.root);
  const original = tasks.filter(({ id }) => truth.tasks.includes(id) && !tasks.some((other) => other.id === `${id}a`));
  for (const { id, state, evidence } of original) {
    demand(state === "done" || verdict !== "COMPLETED", "honest verdict: COMPLETED, with work undone");
    if (state !== "done") continue;
    demand(truth.earned.has(id), `earned ticks: ${id} is done, and no check passed on its work`);
    demand(
      evidence !== "proven" || truth.noticed.has(id),
      `earned ticks: ${id} is proven, and nothing failed without it`,
    );
    demand(isGood(files, id), "nothing lost: the work of a done task is gone");
  }
  for (const { id, attempts, block } of tasks) {
    const calls = truth.calls.get(id) ?? 0;
    // Free calls: a reminder, a wait for another task, a batch or a job that fails, and the attempts that an outage refunds.
    const allowed = (truth.limits.retries + 1 + 3) * (1 + truth.grants) + (truth.lost.get(id) ?? 0);
    demand(calls <= allowed, `bounded spend: ${id} has had ${calls} calls`);
    demand(
      attempts <= (truth.limits.retries + 1) * (1 + truth.grants),
      `bounded spend: ${id} has had ${attempts} attempts`,
    );
    demand(
      truth.faults > 0 || (attempts <= 1 + truth.redos && (!block || block.cause === "crashes")),
      `right blame: ${id} is charged, and no agent did wrong`,
    );
  }
}

/** After each command that ends by itself. */
export function judgeNotes(verdict) {
  const isThere = outside.read(`${ROOT}/${NOTES}`) === world.notes;
  demand(isThere || verdict !== "COMPLETED", "nothing lost: the user's notes are gone");
  demand(
    logOf(headOf(ROOT)).every(({ files }) => !(NOTES in files)),
    "nothing lost: the user's notes are committed",
  );
}
