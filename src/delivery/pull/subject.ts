import type { Pull } from "../../core/forge.ts";
import type { Checkout, IssueEnding, Round } from "../../core/issue/view.ts";
import type { Status } from "../../core/run/status.ts";

/**
 * What is taken to a pull request, an issue or a plan, as one round found it. These are the steps in which the two
 * differ. The loop, the branch, CI, reviews and repairs are the same for both.
 */
export interface Subject {
  round: Round;
  /** Puts the working tree on the branch, in line with origin. `isFirst`: this command has not run the plan yet. */
  reconcile(isFirst: boolean): Promise<Checkout>;
  runPlan(run: { isFirst: boolean; isVerified: boolean }): Promise<Status>;
  /** Pushes the branch, and whatever else tells of the work. */
  publish(status: Status): Promise<void>;
  openPull(status: Status): Promise<Pull>;
  recordVerified(head: string, status: Status): Promise<void>;
  /** Shows people at the forge how the command ended. */
  summarize(status: Status, ending: IssueEnding): Promise<void>;

  // Only an issue has these.
  /** Gives the reason to wait, if there is one. */
  awaitApproval?(): Promise<string | undefined>;
  takeReplies?(): Promise<boolean>;
  close?(): Promise<void>;
  eject?(): Promise<void>;

  // Only a plan has these.
  isStopAsked?(): boolean;
  forgetBranch?(): void;
}
