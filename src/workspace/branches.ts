import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Caveat } from "../core/caveats.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { readIfPresent } from "../system/disk.ts";
import { findObject, updateRef } from "./objects.ts";
import { keep } from "./refs.ts";
import { stampOf } from "./stamps.ts";
import type { Store } from "./store.ts";
import type { GitCommand } from "./trace.ts";

const FOLDERS = ["refs/heads", "refs/tags"];
const EDITS_REFS = /^(?:branch|tag|update-ref|checkout|switch)$/;

/** The user's branches and tags, each with its object. Git is asked only after one other than HEAD's has changed. */
export async function rememberBranches({ repository: { gitDir, commonDir }, git, known }: Store): Promise<void> {
  const current = /^ref: (.*)/.exec(readIfPresent(join(gitDir, "HEAD")) ?? "")?.[1];
  const loose = FOLDERS.filter((folder) => existsSync(join(commonDir, folder, "."))).flatMap((folder) =>
    readdirSync(join(commonDir, folder), { recursive: true }).map((name) => `${folder}/${name}`),
  );
  const files = [...loose.filter((name) => name !== current), "packed-refs", "reftable/tables.list"];
  const stamps = files.map((name) => stampOf(join(commonDir, name)));
  known.branches = await known.branchList.get([current, ...stamps].join(), async () => {
    const listed = await git.text(["for-each-ref", "--format=%(refname) %(objectname)", ...FOLDERS]);
    const refs = listed.split("\n").map((line) => line.split(" ") as [string, string]);
    return new Map(refs.filter(([ref]) => ref && ref !== current));
  });
}

/** Puts back the branches and tags that these commands deleted, and keeps the commits of any that they replaced. */
export async function restoreBranches(store: Store, commands: GitCommand[], keepAs: string): Promise<Caveat[]> {
  const { git, known, emptyTree } = store;
  const named = new Set(commands.filter(({ name }) => EDITS_REFS.test(name)).flatMap(({ argv }) => argv));
  const sentences: string[] = [];
  for (const [ref, was] of named.size > 0 ? known.branches : []) {
    const name = ref.replace(/^refs\/\w+\//, "");
    if (!named.has(name) && !named.has(ref)) continue;
    const [now, commit] = await Promise.all([findObject(git, ref), findObject(git, `${was}^{commit}`)]);
    if (now?.id === was) continue;
    const what = `the ${ref.startsWith("refs/tags/") ? "tag" : "branch"} ${name}`;
    if (!commit) sentences.push(`An agent removed ${what} at ${was.slice(0, 10)}, and git no longer has that commit.`);
    else if (now) {
      await keep(store, keepAs, emptyTree, [commit.id]);
      sentences.push(`An agent moved ${what}. To move it back: git update-ref ${shellWord(ref)} ${was}`);
    } else {
      await updateRef(git, ref, was, null);
      sentences.push(`Put back ${what}, which an agent deleted.`);
    }
  }
  return sentences.map((text) => ({ kind: "git", text }));
}
