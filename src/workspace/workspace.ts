import type { FileChange, Position, Tree } from "../core/changes.ts";

/**
 * A working tree, as pawl needs it. Every method is safe to repeat after a kill part-way through.
 * Paths are from the repository root. Ref names are given without the `refs/pawl/<slug>/` that they live under.
 */
export interface Workspace {
  /** Captures the exact bytes and modes of all files but pawl's own, ignored ones and nested repositories. */
  snapshot(): Promise<Tree>;
  /** Holds a tree on a ref, as a commit, and gives the ref's full name. What the ref held before stays reachable. */
  keep(name: string, tree: Tree): Promise<string>;
  /** False in a fresh clone, for the trees that its ledger names. */
  has(tree: Tree): Promise<boolean>;

  /** The paths that differ, with a rename as its two paths. */
  changedPaths(from: Tree, to: Tree): Promise<{ path: string; status: "added" | "modified" | "deleted" }[]>;
  changes(from: Tree, to: Tree): Promise<FileChange[]>;
  /** A unified diff. */
  patch(from: Tree, to: Tree): Promise<string>;
  /** Those of `paths` whose uncommitted work in `before` is gone from `after`. */
  discarded(before: Tree, after: Tree, paths: { user: string[]; tasks: string[] }): Promise<string[]>;

  /** `base`, with `paths` as they are in `source` (a tree or a commit). Touches no working file. */
  graft(base: Tree, source: Tree, paths: string[]): Promise<Tree>;
  /** `onto`, with the change from `from` to `to` merged in. Touches no working file. */
  merge(onto: Tree, from: Tree, to: Tree): Promise<{ tree: Tree } | { conflicts: string[] }>;
  /** Keeps the present files on the ref `keepAs`, then makes the paths that differ between the trees as in `to`. */
  restore(from: Tree, to: Tree, keepAs: string): Promise<void>;

  /** What is staged, modified or untracked now. Unlike a snapshot, this includes pawl's own files. */
  uncommitted(): Promise<string[]>;
  position(): Promise<Position>;
  /**
   * Puts HEAD, the branch and the index back, and ends any merge or rebase, leaving the working files alone.
   * A moved HEAD, and anything stashed, is kept under `keepAs`. Gives one sentence for each thing undone.
   */
  reclaim(position: Position, keepAs: string): Promise<string[]>;
  /** Puts the list of stashes back after jobs, which share it with the checkout. One made in the checkout stays. */
  reclaimStashes(position: Position, keepAs: string): Promise<string[]>;
  /** Variables for an agent's environment that sync its git writes and sign its moves of HEAD. */
  agentEnv(): Record<string, string>;
  /** After a crash: whether HEAD is where it was, or who moved it last. */
  movedBy(position: Position): Promise<"nobody" | "agent" | "person">;

  /** Runs `git commit`, with the user's hooks, on `paths` alone. What else is staged stays staged. */
  commit(request: CommitRequest): Promise<CommitResult>;
  /** The commit that carries this intent in its trailer, if one landed. Finishes what a kill left undone. */
  findCommit(intent: string, since: Position): Promise<string | undefined>;
}

export interface CommitRequest {
  intent: string;
  subject: string;
  body: string;
  paths: string[];
  log: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export type CommitResult =
  | { end: "committed"; commit: string }
  | { end: "empty" | "interrupted" }
  /** A hook refused the content, which an agent can mend. */
  | { end: "rejected"; output: string }
  /** Only a person can mend it: no identity, a signing key, a lock that is not pawl's, a hook that refuses the message. */
  | { end: "impossible"; output: string; fix: string };
