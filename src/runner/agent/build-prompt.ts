import { join } from "node:path";
import { describeDenial } from "../../core/agent.ts";
import type { Tree } from "../../core/changes.ts";
import { batchMates } from "../../core/run/attempt.ts";
import { acceptedTasks } from "../../core/run/decisions.ts";
import { asksForProof, unprovenTasks } from "../../core/run/proof.ts";
import { historyOf } from "../../core/run/retry-strategy.ts";
import { toAudit } from "../../core/run/rules/audit.ts";
import { doubtsAbout } from "../../core/run/rules/opinion.ts";
import { taskOf, waitsFor } from "../../core/run/schedule.ts";
import { taskTier } from "../../core/run/select-checks.ts";
import type { Task } from "../../core/run/state.ts";
import { admissionsOf } from "../../core/run/task-history.ts";
import { deadEndsIn } from "../../knowledge/scratchpad.ts";
import { findSolutions } from "../../knowledge/solutions.ts";
import { companions } from "../../plan/locate.ts";
import { phoenixAdvice, reviewLaws, staleFactories } from "../../profiles/phoenix/advice.ts";
import { type Background, taskText } from "../../prompts/plan.ts";
import {
  auditPrompt,
  type Diff,
  opinionPrompt,
  READ_ONLY_CONTINUE,
  readOnlyReminder,
  reviewPrompt,
  splitPrompt,
} from "../../prompts/read-only.ts";
import { stepPrompt, stepReminder } from "../../prompts/step.ts";
import { paragraphs } from "../../prompts/text.ts";
import {
  continuePrompt,
  hintSection,
  personSections,
  SANDBOX_NOTE,
  triesNote,
  type WorkBrief,
  workPrompt,
  workReminder,
} from "../../prompts/work.ts";
import { readIfPresent } from "../../system/disk.ts";
import { describeRuleFinding } from "../checks/built-in-checks.ts";
import { checksFor } from "../checks/check-sources.ts";
import type { RunContext } from "../context.ts";
import { pathsBetween, workSince } from "../git/capture-changes.ts";
import { draftPrompt, lessonPrompt } from "./build-lifecycle-prompt.ts";
import type { Call } from "./call.ts";
import { unreadInstructions } from "./project-instructions.ts";
import { reviewBase } from "./review-edits.ts";

const NOTES_SHOWN = 10;

/** Gathers what an agent is told. A resumed session has the prompt already, and gets only what is new. */
export async function promptFor(context: RunContext, call: Call, resumed: boolean): Promise<string> {
  const { topic, task: id = "", reminder: missing } = call.conversation;
  const task = topic === "work" ? taskOf(context.state, id) : undefined;
  const remind = task ? (task.artifacts ? stepReminder : workReminder) : readOnlyReminder;
  const reminder = missing !== undefined && remind(missing);
  if (resumed) return reminder || (task ? continuePrompt(task) : READ_ONLY_CONTINUE);
  const hints = id === "" && hintSection(context.state.gate.hints);
  const sandbox = task && context.supervisor.sandbox && SANDBOX_NOTE;
  const tries = task?.tries?.map(({ number }) => number) ?? [];
  const rivals = call.job?.try !== undefined && triesNote(tries.indexOf(call.job.try), tries.length);
  return `${paragraphs(await wholePrompt(context, call), hints, rivals, sandbox, reminder)}\n`;
}

async function wholePrompt(
  context: RunContext,
  { conversation: { topic, agent, task: id = "" }, work }: Call,
): Promise<string> {
  const { state, managed } = context;
  if (topic === "review") return gateReview(context);
  if (topic === "discover" || topic === "plan") return draftPrompt(context, topic);
  if (topic === "compound") return lessonPrompt(context, background(context));
  if (topic === "audit")
    return auditPrompt(
      background(context),
      toAudit(state).map((each) => textOf(context, each)),
    );
  const task = taskOf(state, id);
  if (topic === "split") return splitPrompt(background(context), textOf(context, task), personsWords(context, task));
  if (topic === "opinion") {
    const doubts = task.attempt ? doubtsAbout(state, task.attempt) : [];
    const tasks = [task, ...batchMates(state)].map((each) => textOf(context, each));
    return opinionPrompt(
      background(context),
      tasks,
      personsWords(context, task),
      doubts,
      await diffSince(context, task.base),
      [...task.admissions.keys()],
    );
  }
  const brief = await workBrief(context, task, work, agent);
  if (!task.artifacts) return workPrompt(brief);
  return stepPrompt(
    brief,
    managed.task(id)?.body ?? "",
    task.depends.map((needed) => taskOf(state, needed)),
  );
}

async function workBrief(
  context: RunContext,
  task: Task,
  { from: base, to: tree }: Call["work"],
  agent: string,
): Promise<WorkBrief> {
  const { state, managed, repository } = context;
  const written = managed.task(task.id);
  const mates = batchMates(state);
  const whole = state.tasks.get(task.partOf ?? "");
  const errors = historyOf(task).map(({ diagnosis }) => diagnosis.error);
  const tier = task.repair?.tier ?? taskTier(state);
  const judged = [...state.held, ...mates, task].map(({ id }) => id);
  return {
    background: background(context),
    task,
    text: textOf(context, task),
    mates: mates.map((mate) => textOf(context, mate)),
    phase: managed.document.plan.phases.find(({ id }) => id === task.phase),
    whole: whole && textOf(context, whole),
    fromPerson: personsWords(context, task),
    route: written && context.routeOf(written),
    advice: [
      ...(written ? phoenixAdvice(written, repository.root) : []),
      ...(base === tree ? [] : staleFactories(await context.workspace.changes(base, tree), repository.root)),
    ],
    earlier: earlierTasks(context),
    missing: [...state.tasks.values()].filter(({ block }) => block).slice(-NOTES_SHOWN),
    deadEnds: deadEndsIn(managed.scratchpad),
    solutions: errors.length > 1 ? findSolutions(repository.root, errors.join("\n")) : [],
    checks: checksFor(context, { purpose: "task", tier, tasks: judged, since: base }),
    hasPartialWork: base !== tree,
    asksForProof: asksForProof(state, task),
    instructions: unreadInstructions(repository.root, agent),
    earlierFiles: errors.length > 0 ? await workSince(context, state.files.since.start, base) : [],
  };
}

/** A task that another tool ticked has its note in its title. */
function earlierTasks({ state }: RunContext): Task[] {
  const claimed = [...state.tasks.values()].filter(({ evidence }) => evidence === "claimed");
  return [...claimed, ...acceptedTasks(state)].slice(-NOTES_SHOWN);
}

async function gateReview(context: RunContext): Promise<string> {
  const { state, managed, workspace, rules } = context;
  const { unreviewed, blockers } = state.gate;
  const { tree } = state.files;
  const from = await reviewBase(context);
  const diff = await diffSince(context, from);
  const findings = diff.paths.some(rules.applies) ? await rules.check(await workspace.changes(from, tree)) : [];
  const checklists = unreviewed.flatMap(({ id }) => {
    const written = managed.task(id);
    return (written && context.routeOf(written)?.checklist) ?? [];
  });
  return reviewPrompt({
    background: background(context),
    tasks: unreviewed.map((task) => textOf(context, task)),
    diff,
    earlier: blockers,
    unproven: unprovenTasks(unreviewed),
    admissions: unreviewed.flatMap((task) => admissionsOf(task).map((words) => `${task.id}: ${words}`)),
    missing: [...state.tasks.values()]
      .filter((task) => task.block || (task.state === "pending" && waitsFor(state, task).some(({ block }) => block)))
      .map(({ id, title }) => `${id}: ${title}`),
    denials: unreviewed.flatMap(({ id, denials }) => denials.map((denial) => `${id}: ${describeDenial(denial)}`)),
    leads: [...new Set([...findings.map(describeRuleFinding), ...checklists, ...reviewLaws(diff.paths)])],
  });
}

function background({ planPaths: { root, planPath }, managed, state }: RunContext): Background {
  const paths = state.plan.isPipeline ? [] : companions(root, planPath);
  const beside = paths.map((path) => ({ path, text: readIfPresent(join(root, path)) ?? "" }));
  return { path: planPath, plan: managed.document.plan, feature: state.lifecycle?.feature, companions: beside };
}

/** What was said about a task holds for its parts too. */
const personsWords = ({ state }: RunContext, task: Task) =>
  personSections([state.tasks.get(task.partOf ?? "") ?? [], task].flat());

const textOf = ({ managed }: RunContext, task: Task) => taskText(task, managed.task(task.id));

async function diffSince(context: RunContext, from: Tree = context.state.files.tree): Promise<Diff> {
  const { tree } = context.state.files;
  return {
    paths: await pathsBetween(context, from, tree),
    patch: from === tree ? "" : await context.workspace.patch(from, tree),
  };
}
