import { isReadyToLand } from "../attempt.ts";
import type { Event, JobRequest } from "../events.ts";
import { roomForCalls } from "../in-flight.ts";
import { isUnderWay, parallelTasks } from "../parallel.ts";
import { attemptsLeft, isBlocker, isReady, nextTask, workOrder } from "../schedule.ts";
import type { Attempt, State, Task } from "../state.ts";
import { isDueTries, waitingTries } from "../tries.ts";
import { isAuditDue } from "./audit.ts";
import { ask } from "./conversation.ts";
import { blockCrashing } from "./failing.ts";

/** A job to start. It has an attempt already if it goes on from an earlier call, or is a try. */
type Waiting = { task: Task; attempt?: Attempt };

/** Fills the free places with agents, each in a worktree. Their work then lands one task at a time, as ordinary attempts. */
export function startJobs(state: State): Event | undefined {
  if (state.active) return undefined;
  const event = nextJobs(state);
  if (!event || event.type === "jobs-started") return event;
  // Work that is paid for lands before the run waits for an agent, or ends.
  const next = nextTask(state);
  return next && isReadyToLand(next) ? undefined : event;
}

/** The same while the checkout is busy, for tasks that join those under way. Whatever a rule before it owes comes first. */
export function startJobsMeanwhile(state: State): Event | undefined {
  const { run, gate, checks, intent, conversation } = state;
  if ((run.settings.jobs ?? 1) < 2 && state.openJobs.size === 0) return undefined;
  const isEnding = run.conclusion || run.setback || run.stopAsked || gate.blocked;
  const isSettingUp = intent?.type === "check-started" && intent.purpose === "setup";
  const isOwed = checks.baseline || conversation || gate.rejection || gate.complaints.length > 0 || isAuditDue(state);
  if (isEnding || isSettingUp || isOwed) return undefined;
  const tasks = [...state.tasks.values()];
  const isGateShut = tasks.some((task) => task.repair && task.state === "blocked");
  const event = !isGateShut && tasks.some((task) => isUnderWay(state, task)) ? nextJobs(state) : undefined;
  return event?.type === "jobs-started" ? event : undefined;
}

/** Or the step that the first of them needs instead, when none can start. */
function nextJobs(state: State): Event | undefined {
  const waiting = waitingJobs(state);
  if (waiting.length === 0) return undefined;
  const crashing = waiting.map(({ task }) => blockCrashing(task)).find(Boolean);
  if (crashing) return crashing;

  const steps = waiting.map(({ task, attempt }) => ask(state, "work", task, attempt?.try));
  const free = freeSlots(state, waiting.length);
  const jobs = waiting.flatMap(({ task, attempt }, index): JobRequest[] => {
    const step = steps[index];
    if (step?.type !== "call-started") return [];
    const slot = attempt?.job?.slot ?? free.shift() ?? 0;
    return [{ task: task.id, try: attempt?.try, slot, agent: step.agent, session: step.session }];
  });
  return jobs.length > 0 ? { type: "jobs-started", jobs } : steps[0];
}

function waitingJobs(state: State): Waiting[] {
  const { jobs: places = 1 } = state.run.settings;
  if (state.held.length > 0) return [];
  const tasks = workOrder(state);
  // Each try has an intent of its own, and so its own logs.
  const [attempt, ...others] = tasks.flatMap((task) => (task.tries && isReady(state, task) ? waitingTries(task) : []));
  if (attempt && nextTask(state)) {
    const { task } = attempt;
    const room = roomForCalls(state, 1 + others.length, Math.max(places, task.tries?.length ?? 0));
    return room > 0 ? [{ task, attempt }] : [];
  }

  const next = places > 1 && nextTask(state);
  const first = next && !next.repair && next.recheck !== "set-aside" && tasks.find((task) => isReady(state, task));
  if (!first || mayReachBlockers(state, tasks)) return [];
  const underWay = tasks.filter((task) => isUnderWay(state, task)).length;
  // Work that waits to land grows stale, so no more of it piles up than there are places.
  const group = parallelTasks(state, first, Math.min(places, 2 * places - underWay));
  // One alone gains nothing from a worktree, unless its session is there.
  if (underWay === 0 && group.length < (first.attempt ? 1 : 2)) return [];
  const untried = group.filter((task) => !isDueTries(state, task));
  return untried.slice(0, roomForCalls(state, untried.length)).map((task) => ({ task, attempt: task.attempt }));
}

/** No task starts at the limit of blockers, which a job that has yet to land may be about to reach. */
function mayReachBlockers(state: State, tasks: Task[]): boolean {
  const mayBlock = (task: Task) => {
    const reply = task.attempt?.reply;
    const isAsking = typeof reply === "object" && reply.signal?.kind === "BLOCKED";
    return (task === state.active || isReadyToLand(task)) && (isAsking || attemptsLeft(state, task) <= 1);
  };
  return tasks.filter((task) => isBlocker(task) || mayBlock(task)).length >= state.run.settings.blockers;
}

/** A job keeps its worktree until it has an answer, since its session belongs to that folder. */
function freeSlots({ tasks }: State, count: number): number[] {
  const attempts = [...tasks.values()].flatMap(({ attempt, tries }) => tries?.map((each) => each.attempt) ?? attempt);
  const taken = new Set(attempts.map((attempt) => (attempt?.conversation?.answer ? undefined : attempt?.job?.slot)));
  return Array.from({ length: count + taken.size }, (_, index) => index + 1).filter((slot) => !taken.has(slot));
}

export function sweepWorktrees({ worktrees }: State): Event | undefined {
  return worktrees.size > 0 ? { type: "sweep-started", slots: [...worktrees] } : undefined;
}
