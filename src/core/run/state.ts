import type { Usage } from "../agent.ts";
import type { Caveat, LeftOut } from "../caveats.ts";
import type { Position, Tree } from "../changes.ts";
import type { Check, Failures, Tier } from "../checks.ts";
import type { Diagnosis } from "../failure.ts";
import type { PlanEdit, PlanStatus } from "../plan.ts";
import type { TestRun } from "../proof/results.ts";
import type { Finding } from "../replies.ts";
import type { Lifecycle } from "./drafts.ts";
import type { Conclusion, Intent, JobRequest, PlanOutline } from "./events.ts";
import type { Health } from "./provider-health.ts";
import type { RunSettings } from "./settings.ts";
import type { CheckOutcome, Conversation, Failed, Task } from "./task-state.ts";

export type * from "./task-state.ts";

/** The fold of a plan's ledger. Only `apply` changes it. */
export interface State {
  seq: number;
  /** The time of the last event: the only clock that the core has. */
  now: number;
  /** `cycle` counts the passes into VERIFYING. */
  stage: { name: Stage; visit: number; cycle: number };
  /** The effect in the checkout that has been announced, and has no result yet. */
  intent?: Exclude<Intent, { type: "jobs-started" }> & { seq: number };
  /** The `jobs-started` intents that have no result yet, by sequence number. */
  openJobs: Map<number, JobRequest[]>;
  /** Where git stood when jobs last started with none open. */
  positionBeforeJobs?: Position;
  run: Run;
  plan: PlanState;
  lifecycle?: Lifecycle;
  /** In file order. */
  tasks: Map<string, Task>;
  /** The task whose unaccepted work may be in the checkout. */
  active?: Task;
  /** The one that belongs to no attempt: a review, an audit, a split or a draft. */
  conversation?: Conversation;
  /** Red on purpose, oldest first. */
  held: Task[];
  /** Blocked tasks that have no entry in the scratchpad yet. */
  deadEnds: string[];
  /** How many times a task has been blocked. */
  blocks: number;
  /** How many of the latest tasks turned out to be done already. */
  foundInARow: number;
  files: Files;
  checks: Checks;
  gate: Gate;
  agents: Map<string, Health>;
  /** The slots that may have a worktree on disk. */
  worktrees: Set<number>;
  spent: Usage;
  /** The ids of the decisions that were taken up, so that none is taken twice. */
  decisions: Set<string>;
}

export type Stage =
  | "INITIALIZING"
  | "DISCOVERING"
  | "PLANNING"
  | "WORKING"
  | "VERIFYING"
  | "REVIEWING"
  | "COMPOUNDING"
  | "COMPLETED"
  | "BLOCKED";

/** What holds for one run only. */
export interface Run {
  settings: RunSettings;
  /** False after a crash, and while the run is live. */
  ended: boolean;
  stopAsked?: boolean;
  followedFlags?: boolean;
  tornDown?: boolean;
  /** The tasks before `--from`. */
  leftBehind: Set<string>;
  /** Something happened that a person must see to. */
  setback?: Conclusion;
  conclusion?: Conclusion;
}

export interface PlanState extends Omit<PlanOutline, "tasks"> {
  path: string;
  /** The file is the pinned text, with `written` applied. */
  pin: string;
  written: PlanEdit[];
  unwritten: PlanEdit[];
  /** Of the file as pawl last wrote it. A file that still has it need not be read as a plan to know the status. */
  digest?: string;
  /** The last status asked for, by phase id, or by "" for the file. */
  statuses: Map<string, PlanStatus>;
  /** The pinned `pawl.yaml`. */
  settings: string | null;
}

export interface Files {
  tree: Tree;
  position?: Position;
  /** The files and the commit that the work started from. */
  began?: { tree: Tree; head: string | null };
  /** Counts accepted edits. A pass holds only for the revision that it saw. */
  revision: number;
  /** A restore that is due. */
  wanted?: { to: Tree; paths?: string[]; keepAs: string; isLanding?: boolean };
  /** The tree at the last review, or before any work. Unlike `since`, it does not take in a person's edits. */
  reviewed?: Tree;
  /** The trees at the start of the plan, and at the last gate, review and commit. */
  since: Record<"start" | "gate" | "review" | "commit", Tree>;
  own: string[];
  userPaths: string[];
  byproducts: string[];
  withheld: Set<string>;
  /** The files that have changed since a pass of the checks began, and so are not to be committed. */
  unchecked: string[];
  /** The checks are being run again, because files changed under them. */
  isRerun: boolean;
  /** Finished work that the commits lack, besides `withheld`. */
  leftOut: LeftOut[];
  caveats: Caveat[];
  commits: { commit: string; subject: string }[];
}

export interface Checks {
  list: Check[];
  onlyInCi: string[];
  /** The `setup` command that has run and has not been torn down. */
  setUp?: string;
  /** The tiers that must be run before more is spent, and the failures of that run. */
  baseline?: { tier: Tier; red?: Failed[] };
  lastPassed: Map<string, Tree>;
  /** How long each took when it first ran to its end. */
  firstMs: Map<string, number>;
  /** The old failures that are excused, by check. One with neither list is excused whole. */
  known: Map<string, Failures>;
  /** What each check last failed with where the work was not in the files. */
  redWithoutWork: Map<string, Failures>;
  /** Red through no task's fault, until they pass again. */
  broken: Set<string>;
  /** A person has ruled that their failure is the work's. */
  overruled: Set<string>;
  flaky: Set<string>;
  /** Each check's tests on the last accepted work. */
  tests: Map<string, TestRun>;
  /** Whether it passed there. Missing where a person has changed the files since. */
  wasGreen: Map<string, boolean>;
  /** The highest tier that passed, and at which revision. */
  green?: { tier: Tier; revision: number };
}

export interface Gate {
  /** Done tasks that have yet to pass each step. */
  ungated: Task[];
  unreviewed: Task[];
  uncommitted: Task[];
  commitDue: boolean;
  /** How many commits, since the last task was done, met files that had changed after their checks. */
  rewrites: number;
  /** Whether pawl has finished a task since the final gate last passed. */
  worked: boolean;
  /** The latest failure of the gate's checks at this revision, and the checks that had failed there before it. */
  red?: CheckOutcome & { failedBefore: string[] };
  /** The last review's blockers, and whether a repair has been added for them. */
  blockers: Finding[];
  repairDue: boolean;
  remarks: Finding[];
  rejection?: Diagnosis;
  /** Complaints from outside that have no repair task yet, and the keys of all that there have been. */
  complaints: { title: string; complaint: string }[];
  complaintKeys: Set<string>;
  /** Repairs so far, by gate. */
  cycles: Map<string, number>;
  /** The revision at which the final gate passed, or a person skipped a gate's repair. */
  finalAt?: number;
  waivedAt?: number;
  /** A run has ended on blocked tasks, and no task was finished since. So the next has nothing to pay for. */
  hasEndedBlocked?: boolean;
  blocked?: string;
  blockedAt?: number;
  /** A person's words to its reviews and repairs. */
  hints: string[];
  crashes: number;
}
