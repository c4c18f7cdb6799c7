import { ciOf } from "../core/issue/ci.ts";
import { type Connection, connect } from "../forge/connect.ts";
import { type Forge, ForgeDown } from "../forge/forge.ts";
import { readDelivery } from "../runner/start/delivery-file.ts";
import type { WorkOptions } from "../runner/start/options.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";
import { sleepUntil } from "../system/sleep.ts";
import type { Wait } from "./await-decision.ts";

export interface PullWatch {
  /** Notes how a plan's pull request stands after a run that stopped for it. */
  remember(planPaths: PlanPaths): Promise<void>;
  /** Asks the forge about those pull requests for as long as `act` waits. */
  during<Value>(wait: Wait, act: (wait: Wait) => Promise<Value>): Promise<Value>;
}

/** For `--pr --stay`: a push, another run of CI, a merge or a reopening lets a plan go on. */
export function watchPulls(options: WorkOptions): PullWatch {
  const watched = new Map<string, { pull: number; known?: string }>();
  let connection: Connection | undefined;
  return {
    async remember(planPaths) {
      const pull = readDelivery(planPaths)?.ending?.awaitsPull;
      if (pull === undefined) return void watched.delete(planPaths.store);
      connection ??= await connect(options);
      watched.set(planPaths.store, { pull, known: await look(connection.forge, pull) });
    },
    async during(wait, act) {
      const over = new AbortController();
      const changed = new Set<string>();
      const poll = async ({ forge, timing }: Connection) => {
        while (!over.signal.aborted) {
          for (const [store, { pull, known }] of watched) {
            if (((await look(forge, pull)) ?? known) !== known) changed.add(store);
          }
          await sleepUntil(Date.now() + timing.poll, over.signal, () => false);
        }
      };
      const polling = connection && poll(connection).finally(() => over.abort());
      const signal = AbortSignal.any([wait.signal, over.signal]);
      const waiting = act({ ...wait, signal, hasNews: ({ store }) => changed.has(store) }).finally(() => over.abort());
      return (await Promise.all([waiting, polling]))[0];
    },
  };
}

/** What a person can change of a pull request that pawl has stopped at. */
export async function pullFacts(forge: Forge, number: number): Promise<string[]> {
  const { state, head } = await forge.pull(number);
  return [state, head, ciOf(await forge.jobs(head)).state];
}

/** Nothing while the forge is down. */
const look = (forge: Forge, number: number): Promise<string | undefined> =>
  pullFacts(forge, number).then(String, (error) => (error instanceof ForgeDown ? undefined : Promise.reject(error)));
