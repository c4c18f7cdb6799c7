import type { EpicStatus } from "../../core/epic/status.ts";
import type { StoryState } from "../../core/epic/view.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import type { IssueOptions, IssueOutcome } from "../issue/options.ts";

/** What is passed on to each story. `maxCost` and `maxTokens` are for the whole epic. */
export type StoryOptions = Omit<
  IssueOptions,
  "issue" | "connection" | "claim" | "story" | "base" | "branch" | "retry" | "onNote"
>;

export type RunStory = (options: IssueOptions) => Promise<IssueOutcome>;

export interface EpicOptions extends StoryOptions {
  epic: IssueKey;
  /** How many stories may be worked on at once. */
  jobs?: number;
  /** Merges each pull request that has passed. */
  merge?: boolean;
  /** Takes the place of `runIssue`, for a caller that wraps it to show each story. */
  runStory?: RunStory;
  onEpicEvent?(event: EpicEvent): void;
}

export type EpicEvent =
  | { type: "epic-started"; status: EpicStatus }
  | { type: "story-changed"; issue: IssueKey; state: StoryState; message: string }
  | { type: "epic-note"; issue?: IssueKey; message: string };
