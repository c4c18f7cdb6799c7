import type { LeftOut } from "../core/caveats.ts";
import { ignoreRules } from "./hidden-source.ts";
import { gitInside, repositoriesOf, uncommittedInside } from "./nested.ts";
import { inspector, splitFields, within } from "./paths.ts";
import { commitAt } from "./repository.ts";
import { uncommittedHere } from "./status.ts";
import type { Store } from "./store.ts";
import { recordedCommits } from "./submodules.ts";

/** Those of the paths that HEAD does not hold as they are on disk, each with the reason. */
export async function leftOut(store: Store, paths: string[]): Promise<LeftOut[]> {
  const doubtful = paths.filter((path) => !store.known.committed.has(path));
  if (doubtful.length === 0) return [];
  const { git, verbatim, repository } = store;
  const [entries, dirty] = await Promise.all([git.bytes(["ls-files", "-z", "-v"]), uncommittedHere(store)]);
  const marks = new Map(splitFields(entries).map((entry) => [entry.slice(2), entry.charAt(0)]));
  const untracked = doubtful.filter((path) => !marks.has(path));
  const inspect = inspector(repository.root);
  const reasons = await whyNested(store, untracked);
  const loose = untracked.filter((path) => inspect(path) && repositoriesOf(store, path).length === 0);
  for (const [path, rule] of await ignoreRules(verbatim, loose)) reasons.set(path, `${rule} ignores it`);

  const isDirty = new Set(dirty);
  for (const path of doubtful.filter((each) => !reasons.has(each))) {
    const mark = marks.get(path) ?? "H";
    if (mark !== "H")
      reasons.set(path, `it is marked ${mark === "h" ? "assume-unchanged" : "skip-worktree"} in git's index`);
    else if (isDirty.has(path)) reasons.set(path, "a commit hook took it out, or it changed during the commit");
  }
  return [...reasons].map(([path, why]) => ({ path, why }));
}

async function whyNested(store: Store, paths: string[]): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  for (const folder of new Set(paths.flatMap((path) => repositoriesOf(store, path).slice(0, 1)))) {
    const recorded = (await recordedCommits(store.git, [folder])).get(folder);
    const inside = paths.filter(within([folder]));
    const note = (some: string[], why: string) => {
      for (const path of some) reasons.set(path, why);
    };
    if (!recorded) {
      note(inside, `${folder} is a repository of its own. Remove ${folder}/.git, or make it a submodule`);
      continue;
    }
    const git = gitInside(store, folder);
    if ((await commitAt(git, "HEAD")) !== recorded)
      note(inside, `the submodule ${folder} is at a commit that no remote has. Push that, then commit ${folder}`);
    const tracked = within(splitFields(await git.bytes(["ls-files", "-z"])).map((path) => `${folder}/${path}`));
    const isDirty = within(await uncommittedInside(store, folder));
    const inspect = inspector(store.repository.root);
    note(
      inside.filter((path) => isDirty(path) || (inspect(path) && !tracked(path))),
      `it is in the submodule ${folder}. Commit and push it there, then commit ${folder}`,
    );
  }
  return reasons;
}
