import type { AgentFailure, Denial, Usage } from "../agent.ts";
import type { LeftOut } from "../caveats.ts";
import type { Suspicion, Tree } from "../changes.ts";
import type { CheckResult, Tier } from "../checks.ts";
import type { Diagnosis } from "../failure.ts";
import type { NewTask, PlanPhase, PlanTask } from "../plan.ts";
import type { Proof } from "../proof/proof.ts";
import type { Finding, Signal } from "../replies.ts";
import type { AgentDocument, Drafted } from "./drafts.ts";
import type { FilePart } from "./follow-up.ts";

// What the events carry. The ledger stores these too, so add to them, and never change a meaning.

export interface PlanOutline {
  title: string;
  hasStatus: boolean;
  phases: Omit<PlanPhase, "context">[];
  tasks: TaskOutline[];
  /** Acceptance boxes that no command can verify. */
  unverifiable: string[];
  /** The commands that it names outside its tasks. */
  commands?: string[];
  isPipeline?: boolean;
}

/** What the core needs of a task. */
export type TaskOutline = Omit<PlanTask, "body" | "line"> & {
  /** Set where its route, or its step, has one. */
  agent?: string;
  /** It touches a schema or a migration, or concerns security, so nothing runs beside it. */
  isDelicate?: boolean;
  /** Its text or its list of files is too long for a batch. */
  isLarge?: boolean;
  /** It is a LiveView task, which should be seen in a browser. */
  buildsPage?: boolean;
  /** Changes when its text in the plan does. */
  digest?: string;
};

export interface PersonsChanges {
  /** How many paths a person changed while pawl was not running. */
  changed: number;
  /** For each tree that pawl may return to or compare with, the same tree with those changes in it. */
  rebased: Record<Tree, Tree>;
  /** Blocked tasks whose own files are among them. */
  touched: string[];
  /** Done tasks whose work they took away. */
  reverted: string[];
  /** For the other blocked tasks: the present tree, with their own work too. */
  withWork?: Record<string, Tree>;
  /** The paths that were left out of commits, and that HEAD now has. */
  mended?: string[];
}

/** How things stood after a program that pawl does not control had run. */
export interface CapturedChanges {
  tree: Tree;
  /** What it did to git or to pawl's files, and was undone. */
  undone?: string[];
  /** The files that only checks have written, when that list changed. */
  byproducts?: string[];
  /** The files that were there before, and changed while checks or commit hooks ran. */
  edited?: string[];
}

export type Decision = { answers?: string } & (
  | { kind: "retry"; task: string; hint?: string }
  | { kind: "skip" | "split" | "restore" | "rewind"; task: string }
  | { kind: "stop" | "approve" }
  | { kind: "edit"; isProposal?: boolean }
  /** Takes uncommitted work out of the tree, so that another plan can run there. The next run brings it back. */
  | { kind: "set-aside" }
  | { kind: "revise"; comment: string }
  /** A complaint from outside, such as red CI. Each `key` gets one repair task, ever. */
  | { kind: "repair"; key: string; title: string; complaint: string }
);

export type Topic = "work" | "opinion" | "audit" | "review" | "split" | Drafted | "compound";

/** A task has one job, or one for each of its tries. */
export interface JobId {
  task: string;
  /** The number of the attempt, for a try. */
  try?: number;
}

export type JobRequest = JobId & { slot: number; agent: string; session?: string };

/** What a try would have come to, had it been the only attempt. `lines` is the size of its change. */
export type TryResult = { lines: number } & (
  | { end: "passed"; evidence: Evidence; proof: Proof | null; neededOpinion: boolean }
  /** It asks a question, waits for another task, or is red on purpose. */
  | { end: "stopped"; why: string }
  | { end: "failed"; why: string; failure?: Failure }
);

export interface CallReport {
  answer: Answer;
  usage?: Usage;
  ms: number;
  log: string;
}

export type Answer =
  | {
      end: "worked";
      signal?: Signal;
      summary: string;
      /** The sentences of the whole reply that say what it left out. */
      admissions?: string[];
      denials: Denial[];
      files: string[];
      suspicions: Suspicion[];
      /** For a pipeline's step: what is wrong with the files that it must produce, a sentence each. */
      unmet?: string[];
      /** The files that a command of its own was still writing when its turn ended. */
      stillWriting?: string[];
      /** For a try: how many lines the work adds and removes. */
      lines?: number;
    }
  | { end: "drafted"; paper: AgentDocument }
  | { end: "declined"; reason: string }
  /** `edits`: for a review that follows a repair, what has changed since the one before. */
  | { end: "reviewed"; findings: Finding[]; edits?: FilePart[] }
  | { end: "divided"; parts: NewTask[] }
  /** A read-only role edited files, or its reply could not be read. */
  | { end: "void"; missing: string }
  | { end: "failed"; failure: AgentFailure; fingerprint: string; discarded: string[] }
  | { end: "interrupted" };

export interface CheckRequest {
  purpose: "setup" | "teardown" | "baseline" | "before" | "command" | "task" | "gate" | "blame" | "recheck";
  /** The checks of this tier and of those below it. */
  tier?: Tier;
  /** The tasks being judged: their own checks run too. */
  tasks: string[];
  /** `{files}` and `{tests}` come from the changes since this tree. */
  since: Tree;
  /** For `blame` and `recheck`: the one check to run, and the other tree to run it on. */
  suspect?: { check: string; on: Tree };
}

export interface ProofRequest {
  task: string;
  /** The names of the checks that run tests. */
  checks: string[];
  /** The tree before the change. */
  since: Tree;
  /** The tree that has the old tests, where tasks were held since `since`. */
  testsSince?: Tree;
  oldTestsOnly?: boolean;
  /** Each source file is also taken out by itself, for a batch. */
  separately?: boolean;
}

export interface CheckReport {
  /** Missing when it was interrupted. */
  results?: CheckResult[];
  /** The tasks whose files a passing check covers. */
  covered?: string[];
  suspicions?: Suspicion[];
  /** The fixes that ran, at no charge. */
  fixes?: string[];
}

export type CommitOutcome =
  /** `withheld` paths changed too, but held the user's uncommitted work. */
  | { end: "committed"; commit: string; subject: string; withheld: string[]; leftOut?: LeftOut[] }
  | { end: "empty"; withheld: string[]; leftOut?: LeftOut[] }
  | { end: "interrupted" }
  | { end: "rejected"; diagnosis: Diagnosis }
  | { end: "impossible"; error: string; fix: string };

/** `nobody` checks what is already in the tree: a person's fix, or the finished parts of a split. */
export type Worker = "agent" | "command" | "nobody";
export type Evidence = "proven" | "checked" | "unchecked" | "found" | "claimed";
export type RetryStrategy = "go-on" | "start-over" | "split";

export interface Failure {
  diagnosis: Diagnosis;
  /** The check that failed, if it was one. */
  check?: string;
  log?: string;
  /** The tests that failed, and the files that the attempt had changed. */
  tests?: string[];
  files?: string[];
  /** What the agent said it had done. */
  tried?: string;
}

export interface Block {
  cause: "attempts" | "asked" | "contract" | "crashes" | "plan" | "person" | "verify";
  reason: string;
  /** What the agent said before its question, such as which answer it recommends. */
  said?: string;
}

export interface Repair {
  gate: string;
  /** Whose complaint it answers. */
  source: "checks" | "review" | "hook" | "outside";
  /** The one that was red. */
  check?: string;
  /** The checks that judge it. */
  tier: Tier;
  complaint: string;
}

export type Ending = "COMPLETED" | "BLOCKED" | "INCOMPLETE" | "WAITING" | "INTERRUPTED";

export interface Conclusion {
  verdict: Ending;
  reason: string;
  /** The real error text behind it. */
  error?: string;
  hints: string[];
}
