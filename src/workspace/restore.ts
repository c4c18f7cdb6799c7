import { readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import type { Tree } from "../core/changes.ts";
import { PawlError } from "../core/errors.ts";
import { restoreModes } from "./modes.ts";
import { parkIfEmpty, unpark } from "./nested.ts";
import { inspector, joinFields, onDisk, parentsOf } from "./paths.ts";
import { keep } from "./refs.ts";
import { snapshot } from "./snapshot.ts";
import type { Store } from "./store.ts";
import { returnSubmodules } from "./submodules.ts";
import { type Difference, isAbsent, isSubmodule, setEntries, treeDifferences, withChanges } from "./trees.ts";

/** Works from the files as they are, not as `from` has them, so that a restore which was cut short can be repeated. */
export async function restore(store: Store, from: Tree, to: Tree, keepAs: string): Promise<Tree> {
  const { git, verbatim, isOwn, repository, known } = store;
  const [present, asked] = await Promise.all([snapshot(store), treeDifferences(git, from, to)]);
  await keep(store, keepAs, present);
  const allowed = asked.filter(({ path, after }) => !isOwn(path) && !isSubmodule(after));
  const target = present === from && allowed.length === asked.length ? to : await withChanges(store, present, allowed);
  const changes = await treeDifferences(git, present, target);
  const doomed = changes.filter(({ after }) => isAbsent(after)).map(({ path }) => path);
  const written = changes.filter(({ after }) => !isAbsent(after));

  assertNothingInTheWay(repository.root, written, new Set(doomed));
  removeFiles(store, doomed);
  // The index comes first, so that after a kill a file which was written counts as captured, even if it is ignored.
  await setEntries(verbatim, changes);
  const paths = written.map(({ path }) => path);
  for (const path of doomed) known.paths.delete(path);
  for (const path of paths) known.paths.add(path);
  if (paths.length > 0)
    await verbatim.bytes(["checkout-index", "--force", "--index", "-z", "--stdin"], { input: joinFields(paths) });
  restoreModes(store, paths);
  unpark(store, paths);
  await returnSubmodules(store, [...doomed, ...paths]);
  return present;
}

/** Git would overwrite an ignored file or a nested repository that stands where a file belongs. No ref holds those. */
function assertNothingInTheWay(root: string, written: Difference[], doomed: Set<string>): void {
  const inspect = inspector(root);
  const isUnkeptFile = (path: string) => inspect(path)?.isDirectory() === false && !doomed.has(path);
  const holdsUnkept = (path: string): boolean =>
    inspect(path)?.isDirectory()
      ? readdirSync(onDisk(root, path)).some((name) => holdsUnkept(`${path}/${name}`))
      : !doomed.has(path);
  for (const { path, before } of written) {
    if (!isAbsent(before)) continue;
    const obstacle = inspect(path) && holdsUnkept(path) ? path : parentsOf(path).find(isUnkeptFile);
    if (obstacle === undefined) continue;
    throw new PawlError(
      "waiting",
      `${path} cannot be put back without removing ${obstacle}, of which pawl has no copy.`,
      `Move ${obstacle} away, then run the same command again.`,
    );
  }
}

/** As git does, this also removes the folders that it leaves empty, but for the one that the user's shell is in. */
function removeFiles(store: Store, paths: string[]): void {
  const { root } = store.repository;
  for (const path of paths) rmSync(onDisk(root, path), { force: true });
  const deepestFirst = [...new Set(paths.flatMap(parentsOf))].sort((one, other) => other.length - one.length);
  for (const folder of deepestFirst) {
    if (isCurrentFolder(onDisk(root, folder))) continue;
    if (readdirSync(onDisk(root, folder)).length === 0 || parkIfEmpty(store, folder)) rmdirSync(onDisk(root, folder));
  }
}

function isCurrentFolder(folder: Buffer): boolean {
  const [one, other] = [statSync(folder), statSync(".", { throwIfNoEntry: false })];
  return one.ino === other?.ino && one.dev === other.dev;
}
