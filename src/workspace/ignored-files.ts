import { existsSync, readFileSync, rmSync, type Stats } from "node:fs";
import { join } from "node:path";
import { type Caveat, listOf } from "../core/caveats.ts";
import { dependencyFolderOf, fileNameOf, isBuildOutput, isEnvFile } from "../core/file-kinds.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { readIfPresent, writeDurably } from "../system/disk.ts";
import type { ListedFile } from "./ignored-listing.ts";
import { inspector, parentsOf } from "./paths.ts";
import { type Copy, idOf, readBytes, setAside, takeCopy, writeCopy } from "./private-copies.ts";
import { keptFolderOf, type Store } from "./store.ts";
import type { Writer } from "./workspace.ts";

const MOST_BYTES = 1024 * 1024;
const MOST_BYTES_IN_ALL = 64 * MOST_BYTES;

interface Entry {
  stamp: string;
  /** Missing for a large file, and for output. */
  copy?: Copy;
  /** A build or a check writes it. */
  isOutput?: boolean;
  isAgents?: boolean;
}

/** The ignored files, as they were when pawl last looked. */
interface Inventory {
  files: Map<string, Entry>;
  /** Too large to copy: dependencies and data. */
  folders: string[];
}

const copiesOf = ({ dir }: Store) => join(dir, "ignored");
const inventoryFileOf = ({ dir }: Pick<Store, "dir">) => join(dir, "ignored-inventory.json");
const stampOf = ({ ino, size, ctimeMs }: Stats) => `${ino} ${size} ${ctimeMs}`;
const EMPTY = JSON.stringify({ files: [], folders: [] });

export function readInventory(store: Pick<Store, "dir">): Inventory {
  const { files, folders } = JSON.parse(readIfPresent(inventoryFileOf(store)) ?? EMPTY);
  return { files: new Map(files), folders };
}

/** Copies the small ignored files that are new or have changed, and gives those. */
export function updateInventory(store: Store, listed: ListedFile[], writer: Writer): ListedFile[] {
  const before = readInventory(store).files;
  const files = new Map<string, Entry>();
  const written: ListedFile[] = [];
  let room = MOST_BYTES_IN_ALL;
  for (const file of listed) {
    const { path, stats } = file;
    const known = before.get(path);
    const isSmall = stats.size <= Math.min(MOST_BYTES, room);
    if (known?.stamp === stampOf(stats)) files.set(path, known);
    else {
      const isOutput = known?.isOutput || isBuildOutput(file) || (writer === "check" && !isEnvFile(path));
      const copy = isSmall && !isOutput ? takeCopy(copiesOf(store), join(store.repository.root, path)) : undefined;
      files.set(path, { stamp: stampOf(stats), copy, isOutput, isAgents: known ? known.isAgents : writer === "agent" });
      if (!isOutput && !(copy && copy.id === known?.copy?.id)) written.push(file);
    }
    if (files.get(path)?.copy) room -= stats.size;
  }
  const folders = store.known.ignored.filter((path) => dependencyFolderOf(path) || store.known.crowded.has(path));
  const text = JSON.stringify({ files: [...files], folders });
  if (text === (readIfPresent(inventoryFileOf(store)) ?? EMPTY)) return written;
  writeDurably(inventoryFileOf(store), text);
  const used = new Set([...files.values()].map(({ copy }) => copy?.id));
  for (const { copy } of before.values())
    if (copy && !used.has(copy.id)) rmSync(join(copiesOf(store), copy.id), { force: true });
  return written;
}

/** Puts back the ignored files that were deleted, and names those that were overwritten before `until`. */
export function recoverIgnored(store: Store, until = Infinity): Caveat[] {
  const { root } = store.repository;
  const { files, folders } = readInventory(store);
  const inspect = inspector(root);
  const lost = folders.filter((folder) => !existsSync(join(root, folder)));
  const back: string[] = [];
  const sentences: string[] = [];
  for (const [path, { stamp, copy, isOutput, isAgents }] of files) {
    const stats = inspect(path);
    if (isOutput || (stats && (stampOf(stats) === stamp || stats.ctimeMs > until))) continue;
    if (!copy || !existsSync(join(copiesOf(store), copy.id))) {
      if (!stats) lost.push(path);
    } else if (!stats && parentsOf(path).every((parent) => inspect(parent)?.isDirectory() ?? true)) {
      writeCopy(copiesOf(store), copy, join(root, path));
      back.push(path);
    } else if (!isAgents && !isEditorState(path) && idOf(readBytes(join(root, path)) ?? Buffer.of()) !== copy.id) {
      const earlier = setAside(keptFolderOf(store), fileNameOf(path), readFileSync(join(copiesOf(store), copy.id)));
      const undo = `cp ${shellWord(earlier)} ${shellWord(path)}`;
      sentences.push(`The ignored file ${path} was overwritten while an agent worked. To get it back: ${undo}`);
    }
  }
  if (back.length > 0)
    sentences.push(`Put back ignored files that were deleted while an agent worked: ${listOf(back)}.`);
  if (lost.length > 0)
    sentences.push(`Deleted while an agent worked, and too large for pawl to have a copy: ${listOf(lost)}.`);
  return sentences.map((text) => ({ kind: "ignored", text }));
}

/** Rewritten all the time by a program that the user has open. */
const isEditorState = (path: string) => /^\.(?:idea|vs|history|fleet)\//.test(path);
