import { join } from "node:path";
import { onTestFinished } from "vitest";
import { runCheck } from "../../src/checks/run-check.ts";
import { detectChecks } from "../../src/profiles/detect.ts";
import { openSupervisor } from "../../src/system/supervisor.ts";
import { TOOLCHAINS } from "../profiles/projects.ts";
import { cleanEnv, gitRepo, scratch } from "../support/scratch.ts";

/** A repository in which checks really run. */
export function checked(files, extraEnv = {}) {
  const repo = gitRepo(files, cleanEnv({ ...TOOLCHAINS, ...extraEnv }));
  const { root, env } = repo;
  const mask = (text) => text.replaceAll("hunter2", "***");
  const supervisor = openSupervisor({ mask });
  onTestFinished(() => supervisor.close());
  const logs = scratch();
  let runs = 0;

  const run = (check, changed = [], more = {}) =>
    runCheck(
      { name: "check", tier: "task", ...(typeof check === "string" ? { run: check } : check) },
      {
        ...{ root, env, supervisor, mask, changed, everything: false, timeoutMs: 150_000 },
        ...{ log: join(logs, `${++runs}.log`), signal: new AbortController().signal, ...more },
      },
    );
  const detect = () => detectChecks(root, env);

  /** Writes a change, and runs the detected checks until one fails. Gives that run, or else the last. */
  async function judge(change, only = (_check) => true) {
    repo.write(change);
    let last;
    for (const check of (await detect()).filter(only)) {
      const outcome = await run(check, Object.keys(change));
      if (outcome.result.status !== "skipped") last = { check, ...outcome, ...outcome.result };
      if (last?.status === "failed") break;
    }
    return last;
  }
  return { ...repo, run, detect, judge };
}
