/** What a change did to one file. */
export interface FileDiff {
  path: string;
  /** Set if it was renamed. */
  oldPath?: string;
  status: "added" | "modified" | "deleted";
  /** In git's octal. */
  modes: { before: string; after: string };
  /** Its size afterwards or, if it was deleted, before. */
  bytes: number;
  /** `too-large`: its lines are not in `patch`, for their size. */
  content: "text" | "binary" | "too-large";
  /** Its part of the unified diff. */
  patch: string;
}

/** How many lines of one file a change adds and removes. */
export interface LineCount {
  /** As git shows it, which for a rename is "old => new". */
  path: string;
  added: number;
  removed: number;
}
