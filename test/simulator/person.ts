// What a person does, before and between runs.
import { recordDecision } from "../../src/runner/decisions/record-decision.ts";
import { mount, outside } from "./disk.ts";
import { clone, cloneAt, commitOf, ROOT, treeOf } from "./history.ts";
import { chance, machine, oneOf } from "./machine.ts";
import { system } from "./processes.ts";
import { demand, NOTES, TEST, world } from "./truth.ts";

/** The project's first commit. */
export const firstCommit = ({ settings }, files) =>
  commitOf(treeOf({ "pawl.yaml": JSON.stringify(settings), [TEST]: 'test("a", () => {});\n', ...files }), []);

/** Sets up an empty machine: an agent, a clone, and notes that are never committed. */
export function setUpMachine(commit) {
  mount();
  system.locks = new Map();
  outside.write("/bin/agent", "#!");
  cloneAt(commit);
  outside.write(`${ROOT}/${NOTES}`, world.notes);
}

/** Goes to `other`, which is a machine that this gave before or else a new one. Gives the machine that is left. */
export function changeMachines(other, commit) {
  const left = { disk: mount(other?.disk), clone: { ...clone }, locks: system.locks };
  if (!other) setUpMachine(commit);
  else {
    Object.assign(clone, other.clone);
    system.locks = other.locks;
    if (outside.read(`${ROOT}/${NOTES}`)) outside.write(`${ROOT}/${NOTES}`, world.notes);
  }
  return left;
}

export const addressOf = ({ planPath }) => ({ plan: planPath, cwd: ROOT, env: {} });

/** Answers a run that stopped short. In the calm, that is with whatever pawl asks for. */
export async function attend(truth, { tasks = [], verdict, hints }, isCalm = machine.isCalm) {
  const decide = (kind, task) =>
    recordDecision({ kind, task }, addressOf(truth)).then(
      () => {
        truth.grants++;
        if (kind === "skip") truth.skipped.add(task);
      },
      (error) => demand(false, `honest verdict: the decision it asked for is refused with "${error.message}"`),
    );
  for (const { id, state, block } of tasks) {
    // Work that was set aside for another plan can be blocked as it comes back, and a retry asks for it anew.
    if (block?.cause === "crashes") truth.finished?.delete(id);
    if (state === "blocked" && (isCalm || chance(0.5)))
      await decide(isCalm || !truth.tasks.includes(id) ? "retry" : oneOf("retry", "retry", "skip"), id);
    else if (state === "skipped" && block && isCalm) await decide("retry", id);
  }
  if (isCalm && verdict !== "COMPLETED" && hints.length > 0) await decide("retry", "gate");
  if (isCalm || !chance(0.1) || !outside.read(`${ROOT}/${NOTES}`)) return;
  world.notes = `mine, at ${machine.now}`;
  truth.grants++;
  outside.write(`${ROOT}/${NOTES}`, world.notes);
}
