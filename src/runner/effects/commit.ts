import { diagnose } from "../../checks/diagnose.ts";
import type { Landing } from "../../core/events.ts";
import { taskOf } from "../../core/schedule.ts";
import type { State } from "../../core/state.ts";
import { limitsOf } from "../../settings/resolve.ts";
import { byproductsAfter, capture, NO_WORK, workSince } from "../aftermath.ts";
import type { Effect, Open, Session } from "../session.ts";

const SUBJECT_WIDTH = 72;

export const commit: Effect<"commit-started"> = async (session, intent) => {
  const landing = await land(session, intent);
  session.own.reclaim(intent.seq);
  const [tree, position] = await Promise.all([capture(session), session.workspace.position()]);
  const byproducts = await byproductsAfter(session, tree, NO_WORK);
  return { type: "commit-ended", intent: intent.seq, landing, position, tree, byproducts };
};

/** What became of a commit that was open at a crash. */
export async function findLanding(session: Session, intent: Open<"commit-started">): Promise<Landing> {
  const { state, workspace } = session;
  const found = state.files.position && (await workspace.findCommit(idOf(state, intent), state.files.position));
  if (!found) return { end: "interrupted" };
  const withheld = (await workspace.has(state.files.since.commit)) ? (await pathsFor(session)).withheld : [];
  return { end: "committed", commit: found, subject: messageFor(session, intent).subject, withheld };
}

async function land(session: Session, intent: Open<"commit-started">): Promise<Landing> {
  const { state, workspace, places, settings, signal, mask } = session;
  const { paths, withheld } = await pathsFor(session);
  if (paths.length === 0) return { end: "empty", withheld };
  const message = messageFor(session, intent);
  const log = places.log(intent.seq, "commit.log");
  const timeoutMs = limitsOf(settings).check;
  const result = await workspace.commit({ intent: idOf(state, intent), ...message, paths, log, timeoutMs, signal });
  switch (result.end) {
    case "committed":
      return { ...result, subject: message.subject, withheld };
    case "rejected":
      return { end: "rejected", diagnosis: diagnose(result.output, { root: places.root, mask }) };
    case "impossible":
      return { end: "impossible", error: mask(result.output).slice(-2000), fix: result.fix };
    default:
      return result.end === "empty" ? { end: "empty", withheld } : { end: "interrupted" };
  }
}

async function pathsFor(session: Session): Promise<{ paths: string[]; withheld: string[] }> {
  const { state, workspace, places } = session;
  const theirs = new Set(state.files.userPaths);
  // The workspace leaves out a path that has no change, but one that is withheld is reported.
  const isDue = !theirs.has(places.planPath) || (await workspace.uncommitted()).includes(places.planPath);
  const plan = isDue ? [places.planPath] : [];
  const changed = [...(await workSince(session, state.files.since.commit)), ...plan];
  return { paths: changed.filter((path) => !theirs.has(path)), withheld: changed.filter((path) => theirs.has(path)) };
}

function messageFor({ state, places }: Session, intent: Open<"commit-started">): { subject: string; body: string } {
  const tasks = intent.tasks.map((id) => taskOf(state, id));
  const [first] = tasks;
  const byPhase = state.run.terms.commit === "phase" && !first?.repair;
  const phase = byPhase ? state.plan.phases.find(({ id }) => id === first?.phase) : undefined;
  const title = first && `${first.title}${tasks.length > 1 && !first.repair ? `, and ${tasks.length - 1} more` : ""}`;
  const subject = [...(phase?.title ?? title ?? `Finish ${state.plan.title || places.planPath}`)];
  return {
    subject: subject.length > SUBJECT_WIDTH ? `${subject.slice(0, SUBJECT_WIDTH - 1).join("")}…` : subject.join(""),
    body: tasks.map(({ id, title, evidence }) => `- ${id} ${title} (${evidence})`).join("\n"),
  };
}

const idOf = ({ files }: State, { seq }: Open<"commit-started">) => `${seq}-${files.tree.slice(0, 12)}`;
