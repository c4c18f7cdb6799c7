import type { Denial, Usage } from "../agent.ts";
import type { Caveat, LeftOut } from "../caveats.ts";
import type { Position, Suspicion, Tree } from "../changes.ts";
import type { Check, CheckResult, Failures, Tier } from "../checks.ts";
import type { Diagnosis } from "../failure.ts";
import type { PlanEdit, PlanStatus } from "../plan.ts";
import type { ProofReport } from "../proof/proof.ts";
import type { CheckWithTests } from "../proof/record.ts";
import type { TestRun } from "../proof/results.ts";
import type { Finding } from "../replies.ts";
import type { Lifecycle } from "./drafts.ts";
import type {
  Answer,
  Block,
  Conclusion,
  Evidence,
  Failure,
  Intent,
  PlanOutline,
  Repair,
  TaskOutline,
  Topic,
  Worker,
} from "./events.ts";
import type { Health } from "./provider-health.ts";
import type { RunSettings } from "./settings.ts";

/** The fold of a plan's ledger. Only `apply` changes it. */
export interface State {
  seq: number;
  /** The time of the last event: the only clock that the core has. */
  now: number;
  /** `cycle` counts the passes into VERIFYING. */
  stage: { name: Stage; visit: number; cycle: number };
  /** The effect that has been announced, and has no result yet. */
  intent?: Intent & { seq: number };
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
  /** The agents that failed one of the present jobs through no fault of its task. */
  failingInJobs: Set<string>;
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
  /** The last status asked for, by phase id, or by "" for the file. */
  statuses: Map<string, PlanStatus>;
  /** The pinned `pawl.yaml`. */
  settings: string | null;
}

export interface Task extends TaskOutline {
  state: "pending" | "held" | "done" | "blocked" | "skipped";
  /** Charged attempts, over the plan's whole life. */
  attempts: number;
  /** The value of `attempts` when a person last granted more. */
  granted: number;
  /** The charged attempts that failed: since that grant, and before it. */
  failures: Failure[];
  earlierFailures: Failure[];
  crashes: number;
  /** Set until the block is cleared, which a skip does not do. */
  block?: Block;
  /** Its last block, until work gets past it. A retry lifts that, and a skip brings it back. */
  lastBlock?: Block;
  /** The sequence number of its last block. */
  blockedAt?: number;
  /** The questions that it asked, once a person has answered them. */
  answers?: { question: Block; answer: string }[];
  /** Its `work` was taken out through no fault of its own, and comes back for its next attempt. */
  savedWork?: { evidence?: Evidence };
  /** A person took its accepted work out again. */
  isRewound?: boolean;
  evidence?: Evidence;
  proof?: ProofReport;
  note?: string;
  /** What stands beside its tick in the plan: the note, and what the tests showed. */
  tickNote?: string;
  /** What passed on a second opinion. */
  excused: string[];
  /** What its agents were not allowed to do. */
  denials: Denial[];
  /** A person's words to the next attempt. */
  hints: string[];
  /** The last good tree before it, to which a failure returns. */
  base?: Tree;
  /** When work on it began from `base`, or from its job's. A step's files must be newer. */
  startedAt: number;
  /** Its open attempt, in the checkout or in a worktree. */
  attempt?: Attempt;
  /** Its job's work could not be merged, so it runs alone. */
  conflicted?: boolean;
  /** Its latest change, whether that was accepted or shelved. */
  work?: Work;
  /** The sequence number at which its work was accepted. */
  acceptedAt: number;
  /** Its own `Verify:`, run before the work, with the fingerprint of its error and the lines that passed. */
  before?: { tree: Tree; red: boolean; error?: string; timedOut: boolean; green: string[] };
  /** The tree may already hold its work: `related` if a person changed its own files. */
  recheck?: "related" | "unrelated" | "parts" | "audit" | "set-aside";
  /** The checks to run, for a blocked task, to see whether a person's change has altered its error. */
  rechecks?: { check: string; on: Tree; error?: string }[];
  isAudited?: boolean;
  /** Its accepted work is that of a whole batch. */
  wasBatched?: boolean;
  /** Its batch failed. */
  goesAlone?: boolean;
  missedContract: boolean;
  missedProof?: boolean;
  needs?: string;
  /** How far down the list of agents its failures have pushed it. */
  agentShift: number;
  splitDue: boolean;
  parts?: string[];
  partOf?: string;
  repair?: Repair;
  /** A person asked for it, though the plan does not. */
  requested: boolean;
  spent: Usage;
  ms: number;
}

/** A change to the files, as the trees before and after it. */
export interface Work {
  from: Tree;
  to: Tree;
}

export interface TaskJob {
  slot: number;
  stage: "preparing" | "working" | "ended";
  work?: Work;
  /** Where git stood in its worktree when the call began. */
  position?: Position;
}

/** One try at a task, from its first call to its tick or its failure. */
export interface Attempt {
  task: Task;
  by: Worker;
  /** With the agent that does the work, and then with the one that gives a second opinion. */
  conversation?: Conversation;
  /** Set while its work is in a worktree, and has yet to land in the checkout. */
  job?: TaskJob;
  /** The saved work that it starts from, until that is in the checkout. */
  incoming?: Work;
  /** What its tick was worth before its work was set aside. */
  earlierEvidence?: Evidence;
  /** The other tasks of its batch. */
  mates?: string[];
  /** What the agent said, or for a command, that it has run. */
  reply?: Extract<Answer, { end: "worked" }> | "ran";
  suspicions: Suspicion[];
  outcome?: CheckOutcome;
}

export interface CheckOutcome {
  request: Extract<Intent, { type: "check-started" }>;
  /** The first failure that is not excused. */
  failed?: Failed;
  covered: string[];
  results: CheckResult[];
  ran: CheckWithTests[];
  proof?: ProofReport;
  /** Whether the failed check is red on the tree where it last passed, once that is known. */
  redBefore?: boolean;
}

export type Failed = Extract<CheckResult, { status: "failed" }>;

/** The calls that it takes to get one answer from an agent. */
export interface Conversation {
  topic: Topic;
  task?: string;
  agent: string;
  session?: string;
  used: Usage;
  calls: number;
  /** What the last reply lacked. */
  reminder?: string;
  answer?: Answer;
  log?: string;
}

export interface Files {
  tree: Tree;
  position?: Position;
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
  blocked?: string;
  blockedAt?: number;
  /** A person's words to its reviews and repairs. */
  hints: string[];
  crashes: number;
}
