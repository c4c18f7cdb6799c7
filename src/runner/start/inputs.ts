import { isAbsolute, join, relative } from "node:path";
import { type CodeRules, loadRules } from "../../checks/rules/apply-rules.ts";
import type { Check } from "../../core/checks.ts";
import { PawlError } from "../../core/errors.ts";
import type { Ending } from "../../core/run/events.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { newChecks } from "../../core/run/select-checks.ts";
import type { State } from "../../core/run/state.ts";
import { resumeCommand } from "../../core/run/status.ts";
import { fold, type History, readHistory } from "../../ledger/read.ts";
import { isPipeline } from "../../plan/document.ts";
import { detectChecks } from "../../profiles/detect.ts";
import { settingsTextIn } from "../../settings/file.ts";
import { readSettings } from "../../settings/read.ts";
import { configuredChecks, detectsChecks } from "../../settings/resolve.ts";
import type { Settings } from "../../settings/schema.ts";
import { draftOf, writeDurably } from "../../system/disk.ts";
import { withoutForgeToken } from "../../system/environment.ts";
import { type Mask, secretMask } from "../../system/secrets.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { assertArtifacts } from "../files/artifacts.ts";
import { ignoreFileOf } from "../files/hide-notes.ts";
import { digest, pinnedPlan, readPin } from "../files/pins.ts";
import type { WorkOptions } from "./options.ts";
import { type FoundPlan, findPlanChanges, wasExposed } from "./plan-changes.ts";
import { type PlanPaths, planPathsOf } from "./plan-paths.ts";

/** All that a run starts from. */
export interface Inputs {
  planPaths: PlanPaths;
  env: Environment;
  mask: Mask;
  history: History;
  /** The fold of `history`. The run goes on with it, so what the last run left is noted beside it. */
  state: State;
  lastRun?: { ending?: Ending; branch?: string | null; pin: string };
  found: FoundPlan;
  settingsText?: string;
  settings: Settings;
  checks: Check[];
  rules: CodeRules;
  /** The paths that count as no task's change. */
  own: string[];
  otherPlans: PlanPaths[];
}

/** Reads and validates, so that bad input is refused while nothing has changed. */
export async function readInputs(planPaths: PlanPaths, options: WorkOptions): Promise<Inputs> {
  const given = options.env ?? process.env;
  const env = withoutForgeToken(given);
  const history = readHistory(planPaths);
  const state = fold(history.entries);
  const found = findPlanChanges(planPaths, state, !!(options.feature || state.lifecycle?.feature));
  assertArtifacts(planPaths, found.document.plan);
  const settingsText = settingsTextIn(planPaths.root);
  if (wasExposed(state) && !options.acceptChanges) refuseEdits(planPaths, state, found, settingsText);
  const settings = settingsFor(readSettings(settingsText), planPaths, state, options);
  if (options.from !== undefined) assertTask(found, options.from);

  const rules = await loadRules({ root: planPaths.root, paths: settings.rules ?? [] });
  const checks = await checksOf(planPaths, env, settings, state);
  const otherPlans = (options.otherPlans ?? []).map((address) => planPathsOf(planPaths.repository, address));
  const own = ownPaths(planPaths, state, [...otherPlans.flatMap(notesOf), ...(options.outputFiles ?? [])]);
  const [mask, lastRun] = [secretMask(given), lastRunIn(state)];
  return {
    planPaths,
    env,
    mask,
    history,
    state,
    lastRun,
    found,
    settingsText,
    settings,
    checks,
    rules,
    own,
    otherPlans,
  };
}

function lastRunIn({ plan, run, files }: State): Inputs["lastRun"] {
  const ending = run.ended ? run.conclusion?.verdict : undefined;
  return plan.path ? { ending, branch: files.position?.branch, pin: plan.pin } : undefined;
}

function settingsFor(settings: Settings, { planPath }: PlanPaths, state: State, options: WorkOptions): Settings {
  // A pipeline's steps are judged by their files and their own checks.
  if (isPipeline(planPath)) return { ...settings, checks: null, review: "never", commit: "never" };
  const mustReview = settings.review === "never" && (state.lifecycle || options.feature !== undefined);
  const mustCommit = settings.commit === "never" && options.forPull;
  const commit = options.commit ?? (mustCommit ? "phase" : settings.commit);
  return { ...settings, review: mustReview ? "final" : settings.review, commit };
}

async function checksOf({ root }: PlanPaths, env: Environment, settings: Settings, state: State): Promise<Check[]> {
  const configured = newChecks([], configuredChecks(settings) ?? []);
  if (!detectsChecks(settings)) return configured;
  // Unaccepted work in the tree must not get rid of a check by making it undetectable.
  const kept = state.active || state.held.length > 0 ? state.checks.list.filter(({ profile }) => profile) : [];
  const detected = [...kept, ...newChecks(kept, await detectChecks(root, env))];
  return [...detected, ...newChecks(detected, configured)];
}

function ownPaths({ root, planPath, settings, folderPath }: PlanPaths, state: State, more: string[]) {
  const plan = join(root, planPath);
  const files = [plan, draftOf(plan), settings, draftOf(settings), ...more].map((file) => relative(root, file));
  const inside = files.filter((path) => !path.startsWith("../") && !isAbsolute(path));
  return [...new Set([...state.files.own, folderPath, ...inside])];
}

const notesOf = (plan: PlanPaths) => [plan.progress, plan.scratchpad, ignoreFileOf(plan), draftOf(plan.plan)];

function assertTask({ document: { plan } }: FoundPlan, id: string): void {
  if (plan.tasks.some((task) => task.id === id)) return;
  throw new PawlError("usage", `--from: the plan has no task ${id}.`, "`pawl status` lists the ids.");
}

/** pawl cannot tell who made an edit while it was dead, and an agent must not get to rewrite its own terms. */
function refuseEdits(planPaths: PlanPaths, state: State, found: FoundPlan, settingsText: string | undefined): void {
  const areSettingsEdited = (settingsText === undefined ? null : digest(settingsText)) !== state.plan.settings;
  const known = (found.isEdited || areSettingsEdited) && pinnedPlan(planPaths, state);
  if (!known) return;
  const edited: [name: string, before: string][] = [];
  if (found.isEdited) edited.push([planPaths.planPath, known.text()]);
  if (areSettingsEdited) edited.push(["pawl.yaml", readPin(planPaths, state.plan.settings) ?? ""]);
  const ways = edited.map(([name, before], index) => {
    const copy = planPaths.log(state.seq, `before-crash-${index + 1}`);
    writeDurably(copy, before);
    const file = shellWord(`${planPaths.root}/${name}`);
    return `To undo it: ${before ? `cp ${shellWord(copy)}` : "rm"} ${file}`;
  });
  throw new PawlError(
    "waiting",
    `The last run died while an agent was at work, and ${edited.map(([name]) => name).join(" and ")} changed since that work began.`,
    `If the edit is yours: ${resumeCommand(state)} --accept-changes`,
    ...ways,
  );
}
