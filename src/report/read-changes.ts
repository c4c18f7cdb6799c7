import { PawlError } from "../core/errors.ts";
import type { LineCount } from "../core/file-diff.ts";
import { workOf } from "../core/run/attempt.ts";
import { acceptedWork } from "../core/run/plan-work.ts";
import type { State, Work } from "../core/run/state.ts";
import { forkPoint } from "../workspace/fork-point.ts";
import type { Git } from "../workspace/git.ts";
import { lineCounts } from "../workspace/line-counts.ts";
import { hasTree } from "../workspace/read-only.ts";
import type { Change } from "./facts.ts";

/** The branch that a pull request goes to, and its tip. */
export interface PullBase {
  name: string;
  commit: string;
}

/** What each task changed, where this clone has its snapshots. */
export async function filesByTask(git: Git, state: State): Promise<Map<string, LineCount[] | undefined>> {
  const works = [...state.tasks.values()].flatMap((task) => {
    const work = workOf(state, task);
    return work ? { id: task.id, ...work } : [];
  });
  const counts = await lineCounts(git, works);
  return new Map(works.map(({ id }, index) => [id, workAmong(state, counts[index])]));
}

/** A snapshot also holds what the checks wrote, which is nobody's work and is never committed. */
const workAmong = ({ files }: State, counts?: LineCount[]) =>
  counts?.filter(({ path }) => !files.byproducts.includes(path));

/**
 * All that the plan changed. Without the snapshot that it began from, as in a fresh clone, its commits must serve.
 * Those also hold the plan's ticks, and whatever a person committed between them.
 */
export async function planWork(git: Git, state: State): Promise<(Work & { isFromCommits?: boolean }) | undefined> {
  const { began, commits } = state.files;
  if (!began) return undefined;
  const work = acceptedWork(state);
  const held = await Promise.all([began.tree, work.from, work.to].map((tree) => hasTree(git, tree)));
  if (held.every(Boolean)) return work;
  const [from, to] = await Promise.all([began.head, commits.at(-1)?.commit].map((commit) => treeOf(git, commit)));
  return from && to ? { from, to, isFromCommits: true } : undefined;
}

/** The plan's own change, and what else its branch would bring `into` another, or the default one. */
export async function planChange(git: Git, state: State, into?: string): Promise<Change | undefined> {
  const { began, position, commits, since } = state.files;
  if (!began || !position) return undefined;
  const work = await planWork(git, state);
  const [whole, uncommitted] = await lineCounts(git, work ? [work, { from: since.commit, to: work.to }] : []);
  const change = {
    branch: position.branch,
    base: began.head ? { commit: began.head } : undefined,
    commits,
    files: workAmong(state, whole),
    uncommitted: work?.isFromCommits ? undefined : workAmong(state, uncommitted),
  };
  if (!position.head || !began.head) return change;
  const fork = await forkOf(git, position.head, into && `origin/${into}`);
  if (!fork || fork.name === position.branch) return change;
  // By subject, because a rebase gives the plan's commits new ids.
  const own = new Set(commits.map(({ subject }) => subject));
  const others = (await commitsBetween(git, fork.commit, position.head)).filter(({ subject }) => !own.has(subject));
  return {
    ...change,
    base: { commit: began.head, name: fork.commit === began.head ? fork.name : undefined },
    otherCommits: others.length > 0 ? { count: others.length, into: fork.name } : undefined,
  };
}

/** What a pull request from HEAD holds. This asks only git, because several machines may have had a part in it. */
export async function pullChange(git: Git, state: State, base: PullBase): Promise<Change | undefined> {
  const { commit, tree } = await forkPoint(git, base.commit);
  const commits = await commitsBetween(git, commit, "HEAD");
  // Once it is merged, the base has them all.
  if (commits.length === 0) return planChange(git, state, base.name);
  const [whole] = await lineCounts(git, [{ from: tree, to: (await treeOf(git, "HEAD")) ?? tree }]);
  return {
    branch: state.files.position?.branch ?? null,
    base: { name: base.name, commit },
    commits,
    files: whole,
  };
}

async function forkOf(git: Git, head: string, base?: string): Promise<{ name: string; commit: string } | undefined> {
  try {
    const { name, commit } = await forkPoint(git, base, head);
    const branch = await git.text(["rev-parse", "--abbrev-ref", name]);
    return { name: branch.replace(/^origin\//, ""), commit };
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}

const treeOf = async (git: Git, commit?: string | null) =>
  commit ? git.lookUp(["rev-parse", "--verify", "--quiet", "--end-of-options", `${commit}^{tree}`]) : null;

async function commitsBetween(git: Git, from: string, to: string): Promise<Change["commits"]> {
  const log = await git.text(["log", "--reverse", "--format=%H %s", "--end-of-options", `${from}..${to}`, "--"]);
  return [...log.matchAll(/^(\w+) (.*)$/gm)].map(([, commit = "", subject = ""]) => ({ commit, subject }));
}
