import { clearHookContext } from "../../checks/guard/hook-context.ts";
import { conversationOn } from "../../core/run/attempt.ts";
import { ALL_WORK } from "../../core/run/byproducts.ts";
import type { Answer, CallReport, CapturedChanges } from "../../core/run/events.ts";
import { markRuntimeLog } from "../checks/built-in-checks.ts";
import type { Effect, RunContext } from "../context.ts";
import { captureChanges, pathsBetween, withCapturedChanges } from "../git/capture-changes.ts";
import { readOnlyAnswer, workAnswer } from "./answers.ts";
import type { Call } from "./call.ts";
import { callAgent } from "./call-agent.ts";
import { withEdits } from "./review-edits.ts";

export const runAgentInCheckout: Effect<"call-started"> = async (context, { seq, topic, task }) => {
  const { active, files } = context.state;
  const conversation = conversationOn(context.state, topic, task);
  if (!conversation) throw new Error("A call was started with no conversation");
  if (topic === "work" && conversation.calls === 1) await markRuntimeLog(context);
  const work = { from: active?.base ?? files.tree, to: files.tree };
  return { type: "call-ended", intent: seq, ...(await runAgent(context, { seq, conversation, work })) };
};

/** Calls an agent in the context's working tree, undoes what it did to git and to pawl's files, and reads its answer. */
export async function runAgent(context: RunContext, call: Call): Promise<CallReport & CapturedChanges> {
  const { seq, conversation, work } = call;
  const { topic, task = "" } = conversation;
  const { result, ...report } = await callAgent(context, call).finally(() =>
    clearHookContext(context.repository.gitDir),
  );
  if (topic === "work") {
    return withCapturedChanges(context, seq, ALL_WORK, async (captured) => ({
      ...report,
      ...captured,
      answer: await workAnswer(context, call, result, captured.tree),
    }));
  }

  const captured = await captureChanges(context, seq, ALL_WORK);
  if (captured.tree === work.to) {
    const answer = readOnlyAnswer(context, topic, task, result);
    return { ...report, ...captured, answer: topic === "review" ? await withEdits(context, answer) : answer };
  }
  await context.workspace.restore(captured.tree, work.to, `void/${seq}`);
  const edited = (await pathsBetween(context, work.to, captured.tree)).slice(0, 5).join(", ");
  const answer: Answer =
    result.end === "replied"
      ? { end: "void", missing: `It edited ${edited}, which was undone.` }
      : readOnlyAnswer(context, topic, task, result);
  return { ...report, tree: work.to, undone: captured.undone, answer };
}
