import { createHash } from "node:crypto";
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** A file that git's objects must not hold. Its bytes are in a folder that only the user can read. */
export interface Copy {
  /** The name of the file that has the bytes, or for a link, its target. */
  id: string;
  mode: number;
  mtimeMs: number;
  isLink: boolean;
}

/** Where the plans, jobs and `pawl prove` of one working tree keep their copies of its ignored files. */
export function copyFoldersIn(gitDir: string): string[] {
  const own = join(gitDir, "pawl");
  const plans = existsSync(join(own, "plans")) ? readdirSync(join(own, "plans")) : [];
  const stores = [".", "prove", ...plans.map((slug) => join("plans", slug))];
  return [join(own, "kept"), ...stores.map((store) => join(own, store, "git", "ignored"))];
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Undefined if the file is gone or cannot be read. */
export function readBytes(file: string, stats: Stats | undefined = lstatSync(file, { throwIfNoEntry: false })) {
  try {
    return stats?.isSymbolicLink() ? readlinkSync(file, "buffer") : stats?.isFile() ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

export const idOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex").slice(0, 24);

export function takeCopy(folder: string, file: string): Copy | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const bytes = readBytes(file, stats);
  if (!stats || !bytes) return undefined;
  const id = idOf(bytes);
  if (lstatSync(join(folder, id), { throwIfNoEntry: false })?.size !== bytes.length) {
    makePrivateFolder(folder);
    writeFileSync(join(folder, id), bytes, { mode: 0o600 });
  }
  return { id, mode: stats.mode & 0o777, mtimeMs: stats.mtimeMs, isLink: stats.isSymbolicLink() };
}

/** Nothing may be at `file`. It gets its old time, so that no build tool takes it for fresh. */
export function writeCopy(folder: string, { id, mode, mtimeMs, isLink }: Copy, file: string): void {
  const bytes = readFileSync(join(folder, id));
  mkdirSync(dirname(file), { recursive: true });
  if (isLink) symlinkSync(bytes, file);
  else {
    writeFileSync(file, bytes, { mode, flag: "wx" });
    chmodSync(file, mode);
    utimesSync(file, new Date(), mtimeMs / 1000);
  }
}

/** Saves bytes for a person to look at, and gives the file. A later version gets a name of its own. */
export function setAside(folder: string, name: string, bytes: Buffer): string {
  const file = join(folder, `${idOf(bytes).slice(0, 8)}-${name}`);
  makePrivateFolder(folder);
  writeFileSync(file, bytes, { mode: 0o600, flush: true });
  return file;
}
