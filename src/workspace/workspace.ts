import type { Caveat, LeftOut } from "../core/caveats.ts";
import type { FileChange, Position, Tree } from "../core/changes.ts";

/**
 * A working tree, as pawl needs it. Every method is safe to repeat after a kill part-way through.
 * Paths are from the repository root. Ref names are given without the `refs/pawl/<slug>/` that they live under.
 */
export interface Workspace {
  /** Captures the exact bytes and modes of all files but pawl's own and ignored ones, in submodules too. */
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
  /** The earlier work in `before` that is gone from `after`, wholly or mostly. */
  discarded(before: Tree, after: Tree, earlier: EarlierWork): Promise<Discarded[]>;

  /** `base`, with `paths` as they are in `source` (a tree or a commit). A folder ends with a slash. Touches no file. */
  graft(base: Tree, source: Tree, paths: string[]): Promise<Tree>;
  /** `base`, with these files holding this text. Touches no working file. */
  withTexts(base: Tree, texts: ReadonlyMap<string, string>): Promise<Tree>;
  /** `onto`, with the change from `from` to `to` merged in. Touches no working file. */
  merge(onto: Tree, from: Tree, to: Tree): Promise<{ tree: Tree } | { conflicts: string[] }>;
  /** Merges three texts (ours, their base, theirs) line by line. Where they conflict, it keeps the lines of both. */
  joinTexts(texts: string[]): Promise<string>;
  /** Makes the paths that differ between the trees as in `to`. Gives the files as it found them, kept on the ref `keepAs`. */
  restore(from: Tree, to: Tree, keepAs: string): Promise<Tree>;

  /** What is staged, modified or untracked now. Unlike a snapshot, this includes pawl's own files. */
  uncommitted(): Promise<string[]>;
  position(): Promise<Position>;
  /** Null when HEAD is detached. */
  branch(): Promise<string | null>;
  /**
   * Puts HEAD, the branch and the index back, and ends any merge or rebase, leaving the working files alone.
   * A moved HEAD, and anything stashed, is kept under `keepAs`. Gives one sentence for each thing undone.
   */
  reclaim(position: Position, keepAs: string): Promise<string[]>;
  /** Puts the list of stashes back after jobs, which share it with the checkout. One made in the checkout stays. */
  reclaimStashes(position: Position, keepAs: string): Promise<string[]>;
  /** Call before a program runs. Gives the variables with which its git commands can be told from a person's. */
  beginWatch(program: Program): Record<string, string>;
  /** Call after it. As `reclaim` for what the program did, and puts back git's settings, pawl's refs and ignored files. */
  endWatch(program: Program, position: Position, keepAs: string): Promise<GitOutcome>;
  /** After a crash at `endedAt`: puts back the settings and the ignored files that an agent had changed by then. */
  endWatchAfterCrash(endedAt: number): Promise<Caveat[]>;
  /** Call after a snapshot, with the paths that it found changed. Copies small ignored files, and finds hidden source. */
  reviewIgnored(writer: Writer, changed: string[]): Promise<IgnoredReview>;
  /** Call when the work is done. Names an agent's empty folders, and what it may have written outside its worktree. */
  unseenWrites(isInWorktree: boolean): Promise<Caveat[]>;
  /** After a crash: whether HEAD is where it was, or who moved it last. */
  movedBy(position: Position): Promise<"nobody" | "agent" | "person">;

  /** Runs `git commit`, with the user's hooks, on `paths` alone. What else is staged stays staged. */
  commit(request: CommitRequest): Promise<CommitResult>;
  /** The commit that carries this intent in its trailer, if one landed. Finishes what a kill left undone. */
  findCommit(intent: string, since: Position): Promise<string | undefined>;
  /** After a commit of `paths`: those that HEAD does not hold as they are on disk, and why. */
  leftOut(paths: string[]): Promise<LeftOut[]>;
}

export type Program = "agent" | "check";
export type Writer = Program | "person";

export interface GitOutcome {
  /** A sentence for each thing of the program's that was undone. */
  undone: string[];
  caveats: Caveat[];
  /** Where git now stands, if a person changed that meanwhile. */
  position?: Position;
  /** A command such as `merge` that a person has left half-way. */
  unfinished?: string;
}

export interface IgnoredReview {
  caveats: Caveat[];
  /** The next snapshot will hold more. */
  isTreeStale: boolean;
}

export interface EarlierWork {
  /** The paths of committed tasks that their commits lack. */
  leftOut?: string[];
  /** The paths that hold the user's uncommitted work. */
  user: string[];
  /** The commit that it is on top of. Default: HEAD. */
  head?: string | null;
  tasks: { id: string; from: Tree; to: Tree; isCommitted: boolean }[];
}

export interface Discarded {
  path: string;
  /** Whose work it was, unless the user's. */
  task?: string;
  /** The lines that are gone. */
  lost: string[];
}

export interface CommitRequest {
  intent: string;
  subject: string;
  body: string;
  paths: string[];
  /** The snapshot that was checked. If one of `paths` has changed since, the commit ends as `interrupted`. */
  tree?: Tree;
  log: string;
  timeoutMs: number;
  signal: AbortSignal;
}

export type CommitResult =
  /** `added`: the paths in the commit that a hook staged, and that were not asked for. */
  | { end: "committed"; commit: string; added?: string[] }
  | { end: "empty" | "interrupted" }
  /** A hook refused the content, which an agent can mend. */
  | { end: "rejected"; output: string }
  /** Only a person can mend it: no identity, a signing key, a lock that is not pawl's, a hook that refuses the message. */
  | { end: "impossible"; output: string; fix: string; isMessageRefused?: boolean };
