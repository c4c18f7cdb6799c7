import { PawlError } from "../../core/errors.ts";
import { endingOf } from "../../core/issue/actions.ts";
import { type Delivery, withEnding } from "../../core/run/delivery.ts";
import { describe, resumeCommand, type Status } from "../../core/run/status.ts";
import { type Connection, connect } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { isPipeline } from "../../plan/document.ts";
import { dropStaleStops, placeToRun } from "../../runner/run-plan.ts";
import { amendDelivery, readDelivery } from "../../runner/start/delivery-file.ts";
import { withPlanOfFeature } from "../../runner/start/feature.ts";
import { locatePlan } from "../../runner/start/locate.ts";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { assertNotReserved, reservationOf, reservePlan } from "../../runner/start/reservation.ts";
import { assertLimits } from "../../runner/start/run-settings.ts";
import { headRef } from "../pull/branch.ts";
import { contextOf } from "../pull/context.ts";
import { deliver, type Outcome } from "../pull/deliver.ts";
import { chooseBranch } from "./choose-branch.ts";
import type { PlanDeliveryOptions } from "./options.ts";
import { planReader } from "./plan-subject.ts";

/** Runs a plan on a branch of its own, and takes that to a pull request that has passed. */
export async function deliverPlan(given: PlanDeliveryOptions): Promise<Status> {
  const { options, located, connection } = await prepare(given);
  try {
    // A wrong token or address is told at once, where a forge that fails later is waited for.
    await connection.forge.defaultBranch();
  } catch (error) {
    if (!(error instanceof ForgeDown)) throw error;
    return statusAfter(located, options, endingOf("INCOMPLETE", error.message, ...error.hints));
  }
  const planPaths = await placeToRun(options);
  return whileReserved(planPaths, async () => {
    const context = contextOf(planPaths, { ...options, connection, claim: unclaimed(connection) });
    const outcome = await deliver(context, planReader(context, connection, options)).catch((error) => {
      if (error instanceof PawlError && error.kind !== "locked") {
        amendDelivery(planPaths, { ending: endingOf("WAITING", context.mask(error.message), ...error.hints) });
      }
      throw error;
    });
    const { verdict, reason, hints, awaitsPull } = outcome;
    amendDelivery(planPaths, { ending: { verdict, reason, hints, awaitsPull } });
    return statusAfter(planPaths, options, outcome);
  });
}

/** The branch and the base that `deliverPlan` would use. It writes nothing, here or at the forge. */
export async function previewDelivery(given: PlanDeliveryOptions): Promise<NonNullable<Status["delivery"]>> {
  const { options, located, connection } = await prepare(given);
  const listed = await connection.remote.list(headRef("*"));
  const delivery = readDelivery(located) ?? (await chooseBranch(connection, located, options, listed));
  return shown({ ...delivery, base: options.base ?? delivery.base });
}

async function prepare(given: PlanDeliveryOptions) {
  assertLimits(given);
  const options: PlanDeliveryOptions = await withPlanOfFeature(given);
  const located = await locatePlan(options, "work");
  if (isPipeline(located.planPath)) {
    throw new PawlError("usage", "A pipeline makes no commits, so it has no pull request.", "Run it without --pr.");
  }
  return { options, located, connection: await connect(options) };
}

/** No other clone works on a plan's branch, so the working tree's lock is claim enough. */
const unclaimed = ({ remote }: Connection) => ({
  signal: new AbortController().signal,
  push: remote.push,
  renew: async () => {},
});

/** So that `pawl status` and `pawl stop` find the command between the plan's runs too. */
async function whileReserved(planPaths: PlanPaths, act: () => Promise<Status>): Promise<Status> {
  assertNotReserved(planPaths);
  if (reservationOf(planPaths)) return act();
  dropStaleStops(planPaths);
  const release = await reservePlan(planPaths, "delivery");
  return act().finally(() => {
    release();
    dropStaleStops(planPaths);
  });
}

function statusAfter(planPaths: PlanPaths, options: PlanDeliveryOptions, outcome: Outcome): Status {
  const delivery = readDelivery(planPaths);
  const status = outcome.status ?? lastStatus(planPaths, options);
  return withEnding({ ...status, delivery: delivery && shown(delivery) }, outcome);
}

/** From the ledger alone, because the plan's file may not be on this branch. */
function lastStatus(planPaths: PlanPaths, options: PlanDeliveryOptions): Status {
  const state = fold(readHistory(planPaths).entries);
  const resume = options.resume ?? resumeCommand(state, planPaths.address);
  return { ...describe(state, false), plan: planPaths.planPath, resume: `${resume.replace(/ --pr$/, "")} --pr` };
}

const shown = ({ branch, base, url }: Delivery) => ({ branch, base, url });
