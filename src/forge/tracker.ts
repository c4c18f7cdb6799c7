import type { Issue, Pull } from "../core/forge.ts";
import type { IssueKey } from "../core/issue-key.ts";
import type { Threads } from "./threads.ts";

/** Where the issues are: the forge itself, or a service of its own. Every write is safe to repeat. */
export interface Tracker extends Threads<IssueKey> {
  /** For messages: `owner/name`, or the service's name. */
  readonly name: string;

  issue(key: IssueKey): Promise<Issue | undefined>;
  /** Whether its text may go to an agent without a maintainer's approval. */
  trustsAuthor(issue: Issue): Promise<boolean>;
  /** The open ones. */
  issuesLabelled(label: string): Promise<IssueKey[]>;
  subIssues(key: IssueKey): Promise<IssueKey[]>;
  /** The issues that the tracker's own links say must come first. */
  blockedBy(key: IssueKey): Promise<IssueKey[]>;
  closeIssue(key: IssueKey): Promise<void>;

  /** The line of a pull request's description that names its issue. */
  closingLine(issue: Issue): string;
  /** Shows the pull request on the issue, where the closing line does not. */
  linkPull(key: IssueKey, pull: Pull): Promise<void>;
  /** Whether the closing line closes the issue when the pull request is merged. If not, pawl does. */
  readonly closesOnMerge: boolean;
}

/** A tracker that is not the forge. */
export interface OwnTracker extends Tracker {
  /** Whose token it is. */
  account(): Promise<string>;
}

export const hasLabel = (labels: string[], label: string): boolean =>
  labels.some((name) => name.toLowerCase() === label.toLowerCase());
