import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../../core/changes.ts";
import type { Aftermath, Result } from "../../core/events.ts";
import type { State } from "../../core/state.ts";
import { ALL_WORK, byproductsAfter, capture, type IsWork, NO_WORK } from "../aftermath.ts";
import { findLanding } from "../effects/commit.ts";
import { settleJobs } from "../effects/jobs.ts";
import { save } from "../effects/save.ts";
import { targetOf } from "../effects/upkeep.ts";
import type { Session } from "../session.ts";
import { crashTimeAfter } from "./crash-times.ts";

/** Gives its result to the effect that a crash left open. What a person has changed since is left out of that result. */
export async function settleOpenIntent(session: Session): Promise<void> {
  if (session.state.intent) session.record(await settle(session, session.state.intent));
}

async function settle(session: Session, intent: NonNullable<State["intent"]>): Promise<Result> {
  const { state, workspace } = session;
  const { seq } = intent;
  const { tree } = state.files;
  switch (intent.type) {
    case "call-started": {
      const undone = await reclaimGit(session, seq);
      const files = intent.topic === "work" ? await keepWrites(session, ALL_WORK) : await returnTo(session, tree, seq);
      const log = session.places.log(seq, `${intent.topic}.log`);
      return { type: "call-ended", intent: seq, answer: { end: "interrupted" }, ms: 0, log, undone, ...files };
    }
    case "check-started": {
      const undone = await reclaimGit(session, seq);
      const isWork = intent.purpose === "command" ? ALL_WORK : NO_WORK;
      const files = intent.suspect ? await returnTo(session, tree, seq) : await keepWrites(session, isWork);
      return { type: "check-ended", intent: seq, undone, ...files };
    }
    case "commit-started": {
      const landing = await findLanding(session, intent);
      const files = await keepWrites(session, NO_WORK);
      return { type: "commit-ended", intent: seq, landing, position: await workspace.position(), ...files };
    }
    case "jobs-started":
      return settleJobs(session, intent);
    case "save-started":
      return save(session, intent);
    case "restore-started":
      if (!(await workspace.has(intent.to)) || !(await workspace.has(tree))) break;
      await workspace.keep(intent.keepAs, tree);
      return { type: "restore-ended", intent: seq, ...(await returnTo(session, await targetOf(session, intent), seq)) };
  }
  return { type: "abandoned", intent: seq };
}

async function reclaimGit(session: Session, seq: number): Promise<string[] | undefined> {
  const { workspace, state, places } = session;
  const { position } = state.files;
  if (!position || !(await workspace.has(state.files.tree))) return undefined;
  const mover = await workspace.movedBy(position);
  const mayHaveStaged = isPersons(session)(join(places.repository.gitDir, "index"));
  if (mover === "person" || (mover === "nobody" && mayHaveStaged)) return undefined;
  const undone = await workspace.reclaim(position, `moved/${seq}`);
  return undone.length > 0 ? undone : undefined;
}

/** The tree as the effect left it. */
async function keepWrites(session: Session, isWork: IsWork): Promise<Aftermath> {
  const { workspace, state } = session;
  const found = await capture(session);
  if (!(await workspace.has(state.files.tree))) return { tree: state.files.tree };
  const tree = await workspace.graft(found, state.files.tree, await personsPaths(session, found));
  if (tree !== found) await workspace.keep("snapshots", tree);
  return { tree, byproducts: await byproductsAfter(session, tree, isWork) };
}

/** Finishes an effect that was to end on a known tree. */
async function returnTo(session: Session, tree: Tree, seq: number): Promise<{ tree: Tree }> {
  const { workspace } = session;
  const found = await capture(session);
  if (found === tree || !(await workspace.has(tree))) return { tree };
  await workspace.keep("snapshots", tree);
  await workspace.restore(found, await workspace.graft(tree, found, await personsPaths(session, found)), `void/${seq}`);
  return { tree };
}

/** A deletion has no time, and counts as the effect's: at worst a file comes back. */
async function personsPaths(session: Session, found: Tree): Promise<string[]> {
  const { workspace, state, places } = session;
  const isLate = isPersons(session);
  return (await workspace.changedPaths(state.files.tree, found))
    .filter(({ path, status }) => status !== "deleted" && isLate(join(places.root, path)))
    .map(({ path }) => path);
}

function isPersons({ places, state }: Session): (file: string) => boolean {
  const endedAt = crashTimeAfter(places, state.now);
  return (file) => (lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > endedAt;
}
