import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { PawlError } from "../../core/errors.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { loadReadersFor, readPlan } from "../../plan/document.ts";
import { addressOfTag } from "../../plan/json/tags.ts";
import { loadPlanText } from "../../plan/load.ts";
import { findPlans } from "../../plan/locate.ts";
import { splitAddress } from "../../plan/source.ts";
import { readIfPresent, writeDurably } from "../../system/disk.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import { findRepository, type Repository } from "../../workspace/repository.ts";
import { statusAt } from "./current-state.ts";
import { type PlanPaths, planPathsOf, storesOf } from "./plan-paths.ts";
import { followPointer } from "./plan-worktree.ts";

export interface PlanAddress {
  /** The plan's file, its folder or its slug. Default: the most recent unfinished plan. */
  plan?: string;
  cwd?: string;
  env?: Environment;
}

/** More than one plan could be meant. */
export class AmbiguousPlan extends PawlError {
  readonly candidates: string[];

  constructor(candidates: string[]) {
    super(
      "waiting",
      "Several plans could be meant. Name one:",
      ...candidates.map((path) => `pawl work ${shellWord(path)}`),
    );
    this.candidates = candidates;
  }
}

/**
 * Finds the plan, and writes nothing. To `work`, a plan with work left comes before one that is finished.
 * To `look` or decide, the plan that ran last is the one meant.
 */
export async function locatePlan(address: PlanAddress, purpose: "work" | "look"): Promise<PlanPaths> {
  const { plan, cwd = process.cwd(), env = process.env } = address;
  const repository = await findRepository(cwd, env);
  if (plan !== undefined) {
    const { path: file, tag } = splitAddress(plan);
    const path = relative(repository.root, resolvePlan(repository, cwd, file));
    await loadReadersFor(path);
    const whole = followPointer(planPathsOf(repository, path));
    const address = addressOfTag(repository.root, tag ? `${path}#${tag}` : path);
    // The command that began a run goes on with it, whichever tag has become current since.
    const staysPut = address === path || (!tag && existsSync(whole.ledger) && isUnfinished(whole));
    return staysPut ? whole : followPointer(planPathsOf(repository, address));
  }

  const started = await startedPlans(repository);
  const current = started.find((planPaths) => purpose === "look" || isUnfinished(planPaths));
  if (current) return current;

  const found = findPlans(repository.root)
    .map((path) => addressOfTag(repository.root, path))
    .filter((path) => !started.some(({ address }) => address === path));
  const open = found.filter((path) => hasOpenTasks(repository, path));
  if (open.length > 1) throw new AmbiguousPlan(open.map((path) => relative(cwd, join(repository.root, path))));
  const path = open[0] ?? started[0]?.address ?? found[0];
  if (path !== undefined) return planPathsOf(repository, path);
  throw new PawlError(
    "usage",
    "No plan was found in this repository.",
    "Name one: pawl work PLAN.md",
    'A plan can be as little as a list of lines like "- [ ] Do this".',
  );
}

/** Remembers which plan a store belongs to, because a slug cannot be turned back into a path. */
export function rememberPlan({ store, address }: PlanPaths): void {
  if (readIfPresent(pathFileOf(store)) !== address) writeDurably(pathFileOf(store), address);
}

const pathFileOf = (store: string) => join(store, "path");

function resolvePlan(repository: Repository, cwd: string, plan: string): string {
  const { root } = repository;
  const hasBegun = (path: string) => existsSync(followPointer(planPathsOf(repository, relative(root, path))).progress);
  const given = resolve(cwd, plan);
  const meant = [given, join(given, "plan.md"), join(given, "tasks.md"), join(root, ".claude/plans", plan, "plan.md")];
  // A feature has its folder before it has its plan.
  const path =
    meant.find((each) => existsSync(each) && statSync(each).isFile()) ??
    meant.find((each) => each.endsWith("/plan.md") && hasBegun(each)) ??
    given;
  if (existsSync(path)) return realpathSync(path);
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}

/** Every plan that has a store in this working tree, also one that has no file yet. */
export async function rememberedPlans(repository: Repository): Promise<PlanPaths[]> {
  const stores = storesOf(repository);
  const slugs = existsSync(stores) ? readdirSync(stores) : [];
  const paths = slugs.flatMap((slug) => readIfPresent(pathFileOf(join(stores, slug))) ?? []);
  await loadReadersFor(...paths);
  return paths.map((path) => followPointer(planPathsOf(repository, path)));
}

/** The plans that have run in this working tree, the latest first. */
export async function startedPlans(repository: Repository): Promise<PlanPaths[]> {
  const ranAt = ({ ledger }: PlanPaths) => statSync(ledger, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (await rememberedPlans(repository))
    .filter((planPaths) => existsSync(planPaths.plan) || isKnownWithout(planPaths))
    .sort((one, other) => ranAt(other) - ranAt(one));
}

const isUnfinished = (planPaths: PlanPaths) => statusAt(planPaths).verdict !== "COMPLETED";

/** pawl's own copy stands in for a plan that is on a feature's branch, or that an agent removed just before a crash. */
function isKnownWithout(planPaths: PlanPaths): boolean {
  try {
    return Boolean(statusAt(planPaths));
  } catch {
    return false;
  }
}

function hasOpenTasks({ root }: Repository, path: string): boolean {
  try {
    return readPlan(loadPlanText(join(root, splitAddress(path).path)), { path }).plan.tasks.some(
      ({ mark, optional }) => mark === "open" && !optional,
    );
  } catch (error) {
    // A file that only looks like a plan must not hide the real one. If it is the only one, its error is shown later.
    if (error instanceof PawlError) return false;
    throw error;
  }
}
