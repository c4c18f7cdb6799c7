import { baseFor, branchNames, type Outset } from "../../core/issue/plan-branch.ts";
import type { Delivery } from "../../core/run/delivery.ts";
import type { Connection } from "../../forge/connect.ts";
import type { Refs } from "../../forge/remote.ts";
import { slugOf } from "../../plan/slug.ts";
import { readDelivery } from "../../runner/start/delivery-file.ts";
import { readInputs } from "../../runner/start/inputs.ts";
import { rememberedPlans } from "../../runner/start/locate.ts";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { worktreeOf } from "../../runner/start/plan-worktree.ts";
import { branchOf, gitOf } from "../../workspace/repository.ts";
import { contains } from "../pull/branch.ts";
import type { PlanDeliveryOptions } from "./options.ts";

const NAME_WIDTH = 40;

/** The branch and the base for a plan that has none yet. It refuses a bad plan, and changes nothing. */
export async function chooseBranch(
  connection: Connection,
  planPaths: PlanPaths,
  options: PlanDeliveryOptions,
  listed: Refs,
): Promise<Delivery> {
  const outset = await readOutset(connection, planPaths, options, listed);
  for (const branch of branchNames(outset)) {
    const { state = "open" } = (await connection.forge.pullFrom(branch)) ?? {};
    if (state === "open") return { branch, base: baseFor(branch, outset) };
  }
  throw new Error("The names for a branch have run out.");
}

async function readOutset(
  { forge, git, repository }: Connection,
  planPaths: PlanPaths,
  options: PlanDeliveryOptions,
  listed: Refs,
): Promise<Outset> {
  const { state, found, env, mask } = await readInputs(planPaths, options);
  const { slug, store } = planPaths;
  const { plan } = found.document;
  const startedOn = await branchOf(git);
  // A dry run has not made its worktree.
  const here = options.worktree && !worktreeOf(planPaths) ? null : await branchOf(gitOf(planPaths.repository, env));
  const isFeature = options.feature !== undefined || state.lifecycle !== undefined;
  const firstCommit = state.files.commits[0]?.commit;

  const others: Outset["others"] = [];
  for (const other of await rememberedPlans(repository)) {
    const delivery = other.store === store ? undefined : readDelivery(other);
    const pull = delivery && delivery.branch === startedOn ? await forge.pullFrom(startedOn) : undefined;
    if (delivery) others.push({ ...delivery, isMerged: pull?.state === "merged" });
  }
  return {
    ...{ here, startedOn, isFeature, others },
    trunk: await forge.defaultBranch(),
    wantedBase: options.base,
    // A branch that a drafted plan names is an agent's word.
    own: state.lifecycle ? state.lifecycle.branch : (plan.branch ?? (here === `pawl/${slug}` ? here : undefined)),
    usual: isFeature ? `feature/${slug}` : `pawl/${slugOf(mask(plan.title), NAME_WIDTH) || slug}`,
    local: (await git.text(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).split("\n"),
    pushed: Object.keys(listed).map((ref) => ref.replace("refs/heads/", "")),
    isPartlyPushed: !!firstCommit && (await contains(git, `refs/remotes/origin/${startedOn}`, firstCommit)),
  };
}
