import type { Denial, Usage } from "../agent.ts";
import type { Budget } from "../budget.ts";
import type { Position, Suspicion, Tree } from "../changes.ts";
import type { CheckResult } from "../checks.ts";
import type { ProofReport } from "../proof/proof.ts";
import type { CheckWithTests } from "../proof/record.ts";
import type {
  Answer,
  Block,
  Evidence,
  Failure,
  Intent,
  Repair,
  TaskOutline,
  Topic,
  TryResult,
  Worker,
} from "./events.ts";

export interface RedCheck {
  check: string;
  on: Tree;
  /** The fingerprint of its error. */
  error?: string;
  /** Whether those files held the task's work. */
  hadWork?: boolean;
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
  /** What its agents said that they left out, each with the last attempt that said so. */
  admissions: Map<string, number>;
  /** A person's words to the next attempt. */
  hints: string[];
  /** The last good tree before it, to which a failure returns. */
  base?: Tree;
  /** When pawl last laid out the files that it works on. A step's file must be newer, or differ from `base`. */
  startedAt: number;
  /** Its open attempt, in the checkout or in a worktree. */
  attempt?: Attempt;
  /** The attempts that are being made at once, until one is chosen. `attempt` is then the one being judged. */
  tries?: Try[];
  /** Each set of tries from which one was chosen. */
  comparisons?: ComparedTry[][];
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
  /** The check that was red when it was held. */
  heldBy?: string;
  /** The files that its last failure was of. */
  failedOn?: Tree;
  /** The checks that were red when it was blocked. A person's later changes are carried into their files. */
  redChecks?: RedCheck[];
  /** Those that are still to be run, to see whether a person's change has altered its error. */
  rechecks?: (RedCheck & { since: Tree; present?: Tree })[];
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

export interface Try {
  number: number;
  attempt: Attempt;
  /** The partial work that it starts from. */
  start?: Work;
  result?: TryResult;
  ref?: string;
  usage: Usage;
}

export type ComparedTry = TryResult & Pick<Try, "ref" | "usage"> & { attempt: number; isChosen: boolean };

export interface TaskJob {
  /** Which worktree it has, counted from 1. Once it has an answer, another job may take that. */
  slot: number;
  /** Of the intent that last started it. */
  seq: number;
  stage: "preparing" | "working" | "ended";
  work?: Work;
  /** Where git stood in its worktree when the call began. */
  position?: Position;
}

/** One go at a task, from its first call to its tick or its failure. */
export interface Attempt {
  task: Task;
  by: Worker;
  /** Its number, if it is one of several tries. */
  try?: number;
  /** The reminders that a try has had. Any other attempt counts them on its task. */
  missedContract?: boolean;
  missedProof?: boolean;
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
  /** The sequence number at which its latest call started, and the most that the call may spend. */
  seq: number;
  allowance: Budget;
  /** What the last reply lacked. */
  reminder?: string;
  answer?: Answer;
  log?: string;
}
