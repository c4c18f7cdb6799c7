import { afterWrites, type Pace, roomIn, WRITES_PER_TURN } from "../../core/epic/pace.ts";
import { asKnown, spentOn } from "../../core/epic/states.ts";
import { describeEpic } from "../../core/epic/status.ts";
import type { EpicEnding, EpicRun, Turn } from "../../core/epic/view.ts";
import type { Flags, Opened, Progress, Ruling, TurnReport } from "../protocol.ts";

const MOST_NOTES = 50;
/** How many stories may wait for a worker. More would only go stale there. */
const MOST_QUEUED = 20;

/** All that the epic's workflow knows. It is plain data, so that it can be handed on when the history grows long. */
export interface FleetState {
  flags: Flags;
  opened?: Opened;
  /** A person has run the command again, so the graph and the limit are read again. */
  isDue: boolean;
  running: Record<number, { id: string; hasBegun: boolean; isStopped?: boolean }>;
  /** The turns that have ended since the last look at the forge. */
  ended: (TurnReport & { story: number })[];
  rulings: Ruling[];
  turns: Record<number, Turn>;
  spent: Record<number, number>;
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

export const runningIn = ({ running }: FleetState): number[] => Object.keys(running).map(Number);

const queuedIn = ({ running }: FleetState) => Object.values(running).filter(({ hasBegun }) => !hasBegun).length;

/** How many more stories may be queued now. */
export const roomFor = (state: FleetState, now: number): number =>
  Math.min(MOST_QUEUED, state.pace ? roomIn(state.pace, now) : MOST_QUEUED) - queuedIn(state);

export function runOf(state: FleetState): EpicRun {
  const { jobs = Number.MAX_SAFE_INTEGER, merge = false, maxCost } = state.flags;
  return { jobs, merge, maxCost, running: runningIn(state), turns: { ...state.turns }, spent: { ...state.spent } };
}

/** Gives the stories whose turns have ended. */
export function takeInEnded(state: FleetState, now: number): number[] {
  return state.ended.splice(0).map(({ story, turn, note, writes = WRITES_PER_TURN }) => {
    if (state.running[story]?.hasBegun) state.pace &&= afterWrites(state.pace, now, writes - WRITES_PER_TURN);
    delete state.running[story];
    if (turn) state.turns[story] = turn;
    const news = note ?? (turn?.verdict === "WAITING" ? turn.reason : undefined);
    if (news) addNote(state, news, story);
    return story;
  });
}

/** Takes a story's cost so far, which its worker also gives as it begins. Gives whether the epic's limit is reached. */
export function takeInCost(state: FleetState, story: number, usd: number, now: number): boolean {
  const turn = state.running[story];
  if (turn && !turn.hasBegun) {
    turn.hasBegun = true;
    state.pace &&= afterWrites(state.pace, now, WRITES_PER_TURN);
  }
  state.spent[story] = Math.max(usd, state.spent[story] ?? 0);
  const view = state.opened?.sighting.view;
  const limit = state.flags.maxCost ?? view?.record?.maxCost;
  return view !== undefined && limit !== undefined && spentOn(asKnown(view, runOf(state))) >= limit;
}

export function addNote({ notes }: FleetState, message: string, issue?: number): void {
  const last = notes.at(-1);
  if (last?.message === message && last.issue === issue) return;
  notes.push({ number: (last?.number ?? 0) + 1, issue, message });
  notes.splice(0, notes.length - MOST_NOTES);
}

export function progressOf(state: FleetState): Progress {
  const { opened, ending, spent, notes, error } = state;
  const running = runningIn(state).filter((story) => state.running[story]?.hasBegun);
  const view = opened && asKnown(opened.sighting.view, { running, spent });
  const status = view && describeEpic(view, { ...opened, worktrees: {} }, ending, state.turns);
  return { status, flags: state.flags, notes, error, queued: queuedIn(state), begun: running.length };
}
