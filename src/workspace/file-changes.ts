import type { FileChange, Tree } from "../core/changes.ts";
import { MAX_TEXT_BYTES, readTexts } from "./blobs.ts";
import { configFlags } from "./git.ts";
import { findObjects } from "./objects.ts";
import type { Store } from "./store.ts";
import { differences, isAbsent, statusOf, treeDifferences } from "./trees.ts";

const BLOBS_OR_HUNK = /\n(?:index (\w+\.\.\w+)|@@ -[\d,]+ \+(\d+)(?:,(\d+))? @@)/g;

export async function fileChanges(store: Store, from: Tree, to: Tree): Promise<FileChange[]> {
  const plain = await treeDifferences(store.git, from, to);
  const kinds = new Set(plain.map(statusOf));
  const mayRename = kinds.has("added") && kinds.has("deleted");
  const [found, edits] = await Promise.all([
    mayRename ? differences(store.git, from, to, "-M") : plain,
    mayRename || kinds.has("modified") ? editedLines(store, from, to) : new Map<string, number[]>(),
  ]);
  const texts = await readTexts(
    store.git,
    found.flatMap(({ before, after }) => [before, after]),
  );
  // Only a file whose text was not read can be large.
  const unread = found.filter(({ after }) => !isAbsent(after) && !texts.has(after.id)).map(({ after }) => after.id);
  const sizes = new Map((await findObjects(store.git, unread)).map((info) => [info?.id, info?.size]));
  return found.map((difference) => {
    const { path, oldPath, before, after } = difference;
    const text = texts.get(after.id);
    const isNewText = text !== undefined && before.id !== after.id;
    return {
      path,
      status: oldPath === undefined ? statusOf(difference) : "renamed",
      oldPath,
      before: texts.get(before.id),
      after: text,
      bytes: sizes.get(after.id),
      addedLines: isNewText ? (edits.get(`${before.id}..${after.id}`) ?? range(1, countLines(text))) : [],
    };
  });
}

/** The new lines of each edited file, by its two blob ids, which unlike a path are never quoted. */
async function editedLines({ verbatim }: Store, from: Tree, to: Tree): Promise<Map<string, number[]>> {
  const limit = configFlags({ "core.bigFileThreshold": String(MAX_TEXT_BYTES) });
  const flags = ["-r", "-M", "-U0", "--full-index", "--diff-filter=MR", "--end-of-options"];
  const patch = await verbatim.text([...limit, "diff-tree", ...flags, from, to, "--"]);
  const edits = new Map<string, number[]>();
  let blobs = "";
  let lines: number[] = [];
  for (const [, ids, start, count = "1"] of patch.matchAll(BLOBS_OR_HUNK)) {
    if (ids) [blobs, lines] = [ids, []];
    else {
      for (const line of range(Number(start), Number(count))) lines.push(line);
      edits.set(blobs, lines);
    }
  }
  return edits;
}

const range = (first: number, length: number) => Array.from({ length }, (_, index) => first + index);
const countLines = (text: string) => (text === "" ? 0 : text.replace(/\n$/, "").split("\n").length);
