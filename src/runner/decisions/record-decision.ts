import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { PawlError } from "../../core/errors.ts";
import { isMove, isRepeat, objection, previewId } from "../../core/run/decisions.ts";
import type { Decision } from "../../core/run/events.ts";
import { staleAnswer } from "../../core/run/stale-answer.ts";
import type { Entry } from "../../ledger/entry.ts";
import { acquireLock, lockHolder } from "../../system/lock.ts";
import { secretMask } from "../../system/secrets.ts";
import { acceptProposals } from "../files/proposals.ts";
import { settleOpenIntent } from "../resume/settle.ts";
import { catchUp } from "../run-plan.ts";
import { currentState, statusAt } from "../start/current-state.ts";
import { locatePlan, type PlanAddress, rememberPlan } from "../start/locate.ts";
import { withLock, withRunContext } from "../start/open-context.ts";
import type { PlanPaths } from "../start/plan-paths.ts";
import { reservationOf } from "../start/reservation.ts";
import { pendingDecisions, postDecision, removeUntaken } from "./inbox.ts";

/** Who takes a decision up: the live run between attempts, the next run, nobody because it is already done, or nobody at all. */
export type Uptake = "live-run" | "next-run" | "done" | "needless";

const RETRY_MS = 25;
const PATIENCE_MS = 60_000;
const FREE_TEXT = ["hint", "comment", "title", "complaint"];

/** Records a person's decision. One that moves files is carried out at once, if no run is in the way. */
export async function recordDecision(decision: Decision, address: PlanAddress = {}): Promise<Uptake> {
  const planPaths = await locatePlan(address, "look");
  const posted = await withInbox(planPaths, () => post(planPaths, decision, address));
  if (!posted) return "needless";
  const { id, isLive, hasEnded } = posted;
  // A run that stays wakes for a decision. It sets work aside itself.
  if (isLive || (decision.kind !== "set-aside" && isAwaited(planPaths, decision))) return "live-run";
  if (!isMove(decision) || !hasEnded || lockHolder(planPaths.lock)) return "next-run";
  await carryOut(planPaths, address, id);
  return "done";
}

/** Takes in the edits to the plan file that a run set aside: at once, if no run is in the way. */
export async function acceptEdits(address: PlanAddress = {}): Promise<Uptake> {
  const planPaths = await locatePlan(address, "look");
  const id = acceptProposals(planPaths).at(-1);
  if (id === undefined) return "needless";
  const { state, isLive } = currentState(planPaths);
  if (isLive || reservationOf(planPaths) === "stay") return "live-run";
  if (!state.run.ended || lockHolder(planPaths.lock)) return "next-run";
  await carryOut(planPaths, address, id);
  return "done";
}

/** Takes back a decision that no run has applied yet: the one with this id, or else the latest. */
export async function withdrawDecision(id: string | undefined, address: PlanAddress = {}): Promise<Decision> {
  const planPaths = await locatePlan(address, "look");
  const pending = pendingDecisions(planPaths).findLast((each) => id === undefined || each.id === id);
  if (pending && removeUntaken(planPaths, pending.id)) return pending.decision;
  const message = id === undefined && !pending ? "No decision is waiting." : "That decision is no longer waiting.";
  throw new PawlError("usage", message, "`pawl log` shows those that a run has applied.");
}

const isAwaited = (planPaths: PlanPaths, { kind }: Decision) =>
  kind === "stop" ? reservationOf(planPaths) !== undefined : reservationOf(planPaths) === "stay";

async function post(planPaths: PlanPaths, given: Decision, { env = process.env }: PlanAddress) {
  const current = currentState(planPaths);
  const { state, isLive } = current;
  if (isRepeat(state, given) || (given.kind === "stop" && !isLive && !isAwaited(planPaths, given))) return undefined;
  const status = statusAt(planPaths, current);
  const why = (isMove(given) ? undefined : staleAnswer(status, given)) ?? objection(state, given);
  if (why) throw new PawlError("usage", why, "`pawl status` lists the tasks, and the decisions that are waiting.");
  if (isMove(given) && given.answers !== undefined && given.answers !== previewId(state, given)) {
    throw new PawlError("usage", "The plan has moved on since that preview.", "Look at the new one, and decide again.");
  }

  const shown =
    given.kind === "retry" && given.hint ? status.tasks.find(({ id }) => id === given.task)?.block?.id : undefined;
  const mask = secretMask(env);
  const masked = JSON.stringify({ answers: shown, ...given }, (key, value) =>
    FREE_TEXT.includes(key) && value ? mask(value) : value,
  );
  rememberPlan(planPaths);
  return { id: postDecision(planPaths, { decision: JSON.parse(masked) }), isLive, hasEnded: state.run.ended };
}

/** One decision at a time is held against those that wait, so that of two answers the second is told. */
async function withInbox<Value>(planPaths: PlanPaths, act: () => Promise<Value>): Promise<Value> {
  for (let waited = 0; ; waited += RETRY_MS) {
    const lock = await acquireLock(join(planPaths.store, "deciding"), { plan: planPaths.address }).catch((error) => {
      if (error instanceof PawlError && error.kind === "locked" && waited < PATIENCE_MS) return undefined;
      throw error;
    });
    if (lock) return act().finally(lock.release);
    await delay(RETRY_MS);
  }
}

async function carryOut(planPaths: PlanPaths, address: PlanAddress, id: string): Promise<void> {
  const entries: Entry[] = [];
  const options = { ...address, onEvent: (entry: Entry) => entries.push(entry) };
  await withLock(planPaths, options, (locked) =>
    withRunContext(locked, options, async (context) => {
      await settleOpenIntent(context);
      await catchUp(context, locked.inputs);
    }),
  );
  for (const entry of entries) {
    if (entry.type === "decision-refused" && entry.data.id === id) throw new PawlError("usage", entry.data.why);
  }
}
