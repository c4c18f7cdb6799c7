// Lives in which the run stays for its answers, or has another plan after it in a queue.
import { awaitDecision } from "../../src/commands/await-decision.ts";
import { runPlans } from "../../src/commands/run-plans.ts";
import { highestVerdict } from "../../src/core/queue.ts";
import { statusAt } from "../../src/runner/start/current-state.ts";
import { logOf, repo } from "./history.ts";
import { machine } from "./machine.ts";

const MOST_WAITS = 4;
export const NEXT_PLAN = { "next.md": "- [ ] [N1] Write the next\n" };

/** `attend` is the person, who is no part of pawl's process and so does not die with it. */
export function staying(options, attend) {
  let waits = 0;
  async function wait(plans) {
    const { fuse, room } = machine;
    machine.fuse = machine.room = Number.POSITIVE_INFINITY;
    if (waits++ < MOST_WAITS) await attend(statusAt(plans[0]));
    Object.assign(machine, { fuse, room });
    return awaitDecision(plans, { signal: options.signal, until: machine.now + 60_000 });
  }
  return runPlans({ ...options, stay: true, wait }).then(([status]) => status);
}

/** Gives the first plan's tasks, with the verdict of both. */
export async function queued(truth, options) {
  const statuses = await runPlans({ ...options, plans: [truth.planPath, "next.md"] });
  const verdict = highestVerdict(statuses.map((status) => status.verdict));
  const commits = logOf(repo.head).filter(({ body }) => body?.includes("- N1 "));
  if (verdict === "COMPLETED" && (commits.length !== 1 || !repo.committed["next.out"])) {
    truth.broken.push("honest verdict: COMPLETED, and the next plan's work is not committed once");
  }
  return { ...statuses[0], verdict, next: statuses[1] };
}
