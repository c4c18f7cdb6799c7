import { PawlError } from "../../core/errors.ts";
import { isRepeat, objection } from "../../core/run/decisions.ts";
import type { Decision } from "../../core/run/events.ts";
import type { Entry } from "../../ledger/entry.ts";
import { lockHolder } from "../../system/lock.ts";
import { secretMask } from "../../system/secrets.ts";
import { settleOpenIntent } from "../resume/settle.ts";
import { catchUp } from "../run-plan.ts";
import { currentState } from "../start/current-state.ts";
import { locatePlan, type PlanAddress, rememberPlan } from "../start/locate.ts";
import { withLock, withRunContext } from "../start/open-context.ts";
import type { PlanPaths } from "../start/plan-paths.ts";
import { postDecision } from "./inbox.ts";

/** Who takes a decision up: the live run between attempts, the next run, nobody because it is already done, or nobody at all. */
export type Uptake = "live-run" | "next-run" | "done" | "needless";

const FREE_TEXT = ["hint", "comment", "title", "complaint"];

/** Records a person's decision. One that moves files is carried out at once, if no run is in the way. */
export async function recordDecision(decision: Decision, address: PlanAddress = {}): Promise<Uptake> {
  const planPaths = await locatePlan(address, "look");
  const { state, isLive } = currentState(planPaths);
  if (isRepeat(state, decision)) return "needless";
  const why = objection(state, decision);
  if (why) throw new PawlError("usage", why, "`pawl status` lists the tasks and their states.");
  if (decision.kind === "stop" && !isLive) return "needless";

  const mask = secretMask(address.env ?? process.env);
  rememberPlan(planPaths);
  const masked = JSON.stringify(decision, (key, value) => (FREE_TEXT.includes(key) && value ? mask(value) : value));
  const id = postDecision(planPaths, { decision: JSON.parse(masked) });
  if (isLive) return "live-run";
  const movesFiles = decision.kind === "restore" || decision.kind === "rewind";
  if (!movesFiles || !state.run.ended || lockHolder(planPaths.lock)) return "next-run";
  await carryOut(planPaths, address, id);
  return "done";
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
