import type { Permission } from "./plan.ts";

/** The id of a git tree that holds the working files, less pawl's own. Equal ids mean equal bytes. */
export type Tree = string;

/** One file's difference between two trees. Paths are from the repository root. */
export interface FileChange {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  oldPath?: string;
  /** The text on each side. Missing where the file is absent, binary or over 1 MB. */
  before?: string;
  after?: string;
  /** The size of the file, where it is binary or over 1 MB. */
  bytes?: number;
  /** The lines of `after` that are new or changed, counted from 1. */
  addedLines: number[];
}

/** How many lines are added and removed. A file with no text counts by its size, and no change counts for less than one. */
export function linesChanged(changes: readonly FileChange[]): number {
  const lengthOf = (text = "") => text.match(/[^\n]*\n|[^\n]+/g)?.length ?? 0;
  return changes.reduce((sum, { before, after, addedLines: { length: added }, bytes = 0 }) => {
    const removed = lengthOf(before) - (lengthOf(after) - added);
    return sum + Math.max(added + removed, Math.ceil(bytes / BYTES_IN_A_LINE), 1);
  }, 0);
}

const BYTES_IN_A_LINE = 80;

/** Part of a diff that may be right or may be cheating. */
export interface Suspicion {
  /** Such as `test-removed`. */
  kind: string;
  /** The files to put back if it is refused. */
  paths: string[];
  /** One sentence for the reviewer and the report. */
  detail: string;
  /** The `Allow:` that settles it, if any does. */
  allowedBy?: Permission;
}

/** The kind of suspicion that uncommitted work from before the task is gone. */
export const DISCARDED = "work-discarded";

/** Where git stood, so that an agent's commits, checkouts and staging can be undone. */
export interface Position {
  /** Null before the first commit. */
  head: string | null;
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Names a kept copy of what was staged. */
  index: string;
}
