import type { LineCount } from "../core/file-diff.ts";
import type { Status } from "../core/run/status.ts";

/** What the report says beyond the status. */
export interface Facts {
  /** When the last thing happened, in ISO form. */
  at?: string;
  /** Missing until the plan has run. */
  change?: Change;
  tasks: ReadonlyMap<string, TaskFacts>;
}

/** The work as a whole. */
export interface Change {
  /** Null when HEAD is detached. */
  branch: string | null;
  /** The commit that it starts from, with the branch that it left there. */
  base?: { commit: string; name?: string };
  commits: Status["commits"];
  /** Missing when this clone has neither its snapshots nor its commits. */
  files?: LineCount[];
  /** The part of it that waits for a commit. */
  uncommitted?: LineCount[];
  /** What a merge of the branch would bring besides. */
  otherCommits?: { count: number; into: string };
}

export interface TaskFacts {
  /** Missing when this clone lacks its snapshots. */
  files?: LineCount[];
  /** The checks that passed on its accepted work. */
  passed?: string[];
  /** Of its calls and checks, those that were killed or shared too. */
  ms?: number;
  /** The other tasks of its batch, whose files and time these are as well. */
  sharedWith?: string[];
  /** The pages of its `Page:` lines. */
  pictures?: Picture[];
  /** For a step of a pipeline that is done: what it wrote, or why that is not shown. */
  artifacts?: Artifact[];
}

export type Artifact = { path: string } & ({ text: string } | { omitted: string });

export interface Picture {
  caption: string;
  path: string;
  /** In base64. */
  png: string;
}
