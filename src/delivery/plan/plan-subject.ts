import { PawlError } from "../../core/errors.ts";
import type { Round } from "../../core/issue/view.ts";
import { AFTER_A_WAIT } from "../../core/queue.ts";
import type { Delivery } from "../../core/run/delivery.ts";
import { isSettled } from "../../core/run/schedule.ts";
import type { Connection } from "../../forge/connect.ts";
import { pendingDecisions } from "../../runner/decisions/inbox.ts";
import { runPlan } from "../../runner/run-plan.ts";
import { currentState } from "../../runner/start/current-state.ts";
import { amendDelivery, forgetDelivery, readDelivery, writeDelivery } from "../../runner/start/delivery-file.ts";
import { addressOf } from "../../runner/start/plan-paths.ts";
import { assertBase, contains, headRef } from "../pull/branch.ts";
import type { DeliveryContext } from "../pull/context.ts";
import { checkAccess, openPull, reportOf } from "../pull/pull-request.ts";
import { headToPush, pushBranch } from "../pull/push.ts";
import { readOrigin } from "../pull/read-origin.ts";
import type { Subject } from "../pull/subject.ts";
import { chooseBranch } from "./choose-branch.ts";
import { titleOf, withReport } from "./description.ts";
import { enterPlanBranch } from "./enter-plan-branch.ts";
import type { PlanDeliveryOptions } from "./options.ts";

/** A plan is its user's own: its ledger stays in this clone, and origin gets only the branch. */
export function planReader(
  context: DeliveryContext,
  connection: Connection,
  options: PlanDeliveryOptions,
): () => Promise<Subject> {
  const { forge, git, planPaths, env, signal } = context;
  let wantedBase = options.base;
  return async () => {
    const { delivery, round } = await readPlan(context, connection, { ...options, base: wantedBase });
    const { origin } = round;
    return {
      round,
      async reconcile(isFirst) {
        if (isFirst) await assertMayDeliver(context, round);
        const url = round.pull?.state === "open" ? round.pull.url : undefined;
        writeDelivery(planPaths, { ...delivery, base: origin.base, url, ending: undefined });
        return enterPlanBranch(context, origin);
      },
      runPlan: ({ isFirst }) =>
        runPlan({
          ...options,
          ...(isFirst ? {} : AFTER_A_WAIT),
          ...addressOf(planPaths),
          ...{ env, signal, branch: origin.branch, forPull: true },
        }),
      async publish({ verdict, commits }) {
        signal.throwIfAborted();
        // The user's own commits are not pushed for a plan that has come to nothing.
        if (verdict !== "COMPLETED" && commits.length === 0) return;
        const head = await headToPush(context, origin);
        await pushBranch(context, origin, head);
        if (!head) return;
        if (!delivery.pushed) await git.attempt(["branch", `--set-upstream-to=origin/${origin.branch}`, origin.branch]);
        amendDelivery(planPaths, { pushed: { head, commits: commits.length } });
      },
      async openPull(status) {
        const body = withReport("", await reportOf(context, origin, status));
        const pull = await openPull(context, origin, { title: titleOf(status), body });
        amendDelivery(planPaths, { url: pull.url });
        return pull;
      },
      recordVerified: async (verified) => amendDelivery(planPaths, { verified }),
      async summarize(status, ending) {
        if (round.pull?.state !== "open") return;
        const report = await reportOf(
          context,
          origin,
          ending.verdict === "COMPLETED" ? status : { ...status, ...ending },
        );
        // A person may have edited it during the wait for CI.
        const body = await forge.description(round.pull.number);
        const next = withReport(body, report);
        if (next !== body) await forge.describePull(round.pull.number, next);
      },
      isStopAsked: () => pendingDecisions(planPaths).some(({ decision }) => decision.kind === "stop"),
      forgetBranch() {
        wantedBase ??= origin.base;
        forgetDelivery(planPaths);
      },
    };
  };
}

async function readPlan(context: DeliveryContext, connection: Connection, options: PlanDeliveryOptions) {
  const { remote, planPaths } = context;
  const listed = await remote.list(headRef("*"));
  const delivery = readDelivery(planPaths) ?? (await chooseBranch(connection, planPaths, options, listed));
  const { branch, base, pushed, verified } = delivery;
  // The branch of an earlier plan is often deleted when that is merged.
  const found = await readOrigin(context, listed, branch, options.base ?? (listed[headRef(base)] && base));
  const origin = { ...found.origin, record: { facts: { branch, head: pushed?.head, verified } } };
  const round: Round = { ...found, origin, laterWork: await readLaterWork(context, delivery, found) };
  return { delivery, round };
}

async function readLaterWork(
  { git, planPaths }: DeliveryContext,
  { pushed }: Delivery,
  { pull, origin }: Pick<Round, "pull" | "origin">,
): Promise<Round["laterWork"]> {
  if (pull?.state !== "merged") return undefined;
  const { tasks, files } = currentState(planPaths).state;
  const wasPushedLate = pushed && pushed.head !== pull.head && (await contains(git, pushed.head, pull.head));
  const isAllPushed = !pushed || files.commits.length <= pushed.commits;
  if ([...tasks.values()].every(isSettled) && isAllPushed && !wasPushedLate) return undefined;
  return { hasMerge: await contains(git, "HEAD", pull.mergeCommit ?? origin.baseTip ?? pull.head) };
}

/** Whatever would stop the push or the pull request is found before anything is paid for. */
async function assertMayDeliver(context: DeliveryContext, { origin }: Round): Promise<void> {
  const baseTip = assertBase(origin);
  if (origin.branch === origin.base) {
    throw new PawlError(
      "usage",
      `${origin.base} is the plan's own branch.`,
      "Give --base the branch to merge it into.",
    );
  }
  await checkAccess(context, origin);
  await context.remote.push([{ ref: headRef(origin.branch), to: origin.pushed ?? baseTip }], { isDryRun: true });
}
