import type { Answer } from "../../core/run/events.ts";
import { markRuntimeLog } from "../checks/built-in-checks.ts";
import type { Effect } from "../context.ts";
import { ALL_WORK, captureChanges, pathsBetween, withCapturedChanges } from "../git/capture-changes.ts";
import type { Call } from "./agent-call.ts";
import { readOnlyAnswer, workAnswer } from "./answers.ts";
import { callAgent } from "./run-agent.ts";

export const call: Effect<"call-started"> = async (context, { seq, topic, task = "" }) => {
  const { state, workspace, planPaths } = context;
  const { conversation, files, active } = state;
  if (!conversation) throw new Error("A call was started with no talk");
  const before = files.tree;
  const call: Call = {
    seq,
    conversation,
    repository: planPaths.repository,
    work: { from: active?.base ?? before, to: before },
  };
  if (topic === "work" && conversation.calls === 1) await markRuntimeLog(context);
  const { result, ...report } = await callAgent(context, call);
  const reported = { type: "call-ended", intent: seq, ...report } as const;
  if (topic === "work") {
    return withCapturedChanges(context, seq, ALL_WORK, async (captured) => ({
      ...reported,
      ...captured,
      answer: await workAnswer(context, call, result, captured.tree),
    }));
  }

  const captured = await captureChanges(context, seq, ALL_WORK);
  const ended = { ...reported, ...captured };
  if (captured.tree === before) return { ...ended, answer: readOnlyAnswer(context, topic, task, result) };
  await workspace.restore(captured.tree, before, `void/${seq}`);
  const edited = (await pathsBetween(context, before, captured.tree)).slice(0, 5).join(", ");
  const answer: Answer =
    result.end === "replied"
      ? { end: "void", missing: `It edited ${edited}, which was undone.` }
      : readOnlyAnswer(context, topic, task, result);
  return { ...ended, tree: before, byproducts: undefined, answer };
};
