import type { StorySettings } from "../../core/issue/view.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import type { WorkOptions } from "../../runner/start/options.ts";
import type { DeliveryContext } from "../pull/context.ts";
import type { Outcome } from "../pull/deliver.ts";

type Fixed = "plan" | "feature" | "slug" | "commit" | "from" | "worktree" | "again" | "seat";

/** `cwd` is the working tree to use. It is switched to the issue's branch. */
export interface IssueOptions extends Omit<WorkOptions, Fixed> {
  issue: IssueKey;
  connection: Connection;
  /** The caller takes it and releases it. */
  claim: DeliveryContext["claim"];
  /** For a story of an epic. */
  story?: StorySettings;
  /** What a new branch starts from, and a new pull request aims at. Default: the repository's default branch. */
  base?: string;
  /** For an issue that pawl has not begun. Default: named from its labels and title. */
  branch?: string;
  /** Gives the blocked tasks fresh attempts, once for each distinct text. */
  retry?: string;
  /** Called with a line on what was recovered, or done at the forge. */
  onNote?(text: string): void;
}

export type IssueOutcome = Outcome;
