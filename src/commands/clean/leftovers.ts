import { existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { type IssueKey, nameOf } from "../../core/issue-key.ts";
import type { State } from "../../core/run/state.ts";
import { describe } from "../../core/run/status.ts";
import { knownEpics } from "../../delivery/epic/cache.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { type PlanAddress, startedPlans } from "../../runner/start/locate.ts";
import { type PlanPaths, planPathsOf } from "../../runner/start/plan-paths.ts";
import { worktreeOf } from "../../runner/start/plan-worktree.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import type { Git } from "../../workspace/git.ts";
import { removeCopies } from "../../workspace/git-workspace.ts";
import { holdsOnlyPushedWork, isMerged, isOnABranch } from "../../workspace/landed.ts";
import { refName } from "../../workspace/refs.ts";
import { findRepository, gitOf, type Repository } from "../../workspace/repository.ts";
import { returnFromWorktree, whyKeepWorktree } from "./return-from-worktree.ts";

/** Something that a run left behind. It can be removed, or there is a reason to keep it. */
type Item = { what: string } & ({ bytes: number; remove(): Promise<void> } | { why: string });

export type Leftover = Item & { owner: string };

/** What the plans and epics of this working tree have left. It changes nothing. */
export async function findLeftovers({ cwd = process.cwd(), env = process.env }: PlanAddress = {}): Promise<Leftover[]> {
  const checkout = await findRepository(cwd, env);
  const git = gitOf(checkout, env);
  const found: Leftover[] = [];
  for (const planPaths of await startedPlans(checkout)) {
    const items = await ofPlan(planPaths, checkout, env).catch((error): Item[] => {
      if (!(error instanceof PawlError)) throw error;
      return [{ what: "everything", why: error.message }];
    });
    found.push(...items.map((item) => ({ ...item, owner: planPaths.planPath })));
  }
  for (const { epic, stories } of knownEpics(checkout)) {
    const items = await ofStories(
      git,
      stories.flatMap(({ issue, state }) => (state === "merged" ? issue : [])),
    );
    found.push(...items.map((item) => ({ ...item, owner: `epic ${nameOf(epic)}` })));
  }
  return found;
}

async function ofPlan(planPaths: PlanPaths, checkout: Repository, env: Environment): Promise<Item[]> {
  const { state, isLive } = currentState(planPaths);
  const { verdict } = describe(state, isLive);
  if (verdict !== "COMPLETED") return [{ what: "everything", why: `It is ${verdict}.` }];

  const logs = join(planPaths.store, "logs");
  const items = existsSync(logs)
    ? [folder("logs", logs, async () => rmSync(logs, { recursive: true, force: true }))]
    : [];
  items.push(...(await refsOfPlan(gitOf(checkout, env), planPaths, state)));
  const worktree = worktreeOf(planPaths);
  if (!worktree) return items;
  const what = `the worktree ${worktree}`;
  const inCheckout = planPathsOf(checkout, planPaths.address);
  const [leftOut] = state.files.leftOut;
  const why = leftOut
    ? `It holds work that is in no commit, such as ${leftOut.path}.`
    : await whyKeepWorktree(planPaths, inCheckout, env);
  return [...items, why ? { what, why } : folder(what, worktree, () => returnFromWorktree(planPaths, inCheckout, env))];
}

async function refsOfPlan(git: Git, { slug, store }: PlanPaths, { tasks, files, gate }: State): Promise<Item[]> {
  const prefix = `refs/pawl/${refName(slug)}/`;
  const refs = await refsUnder(git, prefix);
  if (refs.length === 0) return [];
  const last = files.commits.at(-1)?.commit;
  if (gate.uncommitted.length + files.withheld.size + files.leftOut.length > 0) {
    return [{ what: "its refs", why: "pawl left some of its work uncommitted." }];
  }
  if (last && !(await isOnABranch(git, last)) && !(await isMerged(git, last))) {
    return [{ what: "its refs", why: "Its commits are on no branch." }];
  }
  // A failed attempt is superseded once its task is done. Whatever else was set aside never landed.
  const done = [...tasks.values()].filter(({ state }) => state === "done").map(({ id }) => refName(id));
  const spent = new Set(["snapshots", "staged", ...done.flatMap((id) => [`shelved/${id}`, `refused/${id}`])]);
  const isSpent = ({ name }: Ref) => name.startsWith(`${prefix}jobs/`) || spent.has(name.slice(prefix.length));
  return [
    ...(await removableRefs(git, refs.filter(isSpent), store)),
    ...refs
      .filter((ref) => !isSpent(ref))
      .map(({ name }) => ({ what: name, why: "It holds work that was set aside." })),
  ];
}

async function ofStories(git: Git, merged: IssueKey[]): Promise<Item[]> {
  const spent = await refsUnder(git, ...merged.map((issue) => `refs/pawl/issue-${issue}/`));
  const kept: Item[] = [];
  for (const ref of await refsUnder(git, ...merged.map((issue) => `refs/pawl/worktrees/${issue}`))) {
    if (await holdsOnlyPushedWork(git, ref.commit)) spent.push(ref);
    else kept.push({ what: ref.name, why: "It holds work that was never pushed." });
  }
  return [...(await removableRefs(git, spent)), ...kept];
}

type Ref = { name: string; commit: string };

async function refsUnder(git: Git, ...patterns: string[]): Promise<Ref[]> {
  const listed =
    patterns.length > 0 ? await git.text(["for-each-ref", "--format=%(objectname) %(refname)", ...patterns]) : "";
  return [...listed.matchAll(/^(\w+) (.+)$/gm)].map(([, commit = "", name = ""]) => ({ name, commit }));
}

async function removableRefs(git: Git, refs: Ref[], store?: string): Promise<Item[]> {
  if (refs.length === 0) return [];
  const onlyTheirs = ["rev-list", "--disk-usage", "--objects", "--stdin", "--not", "--branches", "--tags", "--remotes"];
  const bytes = Number(await git.text(onlyTheirs, { input: refs.map(({ commit }) => `${commit}\n`).join("") }));
  const input = refs.map(({ name, commit }) => `delete ${name} ${commit}\n`).join("");
  const remove = async () => {
    if (store) removeCopies(store);
    await git.bytes(["update-ref", "--stdin"], { input });
  };
  return [{ what: refs.length === 1 ? "1 ref" : `${refs.length} refs`, bytes, remove }];
}

const folder = (what: string, path: string, remove: () => Promise<void>): Item => ({
  what,
  bytes: sizeOf(path),
  remove,
});

function sizeOf(path: string): number {
  const stats = lstatSync(path);
  return stats.isDirectory() ? readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0) : stats.size;
}
