import type { Caveat } from "../caveats.ts";
import type { Position, Tree } from "../changes.ts";
import type { Check } from "../checks.ts";
import type { Diagnosis } from "../failure.ts";
import type { NewTask, PlanEdit } from "../plan.ts";
import type { ProofReport } from "../proof/proof.ts";
import type { Finding } from "../replies.ts";
import type { AgentDocument, Brief, Drafted } from "./drafts.ts";
import type {
  Block,
  CallReport,
  CapturedChanges,
  CheckReport,
  CheckRequest,
  CommitOutcome,
  Conclusion,
  Decision,
  Ending,
  Evidence,
  Failure,
  JobId,
  JobRequest,
  PersonsChanges,
  PlanOutline,
  ProofRequest,
  Repair,
  RetryStrategy,
  Topic,
  TryResult,
  Worker,
} from "./event-parts.ts";
import type { RunSettings } from "./settings.ts";

export type * from "./event-parts.ts";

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
  | { type: "noted"; caveats: Caveat[]; task?: string }
  /** A person committed, pulled or staged while a program ran. */
  | ({ type: "head-moved"; position: Position; userPaths: string[] } & Pick<PersonsChanges, "rebased" | "reverted">)
  /** `shelved` is the work in hand, which has left the working files. */
  | { type: "branch-switched"; branch: string | null; shelved?: { from: Tree; to: Tree; ref: string } }
  /** A person has left a command such as `merge` half-way. */
  | { type: "git-in-use"; command: string }
  | { type: "checks-joined"; checks: Check[]; onlyInCi?: string[] }
  /** `job` is the task, when the call is one of several. */
  | { type: "session-opened"; intent: number; session: string; job?: string; try?: number }
  /** Its worktree is ready, and holds `tree`. */
  | ({ type: "job-began"; tree: Tree; position?: Position } & JobId)
  /** `ref` keeps the work of a try. */
  | ({ type: "job-ended"; tree?: Tree; undone?: string[]; ref?: string } & JobId & CallReport)
  | { type: "worktree-failed"; diagnosis: Diagnosis }
  /** `tree` is where a `restore` or `rewind` leads. */
  | { type: "decided"; id: string; decision: Decision; tree?: Tree }
  | { type: "decision-refused"; id: string; decision: Decision; why: string };

/** An effect that is about to happen. Its result names it by its sequence number. */
export type Intent =
  | { type: "call-started"; topic: Topic; task?: string; agent: string; session?: string }
  | ({ type: "check-started" } & CheckRequest)
  | ({ type: "proof-started" } & ProofRequest)
  /** Any number of these may be open, beside one intent of any other kind. */
  | { type: "jobs-started"; jobs: JobRequest[] }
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
  /** `digest` is that of the text that it left, unless reading that text gives warnings. */
  | { type: "plan-edit-ended"; digest?: string }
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
  | { type: "attempt-started"; task: string; by: Worker; mates?: string[]; resumes?: boolean; try?: number }
  /** Each try is an attempt with its own number. They start as jobs, from the task's partial work. */
  | { type: "tries-started"; task: string; tries: number[] }
  | { type: "try-judged"; task: string; try: number; result: TryResult }
  /** The others are charged, and this one goes on as the task's attempt. */
  | { type: "try-chosen"; task: string; try: number }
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
