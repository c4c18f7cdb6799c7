import { PawlError } from "../core/errors.ts";
import type { CiJob, MergeMethod, MergeResult, Pull, Review } from "../core/forge.ts";
import type { Threads } from "./threads.ts";

/**
 * Where one repository's branches and pull requests are. Its threads are those of the pull requests.
 * Every write is safe to repeat, also after its reply was lost.
 */
export interface Forge extends Threads<number> {
  /** As `owner/name`. On GitLab, subgroups may stand between the two. */
  readonly repo: string;
  defaultBranch(): Promise<string>;
  /** Whether this is pawl's own account, or one with write permission. */
  trusts(login: string): Promise<boolean>;
  /** For before any work. Throws if the token could not see a pull request into `branch` through. May give a warning. */
  checkAccess(branch: string): Promise<string | undefined>;

  pull(number: number): Promise<Pull>;
  /** The open pull request from this branch of this repository, or else the newest closed one. */
  pullFrom(branch: string): Promise<Pull | undefined>;
  /** Gives the open one from that branch, if there is one already. */
  openPull(draft: { branch: string; base: string; title: string; body: string }): Promise<Pull>;
  description(number: number): Promise<string>;
  /** Replaces its description. */
  describePull(number: number, body: string): Promise<void>;
  retarget(number: number, base: string): Promise<void>;
  /** Merges only if the head is still `commit`. Without a `method`, it is the first that the rules allow. */
  merge(number: number, commit: string, method?: MergeMethod): Promise<MergeResult>;
  /** What became of one that `merge` has queued. A forge with no queue need not have it. */
  queueResult?(number: number): Promise<MergeResult>;
  jobs(commit: string): Promise<CiJob[]>;
  /** The names of the jobs that must pass before a merge into `branch`. In one, `*` stands for any text. */
  requiredChecks(branch: string): Promise<string[]>;
  /** By trusted accounts, oldest first, without drafts and dismissed ones. */
  reviews(number: number): Promise<Review[]>;
}

export interface Access {
  token: string;
  account?: string;
  backoffMs: number;
  /** Called for each request that is no read. */
  onWrite?(): void;
}

/** The forge or the tracker cannot be reached, or is failing or limiting. The same call may work later. */
export class ForgeDown extends PawlError {
  constructor(cause: string, service = "The forge") {
    super("waiting", `${service} is not answering: ${cause}`, "Run the same command when it is back. Nothing is lost.");
  }
}
