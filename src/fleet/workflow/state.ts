import type { Spend } from "../../core/budget.ts";
import { isBudgetSpent } from "../../core/epic/budget.ts";
import { afterWrites, type Pace, roomIn, WRITES_PER_RUN } from "../../core/epic/pace.ts";
import { withRunProgress } from "../../core/epic/states.ts";
import { describeEpic } from "../../core/epic/status.ts";
import type { EpicEnding, EpicRun, StoryResult } from "../../core/epic/view.ts";
import { type IssueKey, keysIn } from "../../core/issue-key.ts";
import type { Flags, Opened, Progress, StoryDecision, StoryReport } from "../protocol.ts";

const MAX_NOTES = 50;
/** How many stories may wait for a worker. More would only go stale there. */
const MAX_QUEUED = 20;

/** All that the epic's workflow knows. It is handed on when the history grows long, so its keys are a stored format. */
export interface FleetState {
  flags: Flags;
  opened?: Opened;
  /** A person has run the command again, so the graph and the limit are read again. */
  isDue: boolean;
  running: Record<IssueKey, { id: string; hasBegun: boolean; isStopped?: boolean }>;
  /** The stories that have ended since the last look at the forge. */
  ended: (StoryReport & { story: IssueKey })[];
  /** The decisions that are not at the forge yet. */
  rulings: StoryDecision[];
  /** How each story last ended. */
  turns: Record<IssueKey, StoryResult>;
  spent: Record<IssueKey, number>;
  tokens?: Record<IssueKey, number>;
  pace?: Pace;
  notes: Progress["notes"];
  stopAsked?: boolean;
  ending?: EpicEnding & { at: number };
  error?: Progress["error"];
}

export const freshState = (): FleetState => ({
  flags: {},
  isDue: true,
  running: {},
  ended: [],
  rulings: [],
  turns: {},
  spent: {},
  notes: [],
});

export const runningIn = ({ running }: FleetState): IssueKey[] => keysIn(running);

const queuedIn = ({ running }: FleetState) => Object.values(running).filter(({ hasBegun }) => !hasBegun).length;

/** How many more stories may be queued now. */
export const roomFor = (state: FleetState, now: number): number =>
  Math.min(MAX_QUEUED, state.pace ? roomIn(state.pace, now) : MAX_QUEUED) - queuedIn(state);

export function runOf(state: FleetState): EpicRun {
  const { jobs = Number.MAX_SAFE_INTEGER, merge = false, maxCost, maxTokens, until = Infinity } = state.flags;
  return {
    jobs,
    merge,
    maxCost,
    maxTokens,
    isPastDeadline: Date.now() >= until,
    running: runningIn(state),
    turns: { ...state.turns },
    spent: { ...state.spent },
    tokens: { ...state.tokens },
  };
}

/** Gives the stories that have ended. */
export function recordEnded(state: FleetState, now: number): IssueKey[] {
  return state.ended.splice(0).map(({ story, turn, note, writes = WRITES_PER_RUN }) => {
    if (state.running[story]?.hasBegun) state.pace &&= afterWrites(state.pace, now, writes - WRITES_PER_RUN);
    delete state.running[story];
    if (turn) state.turns[story] = turn;
    const message = note ?? (turn?.verdict === "WAITING" ? turn.reason : undefined);
    if (message) addNote(state, message, story);
    return story;
  });
}

/** Takes a story's cost so far, which its worker also gives as it begins. Gives whether the epic's limit is reached. */
export function recordCost(state: FleetState, story: IssueKey, { usd, tokens }: Spend, now: number): boolean {
  const child = state.running[story];
  if (child && !child.hasBegun) {
    child.hasBegun = true;
    state.pace &&= afterWrites(state.pace, now, WRITES_PER_RUN);
  }
  state.spent[story] = Math.max(usd, state.spent[story] ?? 0);
  state.tokens = { ...state.tokens, [story]: Math.max(tokens, state.tokens?.[story] ?? 0) };
  const view = state.opened?.sighting.view;
  return view !== undefined && isBudgetSpent(view, runOf(state));
}

export function addNote({ notes }: FleetState, message: string, issue?: IssueKey): void {
  const last = notes.at(-1);
  if (last?.message === message && last.issue === issue) return;
  notes.push({ number: (last?.number ?? 0) + 1, issue, message });
  notes.splice(0, notes.length - MAX_NOTES);
}

export function progressOf(state: FleetState): Progress {
  const { opened, ending, spent, notes, error } = state;
  const running = runningIn(state).filter((story) => state.running[story]?.hasBegun);
  const view = opened && withRunProgress(opened.sighting.view, { running, spent });
  const status = view && describeEpic(view, { ...opened, worktrees: {} }, ending, state.turns);
  return { status, flags: state.flags, notes, error, queued: queuedIn(state), begun: running.length };
}
