import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

/** Replaces a file so that a crash or a full disk leaves either the old text or the new, and keeps its mode. */
export function writeDurably(path: string, text: string | Buffer): void {
  const draft = draftOf(path);
  makeFolder(dirname(path));
  // A power cut in a rename may have left the draft as a second name of the file itself.
  removeIfPresent(draft);
  try {
    writeFileSync(draft, text, { mode: statSync(path, { throwIfNoEntry: false })?.mode, flush: true });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  syncFolder(dirname(path));
}

/** The name is fixed, so that a draft which a crash left behind is known for pawl's own. */
export const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.pawl-draft`);

export function readIfPresent(path: string): string | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;
}

/** `rmSync` takes several times as long, above all over a file that is not there. */
export function removeIfPresent(path: string): void {
  if (existsSync(path)) unlinkSync(path);
}

/** Not synced. Writing over a file makes ext4 flush it all the same, which takes far longer than reading it. */
export function writeIfChanged(path: string, text: string): void {
  if (readIfPresent(path) !== text) writeFileSync(path, text);
}

/** A new name survives a power cut only once the folder that holds it is synced. */
export function makeFolder(path: string): void {
  const first = mkdirSync(path, { recursive: true });
  for (let made = path; first !== undefined && made.length >= first.length; made = dirname(made))
    syncFolder(dirname(made));
}

export function syncFolder(path: string): void {
  const folder = openSync(path, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
