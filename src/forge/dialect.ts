import type { MergeMethod, Pull, Review } from "../core/forge.ts";
import type { Forge } from "./forge.ts";
import type { Tracker } from "./tracker.ts";

/** What GitHub and Gitea do in ways of their own. */
export interface Dialect
  extends Pick<Tracker, "subIssues" | "blockedBy" | "addLabel" | "removeLabel">,
    Pick<Forge, "checkAccess" | "requiredChecks" | "jobs"> {
  ownLogin(): Promise<string>;
  mayWrite(login: string): Promise<boolean>;
  /** Newest first. It may hold pull requests from other branches. */
  pullsFrom(branch: string): Promise<RawPull[]>;
  branchOf(pull: RawPull): string;
  mergeabilityOf(pull: RawPull): Pull["mergeability"];
  mergeRules(branch: string): Promise<MergeRules>;
  merge(number: number, commit: string, method: MergeMethod): Promise<unknown>;
  queue?: MergeQueue;
  notes(number: number, review: number): Promise<Review["notes"]>;
}

export interface MergeRules {
  /** Those that are allowed, in pawl's order of preference. */
  methods: MergeMethod[];
  hasQueue: boolean;
}

export interface MergeQueue {
  /** Only if the head is still `commit`. It does nothing to one that is in the queue. */
  add(number: number, commit: string): Promise<void>;
  holds(number: number): Promise<boolean>;
}

// The parts of the replies that pawl reads. Both forges spell them alike.

export type RawUser = { login: string } | null;

export type RawRepository = { full_name: string; default_branch: string; permissions?: { push: boolean } } & {
  [flag: `allow_${string}`]: boolean | undefined;
};

export interface RawLabel {
  id: number;
  name: string;
}

export interface RawIssue {
  number: number;
  title: string;
  body?: string | null;
  user: RawUser;
  state: string;
  labels: RawLabel[] | null;
  html_url: string;
  pull_request?: object | null;
}

export interface RawComment {
  id: number;
  user: RawUser;
  body?: string;
}

export interface RawPull extends RawIssue {
  merged_at: string | null;
  merge_commit_sha: string | null;
  /** GitHub leaves these two out of a list. */
  mergeable?: boolean | null;
  mergeable_state?: string;
  head: { ref: string; label: string; sha: string; repo: { id: number } | null };
  base: { ref: string; repo: { id: number } };
}

export interface RawReview extends RawComment {
  state: string;
  commit_id: string | null;
  dismissed?: boolean;
}

/** A commit status. GitHub calls its result `state`, and Gitea `status`. */
export interface RawStatus {
  context: string;
  description: string | null;
  target_url: string | null;
  state?: string;
  status?: string;
}
