import { existsSync } from "node:fs";
import { join } from "node:path";
import { runCheck } from "../checks/run-check.ts";
import type { Tree } from "../core/changes.ts";
import type { Diagnosis } from "../core/failure.ts";
import { writeDurably } from "../ledger/disk.ts";
import { limitsOf } from "../settings/resolve.ts";
import { openWorkspace } from "../workspace/git-workspace.ts";
import type { Repository } from "../workspace/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import {
  addWorktree,
  commitOf,
  copyIgnored,
  detachAt,
  findWorktree,
  removeWorktree,
  worktreeHome,
} from "../workspace/worktrees.ts";
import { artifactsOf } from "./artifacts.ts";
import type { Session } from "./session.ts";

/** A worktree in which one job at a time works. It is used again, so that what `setup` built is too. */
export interface Bench {
  slot: number;
  repository: Repository;
  workspace: Workspace;
  isSetUp: boolean;
}

const pathOf = ({ places, env }: Session, slot: number) =>
  join(worktreeHome(places.repository, env), `${places.slug}.job-${slot}`);

/** The bench in a slot, if this run or an earlier one made it. */
export async function findBench(session: Session, slot: number): Promise<Bench | undefined> {
  const repository = findWorktree(session.places.repository, pathOf(session, slot));
  return repository && (session.benches.get(slot) ?? open(session, slot, repository));
}

/** A bench whose HEAD is at `from` and whose files are `to`. A ref keeps whatever else they were. */
export async function prepareBench(
  session: Session,
  slot: number,
  { from, to }: { from: Tree; to: Tree },
): Promise<Bench> {
  const { places, env, state, settings, own } = session;
  const commit = await commitOf(places.repository, env, from, state.files.position?.head ?? null);
  const bench =
    (await findBench(session, slot)) ??
    (await open(
      session,
      slot,
      await addWorktree(places.repository, env, pathOf(session, slot), ["--detach", "--no-checkout", commit]),
    ));
  const { repository, workspace } = bench;
  await workspace.restore(await workspace.snapshot(), to, refOf(slot));
  await detachAt(repository, env, commit);
  if (!places.planPath.startsWith("../")) writeDurably(join(repository.root, places.planPath), own.document.text());
  if (!bench.isSetUp) await copyIgnored(places.root, repository.root, settings.worktree?.copy ?? [], env);
  return bench;
}

/** The bench's files, held by a ref. */
export async function keepBench({ workspace, slot }: Bench): Promise<Tree> {
  const tree = await workspace.snapshot();
  await workspace.keep(refOf(slot), tree);
  return tree;
}

/** Runs `setup` or `teardown` there, if there is one. Gives what went wrong. */
export async function runAtBench(
  session: Session,
  bench: Bench,
  seq: number,
  name: "setup" | "teardown",
): Promise<Diagnosis | undefined> {
  const { places, env, supervisor, mask, settings } = session;
  const run = settings[name];
  if (!run) return undefined;
  const ran = await runCheck(
    { name, tier: "task", run },
    {
      ...{ root: bench.repository.root, env, supervisor, mask, changed: [], everything: true },
      log: places.log(seq, `job-${bench.slot}-${name}.log`),
      timeoutMs: limitsOf(settings).check,
      signal: name === "setup" ? session.signal : new AbortController().signal,
      linger: name === "setup",
    },
  );
  return ran !== "interrupted" && ran.result.status === "failed" ? ran.result.diagnosis : undefined;
}

export async function removeBench(session: Session, slot: number, seq: number): Promise<void> {
  const bench = await findBench(session, slot);
  if (bench) {
    await runAtBench(session, bench, seq, "teardown");
    await keepBench(bench);
  }
  session.benches.delete(slot);
  removeWorktree(session.places.repository, pathOf(session, slot));
}

const refOf = (slot: number) => `jobs/${slot}`;

async function open(session: Session, slot: number, repository: Repository): Promise<Bench> {
  const { places, env, supervisor, state, own } = session;
  const workspace = await openWorkspace({
    ...{ repository, env, supervisor, slug: places.slug },
    dir: join(repository.gitDir, "pawl"),
    own: state.files.own,
    artifacts: artifactsOf(own.document.plan),
    // Only the holder of the checkout's lock uses a bench, so a git lock that is found there is a dead run's.
    afterCrash: existsSync(join(repository.gitDir, "pawl")),
  });
  const bench = { slot, repository, workspace, isSetUp: false };
  session.benches.set(slot, bench);
  return bench;
}
