import { awaitDecision, type Wait } from "../commands/await-decision.ts";
import { PawlError } from "../core/errors.ts";
import type { Decision } from "../core/run/events.ts";
import { recordDecision } from "../runner/decisions/record-decision.ts";
import { statusAt } from "../runner/start/current-state.ts";
import { addressOf, type PlanPaths } from "../runner/start/plan-paths.ts";
import { readIfPresent } from "../system/disk.ts";
import { err, indented, out, type Printer } from "./terminal.ts";

const questions = () => import("./questions.ts");

type Answer = { planPaths: PlanPaths; decision: Decision };

export function showWaiting(printer: Printer): void {
  printer.line(
    "\n",
    ["cyan", "Waiting for your decision"],
    ", from another terminal or from `pawl ui`. `pawl stop` ends the wait.",
  );
}

/** Asks at the terminal, and listens for a decision from elsewhere meanwhile. Whichever comes first counts. */
export async function askAndAwait(plans: PlanPaths[], wait: Wait, stays: boolean): Promise<PlanPaths[] | undefined> {
  const [gaveUp, decided] = [new AbortController(), new AbortController()];
  const waiting = awaitDecision(plans, { ...wait, signal: AbortSignal.any([wait.signal, gaveUp.signal]) });
  const settled = waiting.finally(() => decided.abort());
  const answers: Answer[] = [];
  const isWhole = await askAboutAll(plans, answers, decided.signal);
  if (decided.signal.aborted) {
    if (await settled) out.line(["cyan", "That was decided elsewhere."]);
  } else if (!isWhole || answers.length === 0) {
    if (stays) showWaiting(out);
    else gaveUp.abort();
  }
  for (const { planPaths, decision } of answers)
    await recordDecision(decision, addressOf(planPaths)).catch(showRefusal);
  return settled;
}

/** Adds each answer to `answers`. False if the person left a question open. */
async function askAboutAll(plans: PlanPaths[], answers: Answer[], signal: AbortSignal): Promise<boolean> {
  for (const planPaths of plans) {
    const { verdict, gate, tasks } = statusAt(planPaths);
    const blocked =
      verdict === "BLOCKED" ? tasks.filter(({ state, block }) => state === "blocked" && block?.cause !== "person") : [];
    const asks = gate
      ? [() => askForApproval(planPaths, signal)]
      : blocked.map((task) => async () => (await questions()).askAboutBlocker(task, signal));
    for (const ask of asks) {
      const decision = await ask();
      if (!decision) return false;
      answers.push({ planPaths, decision });
    }
  }
  return true;
}

async function askForApproval(planPaths: PlanPaths, signal: AbortSignal): Promise<Decision | undefined> {
  const { gate } = statusAt(planPaths);
  if (!gate) return undefined;
  const file = gate.stage === "plan" ? planPaths.plan : planPaths.discovery;
  if (gate.stage === "discovery") out.line(indented(readIfPresent(file) ?? "", "  "));
  const answer = await (await questions()).askForApproval(gate.stage, signal);
  if (answer !== "edit") return answer && { ...answer, answers: gate.id };
  (await import("./commands/edit.ts")).openEditor(file);
  if (gate.stage === "plan") out.line(indented(statusAt(planPaths).gate?.lines.join("\n") ?? "", "  "));
  return askForApproval(planPaths, signal);
}

function showRefusal(error: unknown): void {
  if (!(error instanceof PawlError) || error.kind !== "usage") throw error;
  err.line(["yellow", "Not recorded: "], error.message);
}
