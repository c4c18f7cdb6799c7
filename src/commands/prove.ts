import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { trialOf } from "../checks/proof/prove.ts";
import { type CheckExecution, runCheck } from "../checks/run-check.ts";
import type { Check } from "../core/checks.ts";
import { type ProveResult, resultOfFailure, resultOfProof } from "../core/proof/outcome.ts";
import { runsTests } from "../core/proof/questions.ts";
import { noteCrashTime } from "../runner/resume/crash-times.ts";
import { proveSafely, putBackSwapped } from "../runner/resume/swap-journal.ts";
import { sandboxIfWanted } from "../runner/start/open-sandbox.ts";
import { type PlanPaths, planPathsOf } from "../runner/start/plan-paths.ts";
import { settingsTextIn } from "../settings/file.ts";
import { readSettings } from "../settings/read.ts";
import { limitsOf } from "../settings/resolve.ts";
import type { Settings } from "../settings/schema.ts";
import { withoutForgeToken } from "../system/environment.ts";
import { acquireLock } from "../system/lock.ts";
import { type Mask, secretMask } from "../system/secrets.ts";
import { openSupervisor } from "../system/supervisor.ts";
import type { Environment, Supervisor } from "../system/supervisor-types.ts";
import { forkPoint } from "../workspace/fork-point.ts";
import { openWorkspace } from "../workspace/git-workspace.ts";
import { findRepository, gitOf } from "../workspace/repository.ts";
import { surveyChecks } from "./doctor-checks.ts";

export interface ProveOptions {
  /** A branch or a commit. Default: the default branch. */
  base?: string;
  cwd?: string;
  env?: Environment;
  signal?: AbortSignal;
  /** Files that the command's own output goes to, which are no part of the change. */
  outputFiles?: string[];
  /** Told what is being done, a sentence at a time. */
  onStep?(text: string): void;
}

interface Session extends ProveOptions {
  paths: PlanPaths;
  env: Environment;
  signal: AbortSignal;
  mask: Mask;
  settings: Settings;
  supervisor: Supervisor;
  afterCrash: boolean;
}

/** Asks the tests about the working tree's change since `base`, with no plan and no agent. Gives nothing if interrupted. */
export async function proveChange(options: ProveOptions = {}): Promise<ProveResult | undefined> {
  const { cwd = process.cwd(), env: given = process.env, signal = new AbortController().signal } = options;
  const [env, mask] = [withoutForgeToken(given), secretMask(given)];
  const repository = await findRepository(cwd, env);
  const planless = planPathsOf(repository, "plan.md");
  const paths = { ...planless, slug: "_prove", store: join(planless.lock, "prove") };
  const settings = readSettings(settingsTextIn(repository.root));
  const lock = await acquireLock(paths.lock, { plan: "pawl prove" });
  let supervisor: Supervisor | undefined;
  try {
    if (lock.previous) noteCrashTime(paths, lock.previous.endedAt);
    const recovered = await putBackSwapped(paths, env);
    if (recovered) options.onStep?.(recovered);
    const sandbox = await sandboxIfWanted({ settings, repository, env });
    supervisor = openSupervisor({ mask, token: lock.token, endedFile: lock.endedFile, sandbox });
    return await examine({ ...options, paths, env, signal, mask, settings, supervisor, afterCrash: !!lock.previous });
  } finally {
    await supervisor?.close();
    lock.release();
  }
}

async function examine(session: Session): Promise<ProveResult | undefined> {
  const { paths, env, settings, supervisor, mask, signal, afterCrash, outputFiles = [], onStep } = session;
  const { repository, root, slug, store } = paths;
  const fork = await forkPoint(gitOf(repository, env), session.base);
  const own = [
    ".claude/plans",
    ...outputFiles.map((file) => relative(root, file)).filter((path) => !path.startsWith("../")),
  ];
  const workspace = await openWorkspace({ repository, env, slug, dir: store, own, supervisor, afterCrash });
  const start = await workspace.snapshot();
  // A commit's files differ from the working ones wherever git converts line endings.
  const base = await workspace.graft(
    start,
    fork.commit,
    (await workspace.changedPaths(fork.tree, start)).map(({ path }) => path),
  );
  const changed = (await workspace.changedPaths(base, start)).map(({ path }) => path);
  onStep?.(`Files changed since ${fork.name} (${fork.commit.slice(0, 7)}): ${changed.length}`);

  rmSync(join(store, "logs"), { recursive: true, force: true });
  let runs = 0;
  const checkContext = ({ name }: Check) => ({
    ...{ env, supervisor, mask, signal, timeoutMs: limitsOf(settings).check },
    log: join(store, "logs", `${++runs}-${name.replace(/[^\w.]+/g, "-").slice(0, 60)}.log`),
  });
  const run = (check: Check) =>
    runCheck(check, {
      ...checkContext(check),
      root,
      changed,
      everything: false,
      isSetup: check.run === settings.setup,
    });
  try {
    const passed: CheckExecution[] = [];
    for (const check of changed.length > 0 ? await checksOf(session) : []) {
      const ran = await run(check);
      if (ran === "interrupted") return undefined;
      const { result } = ran;
      if (result.status === "failed") return resultOfFailure(fork.commit, result);
      if (result.status === "passed") passed.push({ ...ran, check });
      if (result.status === "passed") onStep?.(`The check "${check.name}" passes`);
    }

    const tree = await workspace.snapshot();
    const byproducts = (await workspace.changedPaths(start, tree))
      .map(({ path }) => path)
      .filter((path) => !changed.includes(path));
    const suites = passed
      .filter(({ check, tests }) => runsTests(check, tests !== undefined))
      .map((ran) => ({ name: ran.check.name, check: ran.check, ms: ran.result.ms, now: trialOf(ran) }));
    const overwritten: string[] = [];
    const report = await proveSafely(paths, own, {
      ...{ root, workspace, base, tree, suites, checkContext, ignored: byproducts, keepAs: "snapshots" },
      passed: passed.map(({ check }) => check),
      timeoutMs: limitsOf(settings).check,
      limitMs: limitsOf(settings).proof,
      onTrial: (_, text) => onStep?.(text),
      onOverwrite: (text) => overwritten.push(text),
    });
    if (report === "interrupted") {
      for (const text of overwritten) onStep?.(text);
      return undefined;
    }
    const result = resultOfProof(
      fork.commit,
      report,
      passed.some(({ result }) => result.status === "passed" && result.covers),
    );
    result.notes.push(...overwritten);
    const written = (await workspace.changedPaths(tree, await workspace.snapshot())).map(({ path }) => path);
    if (written.length > 0)
      result.notes.push(`Written while the tests ran, and left as they are: ${written.slice(0, 10).join(", ")}`);
    return result;
  } finally {
    const teardown = changed.length > 0 && settings.teardown && command("teardown", settings.teardown);
    if (teardown)
      await runCheck(teardown, {
        ...checkContext(teardown),
        root,
        changed,
        everything: true,
        signal: new AbortController().signal,
      });
  }
}

/** Each command once. None that has effects, and no part of a suite that runs whole. */
async function checksOf({ paths, env, settings }: Session): Promise<Check[]> {
  const { checks } = await surveyChecks(paths.root, env, settings);
  const wanted = checks.filter(({ changesOnly, partOfSuite }) => !changesOnly && !partOfSuite);
  const distinct = wanted.filter(
    (check) => check === wanted.find(({ run, dir }) => run === check.run && dir === check.dir),
  );
  return [...(settings.setup ? [command("setup", settings.setup)] : []), ...distinct];
}

const command = (name: string, run: string): Check => ({ name, run, tier: "task", covers: [], changesOnly: true });
