// Lives of `pawl issue`, and what an epic's stories share with them.
import { claimAndRun } from "../../src/delivery/issue/claim-and-run.ts";
import { planPathFor } from "../../src/delivery/issue/issue-plan.ts";
import { addComment, addIssue, connection, hub, openHub, TIMING, tipOf } from "./forge.ts";
import { filesAt } from "./history.ts";
import { chance, isUnlucky, machine } from "./machine.ts";
import { attend, changeMachines, firstCommit, setUpMachine } from "./person.ts";
import { judgePlan, tasksIn } from "./promises.ts";
import { addTruth, codeOf, demand, filesIn, world } from "./truth.ts";

export function issue(scenario) {
  const onForge = startOnForge(scenario);
  const truth = addIssueTruth(addIssue(), scenario.plans[0]);
  return {
    ...onForge,
    run: (options) => claimAndRun({ connection, issue: truth.issue, yes: true, ...options }),
    judge: (outcome) => judgeIssue(truth, outcome),
    async attend({ status, verdict }) {
      if (verdict !== "BLOCKED" || chance(0.5)) return status && attend(truth, { ...status, verdict });
      truth.grants++;
      addComment(truth.issue, "Try again.");
    },
  };
}

export const addIssueTruth = (number, facts) =>
  addTruth({ ...facts, issue: number, planPath: planPathFor(number), branch: `feat/${number}-write-the-files` });

/** Makes the project and its forge. Gives what happens around each run. */
export function startOnForge(scenario) {
  const first = firstCommit(scenario);
  setUpMachine(first);
  openHub(first);
  let other;
  return {
    /** The person may go on with it on their other machine, once the lease has run out. */
    beforeRun() {
      if (!isUnlucky(0.05)) return;
      other = changeMachines(other, first);
      machine.now += 4 * TIMING.lease;
      for (const truth of world.truths) {
        truth.finished = new Set(tasksIn(tipOf(truth.branch), truth.branch));
        // What was spent and never pushed is not known there.
        truth.grants++;
        truth.redos++;
      }
    },
    afterRun() {
      for (const { comments } of hub.issues.values()) {
        const kinds = comments.flatMap(({ author, body }) => (author === "pawl" ? body.split("\n", 1) : []));
        demand(new Set(kinds).size === kinds.length, "kill anywhere: a comment is posted twice");
      }
      const branches = new Set(hub.pulls.map(({ branch }) => branch));
      demand(branches.size === hub.pulls.length, "kill anywhere: a pull request is opened twice");
    },
  };
}

export function judgeIssue(truth, { verdict, status }) {
  if (status) judgePlan(truth, { ...status, verdict });
  if (verdict !== "COMPLETED") return;
  const hasPull = hub.pulls.some(({ branch }) => branch === truth.branch);
  demand(
    hasPull && codeOf(filesAt(tipOf(truth.branch))) === codeOf(filesIn(truth.root)),
    "honest verdict: COMPLETED, and no pull request holds the work",
  );
}
