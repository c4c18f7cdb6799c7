import type { Denial, Usage } from "../agent.ts";
import type { LeftOut } from "../caveats.ts";
import type { Plan } from "../plan.ts";
import { type Proof, proofOf } from "../proof/proof.ts";
import type { Finding } from "../replies.ts";
import { isInAttempt } from "./attempt.ts";
import { checkedButUncommitted } from "./commits.ts";
import { GATE } from "./decisions.ts";
import type { Lifecycle } from "./drafts.ts";
import type { Block, Decision, Ending, Evidence } from "./events.ts";
import { describeKnown } from "./known-failures.ts";
import { gateLines, waitingDraft } from "./lifecycle.ts";
import { whyUnproven } from "./proof.ts";
import { isQuestion } from "./questions.ts";
import { historyOf, planFlag, retryCommand, shellWord, suggestions } from "./retry-strategy.ts";
import { isRequired, isSettled, nextTask, waitsFor } from "./schedule.ts";
import type { ComparedTry, Stage, State, Task } from "./state.ts";
import { admissionsOf, whyRetried } from "./task-history.ts";
import { whyNotSeen } from "./verify.ts";

export type Verdict = Ending | "PENDING" | "RUNNING";

export interface Status {
  verdict: Verdict;
  /** The plan's path, from the repository root. */
  plan: string;
  title: string;
  stage: Stage;
  /** The command that goes on from here. */
  resume: string;
  /** The decision to make first, when resuming alone would do nothing. */
  decision?: string;
  /** The decisions that no run has applied yet, oldest first. The rest of the status counts them as applied. */
  pendingDecisions: { id: string; decision: Decision }[];
  /** Set while a process has the plan between its runs: it stays for decisions, works through a queue, or waits for CI. */
  reserved?: "stay" | "queue" | "delivery";
  /** For a plan that runs with `--pr`. `url` is its pull request's, once that is open. */
  delivery?: { branch: string; base: string; url?: string };
  /** Why a gate cannot go on. Each `id` here names what a decision `answers`. */
  blockedGate?: { id: string; reason: string };
  /** What awaits approval: its file, and the lines of it that matter most. */
  gate?: { id: string; stage: "discovery" | "plan"; path: string; lines: string[]; approve: string };
  /** What the full lifecycle's last stage came to. */
  lesson?: Lifecycle["lesson"];
  /** Where its commits go. Missing before the first run, and when HEAD is detached. */
  branch?: string;
  /** Where the plan runs, if that is not the checkout. */
  worktree?: string;
  /** Why the last run ended as it did, and what to do about it. */
  reason?: string;
  error?: string;
  hints: string[];
  tasks: TaskStatus[];
  usage: Usage;
  commits: { commit: string; subject: string }[];
  /** Changed by tasks and left uncommitted, because they held the user's own uncommitted work. */
  withheld: string[];
  /** The rest of the finished work that the commits lack, each path with the reason. */
  leftOut: LeftOut[];
  /** Files that are no task's work and in no commit, though the final gate ran with them. */
  uncommitted: string[];
  /** What happened to git, to ignored files or to a person's edits, and how to undo it. */
  caveats: string[];
  /** Acceptance boxes that no command could verify. */
  notVerified: string[];
  flaky: string[];
  /** What failed before any work and is excused. */
  knownFailures: string[];
  /** The checks that CI runs and pawl did not. */
  onlyInCi: string[];
  /** The finished tasks that are owed a review, each as its id and title. */
  unreviewed: string[];
  /** What reviews found, short of a blocker. */
  remarks: Finding[];
  warnings: Plan["warnings"];
}

export interface TaskStatus {
  id: string;
  title: string;
  state: Task["state"] | "running";
  attempts: number;
  evidence: Evidence | null;
  /** Null where nothing could be measured. */
  proof: Proof | null;
  /** For a tick that is not `proven`. */
  whyUnproven?: string;
  /** How many of the functions that it added were not emptied, for lack of time. */
  untriedFunctions?: number;
  phase?: string;
  required: boolean;
  note?: string;
  /** For a pipeline's step: the files that it must produce. */
  artifacts?: string[];
  depends: string[];
  waitsFor: string[];
  block?: Block & { id: string; isQuestion: boolean; errors: string[]; suggestions: string[] };
  /** What passed on a second opinion. */
  secondOpinion: string[];
  /** What its agents said that they left out, in their words. */
  admissions: string[];
  whyRetried: string[];
  /** What its agents were not allowed to do. */
  denials: Denial[];
  /** Its own checks that passed before the work, and so prove nothing. */
  greenBefore?: string[];
  /** Its `Verify:` lines that hold no command, and so are never run. */
  proseVerify?: string[];
  /** Why no browser opened the page that it changed. */
  notSeen?: string;
  /** Each set of attempts that were made at once, with the one that was chosen. */
  tries?: ComparedTry[][];
  usage: Usage;
  agentMs: number;
}

export function describe(state: State, isLive: boolean): Status {
  const { plan, files, run } = state;
  const verdict = verdictOf(state, isLive);
  // A block outranks a stop, but the stop is still why the run ended.
  const isOutranked = verdict === "BLOCKED" && run.conclusion?.verdict === "INCOMPLETE";
  const conclusion = isOutranked || run.conclusion?.verdict === verdict ? run.conclusion : undefined;
  return {
    verdict,
    plan: plan.path,
    title: plan.title,
    stage: state.stage.name,
    branch: files.position?.branch ?? undefined,
    resume: resumeCommand(state),
    decision: verdict === "BLOCKED" ? freeingDecision(state) : undefined,
    pendingDecisions: [],
    blockedGate: state.gate.blocked ? { id: `gate/${state.gate.blockedAt}`, reason: state.gate.blocked } : undefined,
    gate: describeGate(state),
    lesson: state.lifecycle?.lesson,
    reason: conclusion?.reason,
    error: conclusion?.error,
    hints: conclusion?.hints ?? [],
    tasks: [...state.tasks.values()].map((task) => describeTask(state, task, isLive)),
    usage: state.spent,
    commits: files.commits,
    withheld: [...files.withheld],
    leftOut: files.leftOut,
    uncommitted: verdict === "COMPLETED" ? checkedButUncommitted(state) : [],
    caveats: files.caveats.map(({ text }) => text),
    notVerified: plan.unverifiable,
    flaky: [...state.checks.flaky],
    knownFailures: describeKnown(state),
    onlyInCi: state.checks.onlyInCi,
    unreviewed: run.settings.review === "never" ? [] : state.gate.unreviewed.map(({ id, title }) => `${id} ${title}`),
    remarks: state.gate.remarks,
    warnings: [],
  };
}

export const resumeCommand = ({ run, plan }: State, path = plan.path): string =>
  [run.settings.resume ?? `pawl ${plan.isPipeline ? "team" : "work"} ${shellWord(path)}`, run.settings.flags]
    .filter(Boolean)
    .join(" ");

function freeingDecision(state: State): string | undefined {
  const { settings } = state.run;
  if (settings.byReply) return undefined;
  if (state.gate.blocked) return `pawl retry ${GATE}${planFlag(settings)}`;
  const stuck = [...state.tasks.values()].filter(({ block }) => block && block.cause !== "person");
  const blocked = stuck.filter((task) => task.state === "blocked");
  const task = blocked.find(({ repair }) => repair) ?? (nextTask(state) ? undefined : (blocked[0] ?? stuck[0]));
  return task && retryCommand(task, settings);
}

const blockId = ({ id, state, blockedAt = 0, block }: Task) =>
  `${id}/${state}/${blockedAt}${isQuestion(block) ? "?" : ""}`;

function describeGate(state: State): Status["gate"] {
  const draft = waitingDraft(state);
  if (!draft) return undefined;
  const lines = gateLines(state, draft);
  const { path } = state.plan;
  const { settings } = state.run;
  const approve = settings.byReply ? 'reply "approve" on the issue' : `pawl approve${planFlag(settings)}`;
  const id = `${draft}/${state.lifecycle?.[draft].comments.length}`;
  if (draft === "plan") return { id, stage: "plan", path, lines, approve };
  return { id, stage: "discovery", path: path.replace(/[^/]+$/, "discovery.md"), lines, approve };
}

function verdictOf(state: State, isLive: boolean): Verdict {
  const { run, plan, tasks, gate } = state;
  if (isLive) return "RUNNING";
  if (plan.path === "") return "PENDING";
  if (!run.ended || !run.conclusion) return "INTERRUPTED";
  const { verdict } = run.conclusion;
  if (verdict === "WAITING" || verdict === "INTERRUPTED") return verdict;
  // The plan, or a person's decision, may have moved on since the run ended.
  const all = [...tasks.values()];
  if (gate.blocked || all.some(({ block }) => block)) return "BLOCKED";
  return verdict === "COMPLETED" && all.every(isSettled) && gate.complaints.length === 0 ? "COMPLETED" : "INCOMPLETE";
}

function describeTask(state: State, task: Task, isLive: boolean): TaskStatus {
  const errors = historyOf(task).map(({ diagnosis }) => diagnosis.error);
  const isAccepted = task.state === "done" || task.state === "held";
  return {
    id: task.id,
    title: task.title,
    state: isLive && isInAttempt(state, task) ? "running" : task.state,
    attempts: task.attempts,
    evidence: task.evidence ?? null,
    proof: task.proof ? proofOf(task.proof) : null,
    whyUnproven: whyUnproven(task),
    untriedFunctions: task.proof?.untried,
    phase: state.plan.phases.find(({ id }) => id === task.phase)?.title,
    required: isRequired(task),
    note: task.note,
    artifacts: task.artifacts,
    depends: [...task.depends, ...(task.parts ?? []), ...(task.needs ? [task.needs] : [])],
    waitsFor: task.state === "pending" ? waitsFor(state, task).map(({ id }) => id) : [],
    block: task.block && {
      ...task.block,
      id: blockId(task),
      isQuestion: isQuestion(task.block),
      errors,
      suggestions: suggestions(task, state.run.settings),
    },
    secondOpinion: isAccepted ? task.excused : [],
    greenBefore: task.before?.green.length ? task.before.green : undefined,
    proseVerify: task.proseVerify,
    notSeen: whyNotSeen(state, task),
    admissions: isAccepted ? admissionsOf(task) : [],
    whyRetried: whyRetried(task),
    denials: task.denials,
    tries: task.comparisons,
    usage: task.spent,
    agentMs: task.ms,
  };
}
