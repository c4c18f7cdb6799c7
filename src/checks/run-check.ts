import { existsSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Check, ObservedRun } from "../core/checks.ts";
import { affectedTests } from "../profiles/affected-tests.ts";
import { PROFILES } from "../profiles/profiles.ts";
import { repositoryFiles } from "../profiles/repository-files.ts";
import type { Environment, ProcessResult, Refusal } from "../system/supervisor-types.ts";
import { errorLister } from "./all-errors.ts";
import type { CheckContext } from "./check-context.ts";
import { explain, MAX_LINE, plainLine } from "./diagnose.ts";
import { TIMEOUT, UNFINISHED, UNSAFE_NAME, UNSTARTABLE } from "./failure-kinds.ts";
import { errorFinder } from "./first-error.ts";
import { globMatcher } from "./globs.ts";
import { judgedScript } from "./judged-script.ts";
import { checkPage } from "./page/check-page.ts";
import { type Lists, parseCommand, shellCalls, type Template, unsafeName, uses } from "./placeholders.ts";
import { remedyFor } from "./remedy.ts";
import { type TestCollector, testCollector } from "./results/collect.ts";
import { withRefusal } from "./sandbox-refusal.ts";

export type CheckRun = (ObservedRun & { remedy?: string }) | "interrupted";

export async function runCheck(check: Check, context: CheckContext): Promise<CheckRun> {
  const { root, env, changed } = context;
  const { name } = check;
  if (check.page) {
    const result = await checkPage(name, check.page, { ...context, env: unattended(env) });
    return result ? { result } : "interrupted";
  }
  const matching = check.when ? changed.filter(globMatcher(check.when)) : changed;
  const isDue = !check.when || matching.length > 0 || (context.everything && !check.changesOnly);
  const template = parseCommand(check.run);
  const lists = isDue ? await listsFor(check, template, matching, context) : {};
  if (context.signal.aborted) return "interrupted";
  if (!isDue || Object.values(lists).some((list) => list.length === 0)) {
    return { result: { name, ms: 0, status: "skipped" } };
  }
  const unsafe = unsafeName(template, lists);
  if (unsafe !== undefined) {
    const diagnosis = explain({ rank: "shell", lines: [`Not passed to the check: ${unsafe}`] }, context, UNSAFE_NAME);
    return { result: { name, ms: 0, status: "failed", diagnosis } };
  }

  const collector = testCollector(judgedScript(check.run), {
    ...context,
    cwd: join(root, check.dir ?? "."),
    env: unattended(env),
  });
  const calls = shellCalls(parseCommand(collector.script), lists);
  const { ended, ms, log, lister, errors, refused } = await execute(check, calls, collector, context).finally(
    collector.close,
  );
  if (PROFILES.some(({ buildsBySecond }) => buildsBySecond?.test(check.run))) await nextSecond();
  if (ended.end === "aborted" || context.signal.aborted) return "interrupted";
  const { tests, isUnfinished } = collector.end(passes(check, ended));
  const picksTests = Object.keys(lists).length > 0 || context.only || / --stale\b/.test(check.run);
  const isPartial = ended.end !== "exited" || isUnfinished || picksTests;
  const listed = tests && { tests: { ...tests, ...(isPartial && { isPartial: true }) } };

  // A suite that ran no test says nothing about any file.
  const covers = tests?.count !== 0 && changed.some(globMatcher(check.covers ?? check.when ?? ["**"]));
  if (passes(check, ended) && !isUnfinished) {
    return { result: { name, ms, log, status: "passed", covers }, ...listed };
  }
  const diagnosis = passes(check, ended)
    ? explain({ rank: "shell", lines: [UNFINISHED.cause, ...errors.tail().lines.slice(-10)] }, context, UNFINISHED)
    : withRefusal(diagnoseEnd(ended, errors, context), refused);
  const remedy = remedyFor(check, diagnosis, root, env);
  const observed = { ...listed, errors: lister.list(), covers, ...(remedy && { remedy }) };
  return { result: { name, ms, log, status: "failed", diagnosis }, ...observed };
}

async function listsFor(check: Check, template: Template, matching: readonly string[], context: CheckContext) {
  const { root, env, changed } = context;
  const isFile = (path: string) => existsSync(join(root, path)) && statSync(join(root, path)).isFile();
  const asArgument = (path: string) => {
    const near = relative(join(root, check.dir ?? "."), join(root, path));
    // Without ./ these would read as an option, a file of arguments, or a package's import path.
    return /^[-+@]/.test(near) || path.endsWith("/") ? `./${near}` : near;
  };
  const read = (path: string) => (isFile(path) ? readFileSync(join(root, path), "utf8") : "");
  const lists: Lists = {};
  if (uses(template, "files")) lists.files = matching.filter(isFile).map(asArgument);
  if (uses(template, "tests"))
    lists.tests = affectedTests(check, changed, await repositoryFiles(root, env), read).map(asArgument);
  return lists;
}

/** Runs the batches until one fails. They share the time limit. */
async function execute(check: Check, calls: string[][], collector: TestCollector, context: CheckContext) {
  const { root, supervisor, signal, isSetup } = context;
  const lister = errorLister((text) => context.mask(text).replaceAll(`${root}/`, ""));
  let errors = errorFinder();
  let ended: ProcessResult = { end: "exited", code: 0, ms: 0 };
  let { log } = context;
  let ms = 0;
  let refused: Refusal | undefined;
  const onLine = (raw: string) => {
    const text = collector.read(raw);
    if (text === undefined) return;
    const line = plainLine(text);
    errors.read(line);
    lister.read(line);
    refused ??= supervisor.sandbox?.refusalIn(line, job);
    collector.readPlain(line);
  };
  const job = {
    command: "/bin/sh",
    cwd: join(root, check.dir ?? "."),
    env: collector.env,
    access: { write: collector.folder ? [collector.folder] : [], writesGit: isSetup },
    pieceIn: collector.logged,
    signal,
    linger: isSetup,
    onLine,
  };

  for (const [index, args] of calls.entries()) {
    errors = errorFinder();
    if (index > 0) log = `${context.log}.${index + 1}`;
    const timeoutMs = Math.max(1, context.timeoutMs - ms);
    ended = await supervisor.run({ ...job, args, log, timeoutMs, maxLineLength: MAX_LINE });
    ms += ended.ms;
    await collector.takeReports();
    if (!passes(check, ended)) break;
  }
  return { ended, ms, log, lister, errors, refused };
}

/** After this, any edit or restore is newer than the build. File times may lag the clock by a tick. */
const nextSecond = () => setTimeout(1020 - (Date.now() % 1000));

function unattended({ FORCE_COLOR, CLICOLOR_FORCE, NODE_TEST_CONTEXT, ...env }: Environment): Environment {
  // Under NODE_TEST_CONTEXT, `node --test` runs nothing and passes.
  return { ...env, CI: env.CI || "true", NO_COLOR: "1", GIT_TERMINAL_PROMPT: "0", PYTHONDONTWRITEBYTECODE: "1" };
}

function passes({ profile }: Check, ended: ProcessResult): boolean {
  if (ended.end !== "exited") return false;
  return ended.code === 0 || ended.code === PROFILES.find(({ name }) => name === profile)?.noTestsStatus;
}

function diagnoseEnd(ended: ProcessResult, errors: ReturnType<typeof errorFinder>, { root, mask }: CheckContext) {
  const how = { root, mask };
  switch (ended.end) {
    case "exited":
      return explain(errors.firstError(ended.code), { ...how, code: ended.code });
    case "unstartable":
      return explain({ rank: "shell", lines: [ended.error] }, how, UNSTARTABLE);
    case "signalled": {
      const { rank, lines } = errors.firstError();
      return explain({ rank, lines: [...lines, `It was ended by ${ended.signal}.`] }, how);
    }
    default:
      return explain(errors.tail(), how, TIMEOUT);
  }
}

export type CheckExecution = Exclude<CheckRun, "interrupted"> & { check: Check };
