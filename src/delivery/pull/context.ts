import type { Claim } from "../../forge/claims.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { withUserHooks } from "../../runner/start/open-sandbox.ts";
import type { PlanPaths } from "../../runner/start/plan-paths.ts";
import { withoutForgeToken } from "../../system/environment.ts";
import { type Mask, secretMask } from "../../system/secrets.ts";
import { sleepUntil } from "../../system/sleep.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import type { Git } from "../../workspace/git.ts";
import { gitOf } from "../../workspace/repository.ts";

/** All that the way to a pull request acts through. */
export interface DeliveryContext extends Pick<Connection, "forge" | "remote" | "timing"> {
  readonly claim: Pick<Claim, "signal" | "push" | "renew">;
  readonly planPaths: PlanPaths;
  /** For this working tree. */
  readonly git: Git;
  readonly env: Environment;
  readonly mask: Mask;
  /** What the flags say of the sandbox. */
  readonly sandbox?: boolean;
  /** Aborted by the caller. */
  readonly interrupt?: AbortSignal;
  /** Aborted by the caller, or by the loss of the claim. */
  readonly signal: AbortSignal;
  note(text: string): void;
}

interface Given extends Pick<DeliveryContext, "claim" | "sandbox"> {
  connection: Connection;
  env?: Environment;
  signal?: AbortSignal;
  onNote?(text: string): void;
}

export function contextOf(planPaths: PlanPaths, given: Given): DeliveryContext {
  const { connection, claim, sandbox, signal: interrupt, onNote } = given;
  const { forge, remote, timing } = connection;
  const env = { ...(given.env ?? connection.env), PAWL_FORGE_TOKEN: connection.env.PAWL_FORGE_TOKEN };
  const mask = secretMask(env);
  return {
    ...{ forge, remote, timing, claim, env, mask, planPaths, sandbox, interrupt },
    git: gitOf(planPaths.repository, withoutForgeToken(env)),
    signal: AbortSignal.any([claim.signal, ...(interrupt ? [interrupt] : [])]),
    note: (text) => onNote?.(mask(text)),
  };
}

/** `act` runs git, or one of its hooks, with no forge token and with the settings that confine the hooks. */
export function withHooks<Value>(
  context: DeliveryContext,
  act: (env: Environment, hooks: Record<string, string>) => Promise<Value>,
): Promise<Value> {
  const env = withoutForgeToken(context.env);
  return withUserHooks({ ...context, env }, (hooks) => act(env, hooks));
}

export async function pause({ signal }: DeliveryContext, ms: number, isOver = () => false): Promise<void> {
  await sleepUntil(Date.now() + ms, signal, isOver);
  signal.throwIfAborted();
}

/** Repeats a step that the forge is down for, for as long as a lease lasts. */
export async function retryWhileForgeDown<Value>(context: DeliveryContext, step: () => Promise<Value>): Promise<Value> {
  for (let until: number | undefined; ; await pause(context, context.timing.poll)) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof ForgeDown) || Date.now() > (until ?? Number.POSITIVE_INFINITY)) throw error;
      if (!until) context.note(`${error.message} Waiting for it.`);
      until ??= Date.now() + context.timing.lease;
    }
  }
}
