import {
  ActivityFailure,
  ApplicationFailure,
  allHandlersFinished,
  condition,
  continueAsNew,
  getExternalWorkflowHandle,
  ParentClosePolicy,
  proxyActivities,
  setHandler,
  startChild,
  uuid4,
  workflowInfo,
} from "@temporalio/workflow";
import { decideEpic } from "../../core/epic/decide.ts";
import { named, storiesOf } from "../../core/epic/graph.ts";
import { blockedBy } from "../../core/epic/labels.ts";
import { fullPace } from "../../core/epic/pace.ts";
import { asKnown, storyIn, viewFor } from "../../core/epic/states.ts";
import type { EpicEnding, EpicView, Start } from "../../core/epic/view.ts";
import type { ErrorKind } from "../../core/errors.ts";
import { type Activities, FORGE_DOWN, type Opened, type Progress } from "../protocol.ts";
import { attach, cost, progress, rule, stop, turnEnded } from "./messages.ts";
import {
  addNote,
  type FleetState,
  freshState,
  progressOf,
  roomFor,
  runningIn,
  runOf,
  takeInCost,
  takeInEnded,
} from "./state.ts";
import { heartbeatFor, pawlStory } from "./story.ts";

const SHORTEST_POLL_MS = 1000;
/** An epic that needs a person stays open for their signal, and looks at the forge less often. */
const REST = { ms: 7 * 24 * 3_600_000, polls: 20 };

const clerk = ({ opened }: FleetState) =>
  proxyActivities<Activities>({ startToCloseTimeout: "2h", heartbeatTimeout: heartbeatFor(opened?.timing.lease) });

/** The same pure core as `pawl epic` on one machine, with a child workflow for each turn at a story. */
export async function pawlEpic(epic: number, state: FleetState = freshState()): Promise<Progress> {
  listen(state);
  const hasNews = () => state.isDue || state.stopAsked === true || state.ended.length + state.rulings.length > 0;
  while (!state.stopAsked && !state.error) {
    if (workflowInfo().continueAsNewSuggested) {
      await condition(allHandlersFinished);
      await continueAsNew<typeof pawlEpic>(epic, state);
    }
    const isWell = await step(epic, state).then(
      () => true,
      (error) => takeInFailure(state, error),
    );
    const { ending, opened } = state;
    const needsPerson = ending?.verdict === "WAITING" || ending?.verdict === "BLOCKED";
    if (ending && !hasNews() && (!needsPerson || Date.now() > ending.at + REST.ms)) return progressOf(state);

    const poll = Math.max(opened?.timing.poll ?? 15_000, SHORTEST_POLL_MS);
    await condition(
      () => state.stopAsked === true || !!state.error || (isWell && hasNews()),
      poll * (ending ? REST.polls : 1),
    );
  }

  for (const story of runningIn(state)) await stopTurn(state, story);
  await condition(() => runningIn(state).length === state.ended.length);
  takeInEnded(state, Date.now());
  state.ending = { verdict: "INCOMPLETE", reason: "Stopped, as asked.", hints: [], at: Date.now() };
  return progressOf(state);
}

function listen(state: FleetState): void {
  setHandler(progress, () => progressOf(state));
  setHandler(cost, (story, usd) => takeInCost(state, story, usd, Date.now()));
  setHandler(attach, (flags) => {
    Object.assign(state, { flags: { ...state.flags, ...flags }, isDue: true, ending: undefined });
  });
  setHandler(rule, (ruling) => {
    state.rulings.push(ruling);
    state.ending = undefined;
  });
  setHandler(stop, () => {
    state.stopAsked = true;
  });
  setHandler(turnEnded, (id, story, report) => {
    if (state.running[story]?.id === id) state.ended.push({ ...report, story });
  });
}

async function step(epic: number, state: FleetState): Promise<void> {
  const changed = takeInEnded(state, Date.now());
  const opened = state.opened && !state.isDue ? state.opened : await open(epic, state);
  // A ruling leaves the list only once it is at the forge.
  for (const ruling of [...state.rulings]) {
    const behind = labelledBehind(opened.sighting.view, ruling.story);
    await clerk(state).relay(ruling, behind);
    changed.push(ruling.story, ...behind);
    delete state.turns[ruling.story];
    state.rulings.shift();
  }

  const run = runOf(state);
  opened.sighting = await clerk(state).survey(opened.sighting, run, changed);
  const view = asKnown(opened.sighting.view, run);
  let ending: EpicEnding | undefined;
  for (const action of decideEpic(view, run)) {
    if (action.type === "end") ending = action;
    else if (action.type === "stop") await stopTurn(state, action.story);
    else if (action.type === "start" && roomFor(state, Date.now()) > 0) await startTurn(state, opened, view, action);
    else if (action.type === "wait" && action.elsewhere.length > 0) {
      addNote(state, `Another instance holds ${named(action.elsewhere)}.`);
    }
  }
  const isOvertaken = state.isDue || state.rulings.length > 0;
  state.ending = ending && !isOvertaken ? { ...ending, at: state.ending?.at ?? Date.now() } : undefined;
}

/** As when the command is run again on one machine, each story that had stopped gets another turn. */
async function open(epic: number, state: FleetState): Promise<Opened> {
  const { flags } = state;
  const opened = await clerk(state).open(epic, flags.maxCost);
  const pace = opened.pace ? { ...(state.pace ?? fullPace(opened.pace, Date.now())), perHour: opened.pace } : undefined;
  Object.assign(state, { opened, pace, turns: {}, isDue: state.flags !== flags });
  return opened;
}

const labelledBehind = (view: EpicView, story: number) =>
  storiesOf(view.graph).filter((other) => storyIn(view, other).labels.includes(blockedBy(story)));

/** The child outlives this run of the workflow, and reports to whichever run is there when it ends. */
async function startTurn(state: FleetState, { timing }: Opened, view: EpicView, start: Start): Promise<void> {
  const parent = workflowInfo().workflowId;
  const id = `${parent}/${start.story}/${uuid4().slice(0, 8)}`;
  state.running[start.story] = { id, hasBegun: false };
  await startChild(pawlStory, {
    workflowId: id,
    parentClosePolicy: ParentClosePolicy.ABANDON,
    args: [{ parent, id, start, view: viewFor(view, start.story), flags: state.flags, lease: timing.lease }],
  });
}

async function stopTurn(state: FleetState, story: number): Promise<void> {
  const turn = state.running[story];
  if (!turn || turn.isStopped) return;
  turn.isStopped = true;
  await getExternalWorkflowHandle(turn.id)
    .cancel()
    .catch(() => state.ended.some((each) => each.story === story) || state.ended.push({ story }));
}

/** An outage is waited out. Any other failure of the bookkeeping ends the epic, as it would on one machine. */
function takeInFailure(state: FleetState, error: unknown): false {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  if (!(cause instanceof ApplicationFailure)) throw error;
  if (cause.type === FORGE_DOWN) addNote(state, cause.message);
  else state.error = { kind: cause.type as ErrorKind, message: cause.message, hints: cause.details as string[] };
  return false;
}
