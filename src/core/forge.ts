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
  /** `behind`: a rule wants it up to date with `base`. Missing where the forge does not say, and then git is asked. */
  mergeability?: "clean" | "behind" | "conflict" | "checking";
  labels: string[];
  url: string;
}

/** In pawl's order of preference: only a merge commit leaves a stacked branch clean. */
export const MERGE_METHODS = ["merge", "squash", "rebase"] as const;
export type MergeMethod = (typeof MERGE_METHODS)[number];

/**
 * `moved`: the head is another commit. `refused`: a conflict, or a rule of the repository.
 * `put-off`: the forge asks for another try, which is also how Gitea reports a conflict.
 * `behind`: a rule wants the branch to take in its base first. `queued`: it is in a merge queue.
 */
export type MergeResult =
  { end: "merged" | "moved" | "queued" } | { end: "refused" | "put-off" | "behind"; why: string };

/** One result on a commit: a status, a job, or a whole workflow run that its jobs do not yet speak for. */
export interface CiJob {
  name: string;
  /** `stopped`: it was cancelled, or it needs a person. */
  state: "pending" | "green" | "red" | "stopped";
  detail: string;
  url: string;
  /** What may run again and replace it, such as its workflow. The default is its name. */
  source?: string;
  /** Among the runs of its source, a higher one is newer. */
  run?: number;
  /** The event that began its workflow. Missing for a result that comes from outside any. */
  trigger?: string;
}

export interface Ci {
  /** `none`: nothing has reported on this commit. `red` and `stopped` only once nothing is pending. */
  state: CiJob["state"] | "none";
  /** The jobs that make it `red` or `stopped`. */
  failures: Pick<CiJob, "name" | "detail" | "url">[];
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
