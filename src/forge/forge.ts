import { PawlError } from "../core/errors.ts";
import type { Ci, Comment, Issue, MergeMethod, MergeResult, Pull, Review } from "../core/forge.ts";

/** One repository on GitHub or Gitea. Every write is safe to repeat, also after its reply was lost. */
export interface Forge {
  /** As `owner/name`. */
  readonly repo: string;
  defaultBranch(): Promise<string>;
  /** Whether this is pawl's own account, or one with write permission. */
  trusts(login: string): Promise<boolean>;

  issue(number: number): Promise<Issue | undefined>;
  closeIssue(number: number): Promise<void>;
  /** Those in this repository. Gitea has none. */
  subIssues(number: number): Promise<number[]>;
  /** The issues in this repository that the forge's own links say must come first. */
  blockedBy(number: number): Promise<number[]>;

  /** Of an issue or a pull request, oldest first. Comments by accounts that are not trusted are left out. */
  comments(number: number): Promise<Comment[]>;
  /** Edits the last trusted comment that `isIt` picks, or posts one. `isIt` must pick `body` too. */
  putComment(number: number, isIt: (comment: Comment) => boolean, body: string): Promise<Comment>;
  deleteComment(id: number): Promise<void>;

  /** On an issue or a pull request. A label that the repository lacks is created. */
  addLabel(number: number, name: string): Promise<void>;
  removeLabel(number: number, name: string): Promise<void>;

  pull(number: number): Promise<Pull>;
  /** The open pull request from this branch of this repository, or else the newest closed one. */
  pullFrom(branch: string): Promise<Pull | undefined>;
  /** Gives the open one from that branch, if there is one already. */
  openPull(draft: { branch: string; base: string; title: string; body: string }): Promise<Pull>;
  retarget(number: number, base: string): Promise<void>;
  /** Merges only if the head is still `commit`. Without a `method`, it is the first that the repository allows. */
  merge(number: number, commit: string, method?: MergeMethod): Promise<MergeResult>;
  ci(commit: string): Promise<Ci>;
  /** By trusted accounts, oldest first, without drafts and dismissed ones. */
  reviews(number: number): Promise<Review[]>;
}

/** The forge cannot be reached, or is failing or limiting. The same call may work later. */
export class ForgeDown extends PawlError {
  constructor(cause: string) {
    super("waiting", `The forge is not answering: ${cause}`, "Run the same command when it is back. Nothing is lost.");
  }
}
