// Lives of `pawl work`: one plan, one whose run stays for its answers, and a queue of two.
import { awaitDecision } from "../../src/commands/await-decision.ts";
import { runPlans } from "../../src/commands/run-plans.ts";
import { highestVerdict } from "../../src/core/queue.ts";
import { runPlan } from "../../src/runner/run-plan.ts";
import { statusAt } from "../../src/runner/start/current-state.ts";
import { committedIn, headOf, ROOT } from "./history.ts";
import { isDead, machine, NEVER } from "./machine.ts";
import { addressOf, attend, firstCommit, setUpMachine } from "./person.ts";
import { work, writerIn } from "./programs.ts";
import { judgePlan, tasksIn } from "./promises.ts";
import { addTruth, codeOf, demand, filesIn } from "./truth.ts";

const MOST_WAITS = 4;
const NEXT = { planPath: "next.md", tasks: [] };

export function plan(scenario, files) {
  const truth = addTruth({ ...scenario.plans[0], planPath: "plan.md" });
  setUpMachine(firstCommit(scenario, { "plan.md": truth.text, ...truth.earlier, ...files }));
  return {
    truth,
    run: (options) => runPlan({ ...addressOf(truth), ...options }),
    judge: (status) => judgePlan(truth, status),
    attend: (status) => attend(truth, status),
  };
}

export function stay(scenario) {
  const { truth, ...life } = plan(scenario);
  async function run(options) {
    let waits = 0;
    async function wait(plans) {
      // The person is no part of pawl's process, and so does not die with it.
      const { fuse, room } = machine;
      if (!isDead() && waits++ < MOST_WAITS) {
        machine.fuse = machine.room = NEVER;
        await attend(truth, statusAt(plans[0]));
        Object.assign(machine, { fuse, room });
      }
      return awaitDecision(plans, { signal: options.signal, until: machine.now + 60_000 });
    }
    return (await runPlans({ ...addressOf(truth), ...options, stay: true, wait }))[0];
  }
  return { ...life, run };
}

export function queue(scenario) {
  const { truth } = plan(scenario, { [NEXT.planPath]: "- [ ] [N1] Write the next\n" });
  truth.roles = {
    work(_, job) {
      if (job.env.PAWL_TASK === "N1") return workOnNext(job);
      // A repair in the next plan changes code, and so may alter the error of a task that is blocked in the first.
      if (job.env.PAWL_TASK.startsWith("N")) truth.grants++;
      return work(truth, job);
    },
  };
  return {
    async run(options) {
      const statuses = await runPlans({ ...addressOf(truth), ...options, plans: [truth.planPath, NEXT.planPath] });
      return { ...statuses[0], verdict: highestVerdict(statuses.map(({ verdict }) => verdict)), next: statuses[1] };
    },
    judge(status) {
      judgePlan(truth, status);
      const commits = tasksIn(headOf(ROOT), "main").filter((id) => id === "N1");
      demand(
        status.verdict !== "COMPLETED" || (commits.length === 1 && committedIn(ROOT)["next.out"]),
        "honest verdict: COMPLETED, and the next plan's work is not committed once",
      );
    },
    async attend(status) {
      await attend(truth, status);
      if (status.next) await attend({ ...NEXT, grants: 0 }, status.next, true);
    },
  };
}

function workOnNext({ cwd }) {
  demand(
    codeOf(filesIn(cwd)) === codeOf(committedIn(ROOT)),
    "honest verdict: a plan starts on another's half-done work",
  );
  return writerIn(cwd)("next.out", `done ${machine.now}`) ?? {};
}
