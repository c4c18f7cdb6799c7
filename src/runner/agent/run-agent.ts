import { clearHookContext } from "../../checks/guard/hook-context.ts";
import { listOf } from "../../core/caveats.ts";
import { conversationOn } from "../../core/run/attempt.ts";
import { ALL_WORK } from "../../core/run/byproducts.ts";
import type { Answer, CallReport, CapturedChanges } from "../../core/run/events.ts";
import { markRuntimeLog } from "../checks/built-in-checks.ts";
import type { Effect, RunContext } from "../context.ts";
import { captureChanges, pathsBetween, setEditsAside } from "../git/capture-changes.ts";
import { readOnlyAnswer, workAnswer } from "./answers.ts";
import { backgroundWrites } from "./background-writes.ts";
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
  let stillWriting: string[] | undefined;
  const onLeftovers = async (areAlive: () => Promise<boolean>) => {
    const paths = await backgroundWrites(context, areAlive);
    if (paths.length > 0) stillWriting = paths.slice(0, 10);
  };
  const { result, ...report } = await callAgent(context, topic === "work" ? { ...call, onLeftovers } : call).finally(
    () => clearHookContext(context.repository.gitDir),
  );
  const captured = await captureChanges(context, seq, ALL_WORK, "agent");
  // A person's commit may have moved the base meanwhile, or their switch of branch ended the attempt.
  const { tree } = context.recorded();
  if (topic === "work") {
    const from = call.job ? work.from : (context.state.active?.base ?? tree);
    const answer = await workAnswer(context, { ...call, work: { from, to: tree } }, result, captured.tree);
    return { ...report, ...captured, answer: answer.end === "worked" ? { ...answer, stillWriting } : answer };
  }

  if (captured.tree === tree) {
    const answer = readOnlyAnswer(context, topic, task, result);
    return { ...report, ...captured, answer: topic === "review" ? await withEdits(context, answer) : answer };
  }
  await setEditsAside(context, seq, captured.tree, tree, "a call that only reads");
  const edited = listOf(await pathsBetween(context, tree, captured.tree), 5);
  const answer: Answer =
    result.end === "replied"
      ? { end: "void", missing: `${edited} changed during the call, which must only read, and that was set aside.` }
      : readOnlyAnswer(context, topic, task, result);
  return { ...report, tree, undone: captured.undone, answer };
}
