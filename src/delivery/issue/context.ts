import type { IssueKey } from "../../core/issue-key.ts";
import type { Connection } from "../../forge/connect.ts";
import { ForgeDown } from "../../forge/forge.ts";
import { withUserHooks } from "../../runner/start/open-sandbox.ts";
import { type PlanPaths, planPathsOf } from "../../runner/start/plan-paths.ts";
import { followPointer } from "../../runner/start/plan-worktree.ts";
import { withoutForgeToken } from "../../system/environment.ts";
import { type Mask, secretMask } from "../../system/secrets.ts";
import { sleepUntil } from "../../system/sleep.ts";
import type { Environment } from "../../system/supervisor-types.ts";
import type { Git } from "../../workspace/git.ts";
import { findRepository, gitOf } from "../../workspace/repository.ts";
import { planPathFor } from "./issue-plan.ts";
import type { IssueOptions } from "./options.ts";

/** All that the work on one issue acts through. */
export interface IssueContext extends Pick<Connection, "forge" | "tracker" | "remote" | "timing"> {
  readonly key: IssueKey;
  readonly claim: IssueOptions["claim"];
  readonly planPaths: PlanPaths;
  /** For this working tree. */
  readonly git: Git;
  readonly env: Environment;
  readonly mask: Mask;
  /** What the flags say of the sandbox. */
  readonly sandbox?: boolean;
  /** Aborted by the caller, or by the loss of the claim. */
  readonly signal: AbortSignal;
  note(text: string): void;
}

export async function openContext(options: IssueOptions): Promise<IssueContext> {
  const { issue: key, connection, claim, cwd = connection.repository.root, signal, onNote } = options;
  const { PAWL_FORGE_TOKEN } = connection.env;
  const env = { ...(options.env ?? connection.env), PAWL_FORGE_TOKEN, PAWL_ISSUE: String(key) };
  // An epic may have begun it in a worktree.
  const planPaths = followPointer(planPathsOf(await findRepository(cwd, withoutForgeToken(env)), planPathFor(key)));
  const { forge, tracker, remote, timing } = connection;
  const mask = secretMask(env);
  return {
    ...{ key, forge, tracker, remote, timing, claim, env, mask, planPaths },
    sandbox: options.sandbox,
    git: gitOf(planPaths.repository, withoutForgeToken(env)),
    signal: AbortSignal.any([claim.signal, ...(signal ? [signal] : [])]),
    note: (text) => onNote?.(mask(text)),
  };
}

/** `act` runs git, or one of its hooks, with no forge token and with the settings that confine the hooks. */
export function withHooks<Value>(
  context: IssueContext,
  act: (env: Environment, hooks: Record<string, string>) => Promise<Value>,
): Promise<Value> {
  const env = withoutForgeToken(context.env);
  return withUserHooks({ ...context, env }, (hooks) => act(env, hooks));
}

export async function pause({ signal }: IssueContext, ms: number): Promise<void> {
  await sleepUntil(Date.now() + ms, signal, () => false);
  signal.throwIfAborted();
}

/** Repeats a step that the forge is down for, for as long as a lease lasts. */
export async function retryWhileForgeDown<Value>(context: IssueContext, step: () => Promise<Value>): Promise<Value> {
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
