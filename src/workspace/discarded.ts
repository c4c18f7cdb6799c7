import type { Tree } from "../core/changes.ts";
import { isLockFile } from "../core/file-kinds.ts";
import { asWritten, isRewritten, isUndone, type Lines, linesLost, tally } from "../core/undone-work.ts";
import { readTexts } from "./blobs.ts";
import { findObject } from "./objects.ts";
import { holdsTree } from "./refs.ts";
import type { Store } from "./store.ts";
import { type Difference, isAbsent, treeDifferences, type Version } from "./trees.ts";
import type { Discarded, EarlierWork } from "./workspace.ts";

const DISCARDING = /^(?:checkout|restore|switch|stash|reset|clean|revert|read-tree|checkout-index)$/;

/** One file of earlier work: as it was without that work, with it, and on each side of the edit that is being judged. */
interface Touched {
  path: string;
  original: Version;
  worked: Version;
  edit: Difference;
  task?: EarlierWork["tasks"][number];
}

/** The earlier work that `before` holds and `after` has lost. */
export async function discarded(store: Store, before: Tree, after: Tree, earlier: EarlierWork): Promise<Discarded[]> {
  const { git, known } = store;
  const edits = await treeDifferences(git, before, after);
  const touched = await touchedBy(store, edits, before, earlier);
  if (touched.length === 0) return [];
  const versions = [
    ...edits.flatMap((edit) => [edit.before, edit.after]),
    ...touched.flatMap((file) => [file.original, file.worked]),
  ];
  const texts = await readTexts(git, versions);
  const linesOf = (version: Version): Lines | undefined => {
    const text = isAbsent(version) ? "" : texts.get(version.id);
    return text === undefined ? undefined : tally(text);
  };
  const arrived = new Map(edits.map((edit) => [edit.path, linesLost(linesOf(edit.after), linesOf(edit.before))]));
  const byGit = known.commands.some((name) => DISCARDING.test(name));
  const leftOut = new Set(earlier.leftOut);
  const textOf = ({ id }: Version) => texts.get(id) ?? "";

  return touched.flatMap(({ path, original, worked, edit, task }): Discarded[] => {
    const found = (lost: string[] = []) => [{ path, task: task?.id, lost: asWritten(lost, texts.get(edit.before.id)) }];
    // A tool rewrites a lock file at will. No commit holds what was left out of one.
    const isReplaceable = (isLockFile(path) && !isAbsent(edit.after)) || (task?.isCommitted && !leftOut.has(path));
    const isGentle = task && isReplaceable && !byGit;
    if (edit.after.id === edit.before.id)
      return !isGentle && worked.mode !== original.mode && edit.after.mode === original.mode ? found() : [];
    // A task may move what an earlier one wrote. The user's files stay where they are.
    if (task && !isAbsent(edit.before) && edits.some((other) => other.after.id === edit.before.id)) return [];
    const [was, became, stood, is] = [original, worked, edit.before, edit.after].map(linesOf);
    if (!task && isAbsent(edit.after)) return found([...(stood?.keys() ?? [])]);
    if (!was || !became || !stood || !is) return !task || (!isGentle && edit.after.id === original.id) ? found() : [];
    const elsewhere = task ? [...arrived].flatMap(([other, lines]) => (other === path ? [] : lines)) : [];
    const owner = !task ? "user" : isReplaceable ? "commit" : "task";
    const lost = isUndone({ was, became, stood, is, elsewhere: new Set(elsewhere), owner, byGit });
    const sides = { was: textOf(original), became: textOf(worked), stood: textOf(edit.before), is: textOf(edit.after) };
    return lost && !(task && isRewritten(sides, lost)) ? found(lost) : [];
  });
}

async function touchedBy(
  store: Store,
  edits: Difference[],
  before: Tree,
  { user, head: commit = "HEAD", tasks }: EarlierWork,
) {
  const { git, known, emptyTree } = store;
  const editOf = new Map(edits.map((edit) => [edit.path, edit]));
  const touched: Touched[] = [];
  function collect(work: Difference[], task?: Touched["task"]): void {
    for (const { path, before: original, after: worked } of work) {
      const edit = editOf.get(path);
      if (edit) touched.push({ path, original, worked, edit, task });
    }
  }

  const users = new Set(user.filter((path) => editOf.has(path)));
  const head = users.size > 0 && ((commit && (await findObject(git, `${commit}^{tree}`))?.id) || emptyTree);
  if (head) collect((await treeDifferences(git, head, before)).filter(({ path }) => users.has(path)));
  for (const task of edits.length > 0 ? tasks : []) {
    const work = known.work.get(task.to)?.find(({ from }) => from === task.from);
    collect(work?.changes ?? (await readWork(store, task)), task);
  }
  return touched;
}

async function readWork(store: Store, { from, to }: { from: Tree; to: Tree }): Promise<Difference[]> {
  const { git, known } = store;
  const isKept = (await holdsTree(store, from)) && (await holdsTree(store, to));
  const changes = isKept ? await treeDifferences(git, from, to) : [];
  known.work.set(to, [...(known.work.get(to) ?? []), { from, changes }]);
  return changes;
}
