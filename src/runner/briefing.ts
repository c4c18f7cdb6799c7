import { join } from "node:path";
import type { Tree } from "../core/changes.ts";
import { historyOf } from "../core/critic.ts";
import { acceptedTasks } from "../core/decisions.ts";
import { toAudit } from "../core/rules/audit.ts";
import { batchMates } from "../core/rules/batch.ts";
import { doubtsAbout } from "../core/rules/opinion.ts";
import { hasPhases, taskOf } from "../core/schedule.ts";
import type { Task } from "../core/state.ts";
import { deadEndsIn } from "../knowledge/scratchpad.ts";
import { findSolutions } from "../knowledge/solutions.ts";
import { readIfPresent } from "../ledger/disk.ts";
import { companions } from "../plan/locate.ts";
import { phoenixAdvice, reviewLaws, staleFactories } from "../profiles/phoenix/advice.ts";
import { type Background, taskText } from "../prompts/plan.ts";
import {
  auditPrompt,
  type Diff,
  opinionPrompt,
  READ_ONLY_CONTINUE,
  readOnlyReminder,
  reviewPrompt,
  splitPrompt,
} from "../prompts/read-only.ts";
import { stepPrompt, stepReminder } from "../prompts/step.ts";
import { paragraphs } from "../prompts/text.ts";
import { continuePrompt, type WorkBrief, workPrompt, workReminder } from "../prompts/work.ts";
import { pathsBetween } from "./aftermath.ts";
import type { Call } from "./calling.ts";
import { describeRuleFinding } from "./inspections.ts";
import { judgesOf } from "./judges.ts";
import { draftPrompt, lessonPrompt } from "./lifecycle-briefing.ts";
import type { Session } from "./session.ts";

const NOTES_SHOWN = 10;

/** Gathers what an agent is told. A resumed session has the prompt already, and gets only what is new. */
export async function promptFor(session: Session, call: Call, resumed: boolean): Promise<string> {
  const { topic, task: id = "", reminder: missing } = call.talk;
  const task = topic === "work" ? taskOf(session.state, id) : undefined;
  const remind = task ? (task.artifacts ? stepReminder : workReminder) : readOnlyReminder;
  const reminder = missing !== undefined && remind(missing);
  if (resumed) return reminder || (task ? continuePrompt(task) : READ_ONLY_CONTINUE);
  return `${paragraphs(await wholePrompt(session, call), reminder)}\n`;
}

async function wholePrompt(session: Session, { talk: { topic, task: id = "" }, work }: Call): Promise<string> {
  const { state, own } = session;
  if (topic === "review") return gateReview(session);
  if (topic === "discover" || topic === "plan") return draftPrompt(session, topic);
  if (topic === "compound") return lessonPrompt(session, background(session));
  if (topic === "audit")
    return auditPrompt(
      background(session),
      toAudit(state).map((each) => textOf(session, each)),
    );
  const task = taskOf(state, id);
  if (topic === "split") return splitPrompt(background(session), textOf(session, task), task.hints);
  if (topic === "opinion") {
    const doubts = state.attempt ? doubtsAbout(state, state.attempt) : [];
    const tasks = [task, ...batchMates(state)].map((each) => textOf(session, each));
    return opinionPrompt(background(session), tasks, doubts, await diffSince(session, task.base));
  }
  const brief = await workBrief(session, task, work);
  if (!task.artifacts) return workPrompt(brief);
  return stepPrompt(
    brief,
    own.task(id)?.body ?? "",
    task.depends.map((needed) => taskOf(state, needed)),
  );
}

async function workBrief(session: Session, task: Task, { from: base, to: tree }: Call["work"]): Promise<WorkBrief> {
  const { state, own, places } = session;
  const written = own.task(task.id);
  const mates = batchMates(state);
  const whole = state.tasks.get(task.partOf ?? "");
  const errors = historyOf(task).map(({ diagnosis }) => diagnosis.error);
  const tier = task.repair?.tier ?? (hasPhases(state) ? "task" : "phase");
  const judged = [...state.held, ...mates, task].map(({ id }) => id);
  return {
    background: background(session),
    task,
    text: textOf(session, task),
    mates: mates.map((mate) => textOf(session, mate)),
    phase: own.document.plan.phases.find(({ id }) => id === task.phase),
    whole: whole && textOf(session, whole),
    route: written && session.routeOf(written),
    advice: [
      ...(written ? phoenixAdvice(written, places.root) : []),
      ...(base === tree ? [] : staleFactories(await session.workspace.changes(base, tree), places.root)),
    ],
    earlier: earlierTasks(session),
    missing: [...state.tasks.values()].filter(({ block }) => block).slice(-NOTES_SHOWN),
    deadEnds: deadEndsIn(own.scratchpad),
    solutions: errors.length > 1 ? findSolutions(places.root, errors.join("\n")) : [],
    checks: judgesOf(session, { purpose: "task", tier, tasks: judged, since: base }),
    hasPartialWork: base !== tree,
  };
}

/** A task that another tool ticked has its note in its title. */
function earlierTasks({ state }: Session): Task[] {
  const claimed = [...state.tasks.values()].filter(({ evidence }) => evidence === "claimed");
  return [...claimed, ...acceptedTasks(state)].slice(-NOTES_SHOWN);
}

async function gateReview(session: Session): Promise<string> {
  const { state, own, workspace, rules } = session;
  const { unreviewed, blockers } = state.gate;
  const { since, tree, reviewed } = state.files;
  // In the full lifecycle, a person's edits are reviewed too.
  const from = state.lifecycle && reviewed && (await workspace.has(reviewed)) ? reviewed : since.review;
  const diff = await diffSince(session, from);
  const findings = diff.paths.some(rules.applies) ? await rules.check(await workspace.changes(from, tree)) : [];
  const checklists = unreviewed.flatMap(({ id }) => {
    const written = own.task(id);
    return (written && session.routeOf(written)?.checklist) ?? [];
  });
  return reviewPrompt({
    background: background(session),
    tasks: unreviewed.map((task) => textOf(session, task)),
    diff,
    earlier: blockers,
    leads: [...new Set([...findings.map(describeRuleFinding), ...checklists, ...reviewLaws(diff.paths)])],
  });
}

function background({ places: { root, planPath }, own, state }: Session): Background {
  const paths = state.plan.isPipeline ? [] : companions(root, planPath);
  const beside = paths.map((path) => ({ path, text: readIfPresent(join(root, path)) ?? "" }));
  return { path: planPath, plan: own.document.plan, feature: state.lifecycle?.feature, companions: beside };
}

const textOf = ({ own }: Session, task: Task) => taskText(task, own.task(task.id));

async function diffSince(session: Session, from: Tree = session.state.files.tree): Promise<Diff> {
  const { tree } = session.state.files;
  return {
    paths: await pathsBetween(session, from, tree),
    patch: from === tree ? "" : await session.workspace.patch(from, tree),
  };
}
