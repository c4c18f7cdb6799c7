import type { Answer } from "../../core/events.ts";
import { ALL_WORK, pathsBetween, takeStock, withStock } from "../aftermath.ts";
import { readOnlyAnswer, workAnswer } from "../answers.ts";
import { type Call, callAgent } from "../calling.ts";
import { markRuntimeLog } from "../inspections.ts";
import type { Effect } from "../session.ts";

export const call: Effect<"call-started"> = async (session, { seq, topic, task = "" }) => {
  const { state, workspace, places } = session;
  const { talk, files, active } = state;
  if (!talk) throw new Error("A call was started with no talk");
  const before = files.tree;
  const call: Call = { seq, talk, repository: places.repository, work: { from: active?.base ?? before, to: before } };
  if (topic === "work" && talk.calls === 1) await markRuntimeLog(session);
  const { result, ...report } = await callAgent(session, call);
  const reported = { type: "call-ended", intent: seq, ...report } as const;
  if (topic === "work") {
    return withStock(session, seq, ALL_WORK, async (aftermath) => ({
      ...reported,
      ...aftermath,
      answer: await workAnswer(session, call, result, aftermath.tree),
    }));
  }

  const aftermath = await takeStock(session, seq, ALL_WORK);
  const ended = { ...reported, ...aftermath };
  if (aftermath.tree === before) return { ...ended, answer: readOnlyAnswer(session, topic, task, result) };
  await workspace.restore(aftermath.tree, before, `void/${seq}`);
  const edited = (await pathsBetween(session, before, aftermath.tree)).slice(0, 5).join(", ");
  const answer: Answer =
    result.end === "replied"
      ? { end: "void", missing: `It edited ${edited}, which was undone.` }
      : readOnlyAnswer(session, topic, task, result);
  return { ...ended, tree: before, byproducts: undefined, answer };
};
