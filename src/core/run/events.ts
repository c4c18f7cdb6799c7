import type { AgentFailure, Denial, Usage } from "../agent.ts";
import type { Caveat, LeftOut } from "../caveats.ts";
import type { Position, Suspicion, Tree } from "../changes.ts";
import type { Check, CheckResult, Tier } from "../checks.ts";
import type { Diagnosis } from "../failure.ts";
import type { NewTask, PlanEdit, PlanPhase, PlanTask } from "../plan.ts";
import type { ProofReport } from "../proof/proof.ts";
import type { Finding, Signal } from "../replies.ts";
import type { AgentDocument, Brief, Drafted } from "./drafts.ts";
import type { FilePart } from "./follow-up.ts";
import type { RunSettings } from "./settings.ts";

/** Everything that the ledger records. This is a stored format: add to it, and never change a meaning. */
export type Event = Observation | Intent | Result | Ruling;

export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** What the shell found, or was told. */
export type Observation =
  | {
      type: "run-started";
      path: string;
      terms: RunSettings;
      checks: Check[];
      /** The checks that CI runs and that are not among these. */
      onlyInCi?: string[];
      settings: string | null;
      own: string[];
      /** Puts the plan on the full lifecycle, for this run and all later ones. */
      brief?: Brief;
    }
  /** `isLayout`: a commit hook formatted the file, so it holds no edit of a person's. */
  | { type: "plan-read"; pin: string; plan: PlanOutline; isLayout?: boolean }
  | ({ type: "tree-read"; tree: Tree; position: Position; userPaths: string[] } & PersonsChanges)
  | { type: "noted"; caveats: Caveat[] }
  /** A person committed, pulled or staged while a program ran. */
  | ({ type: "head-moved"; position: Position; userPaths: string[] } & Pick<PersonsChanges, "rebased" | "reverted">)
  /** `shelved` is the work in hand, which has left the working files. */
  | { type: "branch-switched"; branch: string | null; shelved?: { from: Tree; to: Tree; ref: string } }
  /** A person has left a command such as `merge` half-way. */
  | { type: "git-in-use"; command: string }
  | { type: "checks-joined"; checks: Check[]; onlyInCi?: string[] }
  /** `job` is the task, when the call is one of several. */
  | { type: "session-opened"; intent: number; session: string; job?: string }
  /** Its worktree is ready, and holds `tree`. */
  | { type: "job-began"; task: string; tree: Tree; position?: Position }
  | ({ type: "job-ended"; task: string; tree?: Tree; undone?: string[] } & CallReport)
  | { type: "worktree-failed"; diagnosis: Diagnosis }
  /** `tree` is where a `restore` or `rewind` leads. */
  | { type: "decided"; id: string; decision: Decision; tree?: Tree }
  | { type: "decision-refused"; id: string; decision: Decision; why: string };

/** An effect that is about to happen. Its result names it by its sequence number. */
export type Intent =
  | { type: "call-started"; topic: Topic; task?: string; agent: string; session?: string }
  | ({ type: "check-started" } & CheckRequest)
  | ({ type: "proof-started" } & ProofRequest)
  | { type: "jobs-started"; jobs: { task: string; slot: number; agent: string; session?: string }[] }
  /** Works out the tree with a job's work in it. A restore then makes the files so. */
  | { type: "merge-started"; task: string }
  | { type: "sweep-started"; slots: number[] }
  | { type: "save-started"; paper: AgentDocument["kind"] }
  | { type: "restore-started"; to: Tree; paths?: string[]; keepAs: string }
  | { type: "plan-edit-started"; edits: PlanEdit[] }
  /** The shell finds an id for the repair task, in the plan's own style. */
  | { type: "repair-started"; after: string; title: string; repair: Repair }
  | { type: "dead-end-started"; task: string }
  | { type: "commit-started"; tasks: string[] }
  | { type: "wait-started"; until: number; agent: string; reason: "outage" | "usage-limit" };

export type Result = { intent: number } & (
  | ({ type: "call-ended" } & CallReport & CapturedChanges)
  | { type: "jobs-ended"; undone?: string[] }
  | ({ type: "merge-ended" } & ({ tree: Tree; byproducts?: string[] } | { conflicts: string[] }))
  | { type: "sweep-ended" }
  | { type: "save-ended"; path: string; tree: Tree }
  | ({ type: "check-ended" } & CheckReport & CapturedChanges)
  /** `report` is missing when it was interrupted. */
  | ({ type: "proof-ended"; report?: ProofReport } & CapturedChanges)
  | { type: "restore-ended"; tree: Tree }
  | { type: "plan-edit-ended" }
  | { type: "repair-ended"; task: string }
  | { type: "dead-end-ended" }
  | ({ type: "commit-ended"; landing: CommitOutcome; position: Position } & CapturedChanges)
  | { type: "wait-ended" }
  /** A crash cut short an effect that is safe to decide on again. */
  | { type: "abandoned" }
);

/** What the core concluded. A ruling changes the state and nothing else. */
export type Ruling =
  /** `mates` share the attempt, in a batch. One that `resumes` first brings the task's saved work back. */
  | { type: "attempt-started"; task: string; by: Worker; mates?: string[]; resumes?: boolean }
  | { type: "batch-dissolved"; task: string; mates: string[]; why: string }
  /** Of `tasks`, those that are `done` need only their checks. */
  | { type: "audit-taken"; tasks: string[]; done: string[] }
  | { type: "contract-missed"; task?: string; missing: string }
  /** Under `proof: require`, the agent is asked once for a test that notices its change. */
  | { type: "proof-missed"; task: string; missing: string }
  | { type: "attempt-failed"; task: string; failure: Failure; pivot: RetryStrategy; putBack: string[] }
  /** Ended at no charge: the task `needs` another, or a check with no agent showed that work remains. */
  | { type: "attempt-withdrawn"; task: string; needs?: string }
  | { type: "task-held"; task: string; note?: string; excused: string[] }
  /** The held tasks and its `mates` are done with it. `excused` is what passed on a second opinion. */
  | {
      type: "task-done";
      task: string;
      evidence: Evidence;
      note?: string;
      excused: string[];
      proof?: ProofReport;
      mates?: { task: string; evidence: Evidence; proof?: ProofReport }[];
    }
  | { type: "task-blocked"; task: string; block: Block }
  | { type: "task-split"; task: string; parts: NewTask[] }
  | { type: "environment-broke"; check: string; diagnosis: Diagnosis }
  | { type: "checks-excused"; checks: string[] }
  | { type: "review-taken"; findings: Finding[] }
  | { type: "draft-taken"; topic: Drafted | "compound" }
  /** `--yes` passed the gate, and no person did. */
  | { type: "draft-waived"; draft: Drafted }
  | { type: "compound-skipped"; reason: string }
  | { type: "gate-passed"; gate: string; isUnchecked?: boolean }
  | { type: "gate-blocked"; why: string }
  | { type: "concluded"; conclusion: Conclusion }
  | { type: "run-ended"; verdict: Ending };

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
  /** For the other blocked tasks: the present tree, with the work that was set aside merged in. */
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
      denials: Denial[];
      files: string[];
      suspicions: Suspicion[];
      /** For a pipeline's step: what is wrong with the files that it must produce, a sentence each. */
      unmet?: string[];
      /** The files that a command of its own was still writing when its turn ended. */
      stillWriting?: string[];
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
