import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { PawlError } from "../../core/errors.ts";
import type { Brief } from "../../core/run/drafts.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { isPipeline } from "../../plan/document.ts";
import { slugOf } from "../../plan/slug.ts";
import { secretMask } from "../../system/secrets.ts";
import { findRepository } from "../../workspace/repository.ts";
import { digest } from "../files/pins.ts";
import type { Inputs } from "./inputs.ts";
import type { WorkOptions } from "./options.ts";
import { planPathsOf } from "./plan-paths.ts";
import { followPointer } from "./plan-worktree.ts";

const MAX_FEATURE = 100_000;
const SLUG_WIDTH = 48;
const LOOKS_LIKE_A_FILE = /^\S+\.(md|json|ya?ml)$/i;

/** Turns `feature` into the plan that it means. Where it names a plan's file, there is no feature to discover. */
export async function withPlanOfFeature(options: WorkOptions): Promise<WorkOptions> {
  const { cwd = process.cwd(), env = process.env, slug } = options;
  const feature = options.feature?.trim();
  if (feature === undefined || options.plan !== undefined) return options;
  if (feature === "")
    throw new PawlError("usage", "The feature is empty.", 'For example: pawl full "Add a login page"');
  if (feature.length > MAX_FEATURE) {
    throw new PawlError(
      "usage",
      `The feature is over ${MAX_FEATURE} characters.`,
      "Put the detail in a file, and name it.",
    );
  }
  if (slug === undefined && namesPlan(cwd, feature)) {
    if (isPipeline(feature))
      throw new PawlError("usage", `${feature} is a pipeline.`, `pawl team ${shellWord(feature)}`);
    return { ...options, plan: feature, feature: "" };
  }

  const repository = await findRepository(cwd, env);
  const placesFor = (name: string) => planPathsOf(repository, `.claude/plans/${name}/plan.md`);
  const words = secretMask(env)(feature);
  const plain = slugOf(words, SLUG_WIDTH);
  // Two features may begin with the same words.
  const holder = plain && fold(readHistory(followPointer(placesFor(plain))).entries).lifecycle?.feature;
  const isFree = plain !== "" && (!holder || gist(holder) === gist(words));
  const name = slug ?? (isFree ? plain : `${plain || "feature"}-${digest(gist(words)).slice(0, 6)}`);
  const resume = slug === undefined && /^.{1,200}$/.test(words) ? `pawl full ${shellWord(words)}` : undefined;
  return { resume, ...options, feature, plan: placesFor(name).plan };
}

export function briefOf(
  { planPaths, state, found, mask }: Inputs,
  { feature, branch }: WorkOptions,
): Brief | undefined {
  if (feature === undefined) return undefined;
  // A branch that a drafted plan names is an agent's word.
  const usual = state.lifecycle ? state.lifecycle.branch : (found.document.plan.branch ?? `feature/${planPaths.slug}`);
  return { feature: feature ? mask(feature) : undefined, branch: branch === false ? undefined : (branch ?? usual) };
}

function namesPlan(cwd: string, feature: string): boolean {
  if (LOOKS_LIKE_A_FILE.test(feature)) return true;
  const path = resolve(cwd, feature);
  return existsSync(path) && (statSync(path).isFile() || existsSync(resolve(path, "plan.md")));
}

/** The same words, however they were typed. */
const gist = (feature: string) =>
  feature
    .normalize()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/[.!]+$/, "");
