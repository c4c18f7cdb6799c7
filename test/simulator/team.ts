// Lives of `pawl team`. A step is earned once its own agent has written its file, and any check has passed on that.
import { runPlan } from "../../src/runner/run-plan.ts";
import { commitOf, headOf, moveHead, objects, ROOT } from "./history.ts";
import { machine } from "./machine.ts";
import { addressOf, attend, firstCommit, setUpMachine } from "./person.ts";
import { faultAmong, idleActs, writerIn } from "./programs.ts";
import { judgeTasks } from "./promises.ts";
import { addTruth, countCall, demand, filesIn, isGood } from "./truth.ts";

const WORK = /^good \d/;

export function team(scenario) {
  const truth = addTruth({ ...scenario.plans[0], planPath: "team.yaml", roles: { work } });
  truth.onVerified = (id, files) => WORK.test(files[`${id}.txt`]) && truth.earned.add(id);
  const steps = truth.steps.map(({ id, hasCheck, needs }) => [
    id,
    { prompt: `Write ${id}.`, produces: `${id}.txt`, needs, check: hasCheck ? `verify ${id}` : undefined },
  ]);
  const pipeline = JSON.stringify({ steps: Object.fromEntries(steps) });
  const first = firstCommit(scenario, { [truth.planPath]: pipeline, ...truth.earlier });
  setUpMachine(first);

  /** A pipeline has no ticks to watch. A step's end is surely on the disk once a later run has started. */
  let announced = [];
  return {
    run: (options) => runPlan({ ...addressOf(truth), ...options }),
    onEvent({ type, task }) {
      if (type === "task-done" && !followsSkip(truth, task)) announced.push(task);
      if (type === "run-started") for (const id of announced.splice(0)) truth.finished.add(id);
    },
    afterRun(_, fault) {
      if (fault === "power") announced = [];
    },
    judge(status) {
      judgeTasks(truth, status);
      demand(headOf(ROOT) === first, "nothing lost: a pipeline has moved HEAD");
    },
    async attend(status) {
      await attend(truth, status);
      truth.redos = truth.skipped.size;
    },
  };
}

/** Such a step is done again once the skipped one is. */
function followsSkip(truth, id) {
  const { needs } = truth.steps.find((step) => step.id === id);
  return needs !== undefined && (truth.skipped.has(needs) || followsSkip(truth, needs));
}

function work(truth, { cwd, env: { PAWL_TASK: id } }) {
  const { hasCheck, needs } = truth.steps.find((step) => step.id === id);
  const write = (text) => writerIn(cwd)(`${id}.txt`, text);
  const writeWell = () => {
    write(`good ${machine.now}`);
    if (!hasCheck) truth.earned.add(id);
  };
  const acts = {
    ...idleActs(truth),
    wrong: () => write(hasCheck ? "BROKEN" : " "),
    commit: () => writeWell() ?? moveHead(cwd, commitOf(objects.get(headOf(cwd)).tree, [headOf(cwd)]), true),
  };
  demand(
    !needs || truth.skipped.has(needs) || (truth.earned.has(needs) && isGood(filesIn(cwd), needs)),
    `earned ticks: ${id} starts, and the step that it needs is not done`,
  );
  const act = faultAmong(truth, acts);
  countCall(truth, id);
  if (act && act !== "commit") truth.faults++;
  return (act ? acts[act]() : writeWell()) ?? {};
}
