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
import { storiesOf } from "../../core/epic/graph.ts";
import { blockedBy } from "../../core/epic/labels.ts";
import { fullPace } from "../../core/epic/pace.ts";
import { storyIn, viewFor } from "../../core/epic/states.ts";
import type { EpicView, Start } from "../../core/epic/view.ts";
import type { ErrorKind } from "../../core/errors.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { type EpicHost, stepEpic } from "../../delivery/epic/step.ts";
import { type Activities, FORGE_DOWN, type Opened, type Progress } from "../protocol.ts";
import { attach, cost, decide, progress, stop, storyEnded } from "./messages.ts";
import {
  addNote,
  type FleetState,
  freshState,
  progressOf,
  recordCost,
  recordEnded,
  roomFor,
  runningIn,
  runOf,
} from "./state.ts";
import { heartbeatFor, pawlStory } from "./story.ts";

const SHORTEST_POLL_MS = 1000;
/** An epic that needs a person stays open for their signal, and looks at the forge less often. */
const IDLE = { ms: 7 * 24 * 3_600_000, polls: 20 };

const activities = ({ opened }: FleetState) =>
  proxyActivities<Activities>({ startToCloseTimeout: "2h", heartbeatTimeout: heartbeatFor(opened?.timing.lease) });

/** The same step as `pawl epic` on one machine, with a child workflow for each run of a story. */
export async function pawlEpic(epic: IssueKey, state: FleetState = freshState()): Promise<Progress> {
  listen(state);
  const hasChanges = () => state.isDue || state.stopAsked === true || state.ended.length + state.rulings.length > 0;
  while (!state.stopAsked && !state.error) {
    if (workflowInfo().continueAsNewSuggested) {
      await condition(allHandlersFinished);
      await continueAsNew<typeof pawlEpic>(epic, state);
    }
    const succeeded = await step(epic, state).then(
      () => true,
      (error) => recordFailure(state, error),
    );
    const { ending, opened } = state;
    const needsPerson = ending?.verdict === "WAITING" || ending?.verdict === "BLOCKED";
    if (ending && !hasChanges() && (!needsPerson || Date.now() > ending.at + IDLE.ms)) return progressOf(state);

    const poll = Math.max(opened?.timing.poll ?? 15_000, SHORTEST_POLL_MS);
    await condition(
      () => state.stopAsked === true || !!state.error || (succeeded && hasChanges()),
      poll * (ending ? IDLE.polls : 1),
    );
  }

  for (const story of runningIn(state)) await stopStory(state, story);
  await condition(() => runningIn(state).length === state.ended.length);
  recordEnded(state, Date.now());
  state.ending = { verdict: "INCOMPLETE", reason: "Stopped, as asked.", hints: [], at: Date.now() };
  return progressOf(state);
}

function listen(state: FleetState): void {
  setHandler(progress, () => progressOf(state));
  setHandler(cost, (story, usd, tokens = 0) => recordCost(state, story, { usd, tokens }, Date.now()));
  setHandler(attach, (flags) => {
    Object.assign(state, { flags: { ...state.flags, ...flags }, isDue: true, ending: undefined });
  });
  setHandler(decide, (decision) => {
    state.rulings.push(decision);
    state.ending = undefined;
  });
  setHandler(stop, () => {
    state.stopAsked = true;
  });
  setHandler(storyEnded, (id, story, report) => {
    if (state.running[story]?.id === id) state.ended.push({ ...report, story });
  });
}

async function step(epic: IssueKey, state: FleetState): Promise<void> {
  const changed = recordEnded(state, Date.now());
  const opened = state.opened && !state.isDue ? state.opened : await open(epic, state);
  // A decision leaves the list only once it is at the forge.
  for (const decision of [...state.rulings]) {
    const behind = labelledBehind(opened.sighting.view, decision.story);
    await activities(state).relay(decision, behind);
    changed.push(decision.story, ...behind);
    delete state.turns[decision.story];
    state.rulings.shift();
  }

  const host: EpicHost = {
    async sync(run, stories) {
      opened.sighting = await activities(state).survey(opened.sighting, run, stories);
      return opened.sighting.view;
    },
    async start(view, start) {
      if (roomFor(state, Date.now()) > 0) await startStory(state, opened, view, start);
    },
    stop: (story) => stopStory(state, story),
    note: (message) => addNote(state, message),
  };
  const ending = await stepEpic(host, runOf(state), changed);
  const isOvertaken = state.isDue || state.rulings.length > 0;
  state.ending = ending && !isOvertaken ? { ...ending, at: state.ending?.at ?? Date.now() } : undefined;
}

/** As when the command is run again on one machine, each story that had stopped runs again. */
async function open(epic: IssueKey, state: FleetState): Promise<Opened> {
  const { flags } = state;
  const opened = await activities(state).open(epic, flags.maxCost, flags.maxTokens);
  const pace = opened.pace ? { ...(state.pace ?? fullPace(opened.pace, Date.now())), perHour: opened.pace } : undefined;
  Object.assign(state, { opened, pace, turns: {}, isDue: state.flags !== flags });
  return opened;
}

const labelledBehind = (view: EpicView, story: IssueKey) =>
  storiesOf(view.graph).filter((other) => storyIn(view, other).labels.includes(blockedBy(story)));

/** The child outlives this run of the workflow, and reports to whichever run is there when it ends. */
async function startStory(state: FleetState, { timing }: Opened, view: EpicView, start: Start): Promise<void> {
  const parent = workflowInfo().workflowId;
  const id = `${parent}/${start.story}/${uuid4().slice(0, 8)}`;
  state.running[start.story] = { id, hasBegun: false };
  await startChild(pawlStory, {
    workflowId: id,
    parentClosePolicy: ParentClosePolicy.ABANDON,
    args: [{ parent, id, start, view: viewFor(view, start.story), flags: state.flags, lease: timing.lease }],
  });
}

async function stopStory(state: FleetState, story: IssueKey): Promise<void> {
  const child = state.running[story];
  if (!child || child.isStopped) return;
  child.isStopped = true;
  await getExternalWorkflowHandle(child.id)
    .cancel()
    .catch(() => state.ended.some((each) => each.story === story) || state.ended.push({ story }));
}

/** An outage is waited out. Any other failure of an activity ends the epic, as it would on one machine. */
function recordFailure(state: FleetState, error: unknown): false {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  if (!(cause instanceof ApplicationFailure)) throw error;
  if (cause.type === FORGE_DOWN) addNote(state, cause.message);
  else state.error = { kind: cause.type as ErrorKind, message: cause.message, hints: cause.details as string[] };
  return false;
}
