// What a tracker and a forge say of issues and pull requests, as plain data.
import type { IssueKey } from "./issue-key.ts";

export interface Issue {
  key: IssueKey;
  title: string;
  body: string;
  author: string;
  isOpen: boolean;
  isPull: boolean;
  labels: string[];
  url: string;
}

export interface Comment {
  id: number | string;
  author: string;
  body: string;
}

export interface Pull {
  number: number;
  state: "open" | "merged" | "closed";
  branch: string;
  /** The commit at the tip of `branch`. It can lag a push by a moment. */
  head: string;
  base: string;
  /** Once it is merged: the commit that brought it into `base`. */
  mergeCommit?: string;
  labels: string[];
  url: string;
}

/** In pawl's order of preference: only a merge commit leaves a stacked branch clean. */
export const MERGE_METHODS = ["merge", "squash", "rebase"] as const;
export type MergeMethod = (typeof MERGE_METHODS)[number];

/**
 * `moved`: the head is another commit. `refused`: a conflict, or a rule of the repository.
 * `put-off`: the forge asks for another try, which is also how Gitea reports a conflict.
 */
export type MergeResult = { end: "merged" } | { end: "moved" } | { end: "refused" | "put-off"; why: string };

export interface Ci {
  /** `none`: nothing has reported on this commit. `red` only once nothing is pending. */
  state: "none" | "pending" | "green" | "red";
  failures: { name: string; detail: string; url: string }[];
}

export interface Review {
  id: number;
  author: string;
  verdict: "approved" | "changes" | "comment";
  /** The commit that was reviewed. */
  commit: string;
  body: string;
  notes: { path: string; line?: number; body: string }[];
}
