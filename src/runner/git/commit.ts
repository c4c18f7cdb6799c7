import { diagnose } from "../../checks/diagnose.ts";
import type { CommitOutcome } from "../../core/run/events.ts";
import { taskOf } from "../../core/run/schedule.ts";
import type { State } from "../../core/run/state.ts";
import { limitsOf } from "../../settings/resolve.ts";
import type { Effect, Open, RunContext } from "../context.ts";
import { byproductsAfter, capture, NO_WORK, workSince } from "./capture-changes.ts";

const SUBJECT_WIDTH = 72;

export const commit: Effect<"commit-started"> = async (context, intent) => {
  const landing = await land(context, intent);
  context.managed.reclaim(intent.seq);
  const [tree, position] = await Promise.all([capture(context), context.workspace.position()]);
  const byproducts = await byproductsAfter(context, tree, NO_WORK);
  return { type: "commit-ended", intent: intent.seq, landing, position, tree, byproducts };
};

/** What became of a commit that was open at a crash. */
export async function findCommitOutcome(context: RunContext, intent: Open<"commit-started">): Promise<CommitOutcome> {
  const { state, workspace } = context;
  const found = state.files.position && (await workspace.findCommit(idOf(state, intent), state.files.position));
  if (!found) return { end: "interrupted" };
  const withheld = (await workspace.has(state.files.since.commit)) ? (await pathsFor(context)).withheld : [];
  return { end: "committed", commit: found, subject: messageFor(context, intent).subject, withheld };
}

async function land(context: RunContext, intent: Open<"commit-started">): Promise<CommitOutcome> {
  const { state, workspace, planPaths, settings, signal, mask } = context;
  const { paths, withheld } = await pathsFor(context);
  if (paths.length === 0) return { end: "empty", withheld };
  const message = messageFor(context, intent);
  const log = planPaths.log(intent.seq, "commit.log");
  const timeoutMs = limitsOf(settings).check;
  const result = await workspace.commit({ intent: idOf(state, intent), ...message, paths, log, timeoutMs, signal });
  switch (result.end) {
    case "committed":
      return { ...result, subject: message.subject, withheld };
    case "rejected":
      return { end: "rejected", diagnosis: diagnose(result.output, { root: planPaths.root, mask }) };
    case "impossible":
      return { end: "impossible", error: mask(result.output).slice(-2000), fix: result.fix };
    default:
      return result.end === "empty" ? { end: "empty", withheld } : { end: "interrupted" };
  }
}

async function pathsFor(context: RunContext): Promise<{ paths: string[]; withheld: string[] }> {
  const { state, workspace, planPaths } = context;
  const theirs = new Set(state.files.userPaths);
  // The workspace leaves out a path that has no change, but one that is withheld is reported.
  const isDue = !theirs.has(planPaths.planPath) || (await workspace.uncommitted()).includes(planPaths.planPath);
  const plan = isDue ? [planPaths.planPath] : [];
  const changed = [...(await workSince(context, state.files.since.commit)), ...plan];
  return { paths: changed.filter((path) => !theirs.has(path)), withheld: changed.filter((path) => theirs.has(path)) };
}

function messageFor(
  { state, planPaths }: RunContext,
  intent: Open<"commit-started">,
): { subject: string; body: string } {
  const tasks = intent.tasks.map((id) => taskOf(state, id));
  const [first] = tasks;
  const byPhase = state.run.settings.commit === "phase" && !first?.repair;
  const phase = byPhase ? state.plan.phases.find(({ id }) => id === first?.phase) : undefined;
  const title = first && `${first.title}${tasks.length > 1 && !first.repair ? `, and ${tasks.length - 1} more` : ""}`;
  const subject = [...(phase?.title ?? title ?? `Finish ${state.plan.title || planPaths.planPath}`)];
  return {
    subject: subject.length > SUBJECT_WIDTH ? `${subject.slice(0, SUBJECT_WIDTH - 1).join("")}…` : subject.join(""),
    body: tasks.map(({ id, title, evidence }) => `- ${id} ${title} (${evidence})`).join("\n"),
  };
}

const idOf = ({ files }: State, { seq }: Open<"commit-started">) => `${seq}-${files.tree.slice(0, 12)}`;
