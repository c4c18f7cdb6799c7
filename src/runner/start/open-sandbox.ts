import { join } from "node:path";
import type { State } from "../../core/run/state.ts";
import { fold, readHistory } from "../../ledger/read.ts";
import { settingsTextIn } from "../../settings/file.ts";
import { readSettings } from "../../settings/read.ts";
import { sandboxSettings } from "../../settings/sandbox.ts";
import type { Settings } from "../../settings/schema.ts";
import type { Environment, Sandbox } from "../../system/supervisor-types.ts";
import { confinedHooks } from "../../workspace/confined-hooks.ts";
import { copyFoldersIn } from "../../workspace/private-copies.ts";
import type { Repository } from "../../workspace/repository.ts";
import type { PlanPaths } from "./plan-paths.ts";

/** The sandbox, if the settings or the flag ask for it. The flag outranks the settings. */
export async function sandboxIfWanted(
  { settings, repository, env }: { settings: Settings; repository: Repository; env: Environment },
  flag?: boolean,
): Promise<Sandbox | undefined> {
  if (!(flag ?? settings.sandbox)) return undefined;
  const { openSandbox } = await import("../../system/sandbox/sandbox.ts");
  return openSandbox({ settings: sandboxSettings(settings.sandbox), repository, env, copiesIn: copyFoldersIn });
}

/** For a git command outside a run's own commits: `act` gets the git settings that confine its hooks, if any are to. */
export async function withUserHooks<Value>(
  { planPaths, env, sandbox: flag }: { planPaths: PlanPaths; env: Environment; sandbox?: boolean },
  act: (config: Record<string, string>) => Promise<Value>,
): Promise<Value> {
  const { repository } = planPaths;
  const settings = readSettings(settingsTextIn(repository.root));
  const wanted = sandboxFlag(fold(readHistory(planPaths).entries), flag);
  const sandbox = await sandboxIfWanted({ settings, repository, env }, wanted);
  if (!sandbox) return act({});
  try {
    return await act(await confinedHooks(sandbox, { repository, env, folder: join(sandbox.temp, "hooks") }));
  } finally {
    sandbox.close();
  }
}

/** Forgetting `--sandbox` at a restart must not let the run out of it. `--no-sandbox` lasts for one run. */
export const sandboxFlag = (before: State, flag: boolean | undefined): boolean | undefined =>
  flag ?? (before.run.settings.sandbox || undefined);
