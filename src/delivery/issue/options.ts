import type { Ending } from "../../core/run/events.ts";
import type { Status } from "../../core/run/status.ts";
import type { Connection } from "../../forge/connect.ts";
import type { Pull } from "../../forge/forge.ts";
import type { RefUpdate } from "../../forge/remote.ts";
import type { WorkOptions } from "../../runner/start/options.ts";

/** What a story needs of its claim. */
export interface Fence {
  /** Aborted once the claim is lost, or its lease has run out. */
  readonly signal: AbortSignal;
  /** `Remote.push`, in one atomic step with proof that the claim is still held. Throws if it is not. */
  push(updates: RefUpdate[]): Promise<Record<string, string>>;
}

type Fixed = "plan" | "feature" | "slug" | "commit" | "from" | "worktree" | "again" | "seat";

/** `cwd` is the working tree to use. It is switched to the issue's branch. */
export interface IssueOptions extends Omit<WorkOptions, Fixed> {
  issue: number;
  connection: Connection;
  /** The caller takes it and releases it. */
  claim: Fence;
  /** What a new branch starts from, and a new pull request aims at. Default: the repository's default branch. */
  base?: string;
  /** For an issue that pawl has not begun. Default: named from its labels and title. */
  branch?: string;
  /** Gives the blocked tasks fresh attempts, once for each distinct text. */
  retry?: string;
  /** Called with a line on what was recovered, or done at the forge. */
  onNote?(text: string): void;
}

export interface IssueOutcome {
  /** `COMPLETED`: the pull request is merged, or is open with checks, review and CI passed at `verified`. */
  verdict: Ending;
  reason: string;
  hints: string[];
  branch: string;
  pull?: Pull;
  /** The only commit that may be merged. */
  verified?: string;
  /** It waits for a maintainer to approve the issue, its design or its plan. */
  awaitsApproval?: boolean;
  /** Missing when no plan had to run. */
  status?: Status;
}
