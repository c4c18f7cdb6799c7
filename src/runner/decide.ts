import { isRepeat, objection } from "../core/decisions.ts";
import { PawlError } from "../core/errors.ts";
import type { Decision } from "../core/events.ts";
import type { Entry } from "../ledger/entry.ts";
import { lockHolder } from "../process/lock.ts";
import { secretMask } from "../process/secrets.ts";
import { post } from "./inbox.ts";
import { locatePlan, type PlanAddress, rememberPlan } from "./locate.ts";
import type { Places } from "./places.ts";
import { settleOpenIntent } from "./resume/settle.ts";
import { withLock, withSession } from "./start/open-session.ts";
import { currentState } from "./status.ts";
import { catchUp } from "./work.ts";

/** Who takes a decision up: the live run between attempts, the next run, nobody because it is already done, or nobody at all. */
export type Uptake = "live-run" | "next-run" | "done" | "needless";

const FREE_TEXT = ["hint", "comment", "title", "complaint"];

/** Records a person's decision. One that moves files is carried out at once, if no run is in the way. */
export async function recordDecision(decision: Decision, address: PlanAddress = {}): Promise<Uptake> {
  const places = await locatePlan(address, "look");
  const { state, isLive } = currentState(places);
  if (isRepeat(state, decision)) return "needless";
  const why = objection(state, decision);
  if (why) throw new PawlError("usage", why, "`pawl status` lists the tasks and their states.");
  if (decision.kind === "stop" && !isLive) return "needless";

  const mask = secretMask(address.env ?? process.env);
  rememberPlan(places);
  const masked = JSON.stringify(decision, (key, value) => (FREE_TEXT.includes(key) && value ? mask(value) : value));
  const id = post(places, { decision: JSON.parse(masked) });
  if (isLive) return "live-run";
  const movesFiles = decision.kind === "restore" || decision.kind === "rewind";
  if (!movesFiles || !state.run.ended || lockHolder(places.lock)) return "next-run";
  await carryOut(places, address, id);
  return "done";
}

async function carryOut(places: Places, address: PlanAddress, id: string): Promise<void> {
  const entries: Entry[] = [];
  const options = { ...address, onEvent: (entry: Entry) => entries.push(entry) };
  await withLock(places, options, (held) =>
    withSession(held, options, async (session) => {
      await settleOpenIntent(session);
      await catchUp(session, held.inputs);
    }),
  );
  for (const entry of entries) {
    if (entry.type === "decision-refused" && entry.data.id === id) throw new PawlError("usage", entry.data.why);
  }
}
