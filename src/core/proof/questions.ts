import type { Check } from "../checks.ts";
import { emptyEach } from "./functions.ts";
import { askNewTests, type Question, touchedFiles } from "./new-tests.ts";
import { askOldTests } from "./old-tests.ts";
import { type ProofReport, type Unproven, unmeasured } from "./proof.ts";
import { byId, failedIn, testId } from "./results.ts";
import { type Change, isNamed, resultsOf, type Suite, type Trial } from "./trials.ts";

const BROKEN_KEPT = 10;
/** When suites differ on why a change is not proven, the first of these is told. */
const MOST_TELLING: Unproven[] = ["flaky", "name-only", "timeout", "unnoticed", "no-new-test", "red"];

const EFFECT = /migrat(?!\w*[_.]?test)|deploy|\bpublish\b|\bpush\b|\bseed\b/i;
const HARMLESS_OPTION = /--?seed\b|--no-?migrations\b/g;
const TEST_WORD =
  /(?:^|[^a-z])(?:(?:run|py|unit|c)?tests?|r?specs?|jest|vitest|mocha|unit|tox|nox|make check)(?![a-z])/i;

/** A detected check says so itself. Its name holds only its folder, which may well be `deploy`. */
const hasEffects = ({ name, run, changesOnly, profile }: Check): boolean =>
  changesOnly || (!profile && EFFECT.test(`${name} ${run}`.replace(HARMLESS_OPTION, "")));

/** Whether a check is run on a change that has been taken out. One with effects, such as a migration, never is. */
export function runsTests(check: Check, hasResults: boolean): boolean {
  const { name, run, suite, partOfSuite, profile } = check;
  if (hasEffects(check)) return false;
  const isCalledTest = TEST_WORD.test(`${name} ${run}`.replace(/\btest -\w/g, ""));
  return Boolean(
    suite ||
      partOfSuite ||
      hasResults ||
      (!profile && isCalledTest && !/lint|format|fmt|prettier|type|tsc|ruff/i.test(name)),
  );
}

/** A check of the user's that builds what the tests then run. A detected suite builds for itself. */
export const buildsForTests = (check: Check): boolean =>
  !check.profile &&
  !hasEffects(check) &&
  !runsTests(check, false) &&
  /\b(?:build|compile)\b/.test(`${check.name} ${check.run}`);

export interface Asking {
  /** Only the first question is asked. */
  oldTestsOnly?: boolean;
  /** Each source file is also taken out by itself, as several tasks share the change. */
  separately?: boolean;
  /** The last task's own change, where earlier ones were red on purpose: their tests are old by now. */
  own?: Change;
  /** Whether `limits.proof` leaves time to empty another function. */
  hasTime(): boolean;
}

/** Asks the tests both questions about a change whose checks have passed. */
export async function askTests(change: Change, suites: Suite[], asking: Asking): Promise<ProofReport> {
  if (suites.length === 0) return unmeasured(change.sources.length === 0 ? "no-source" : "no-test-check");
  const questions: Question[] = [];
  for (const suite of suites) questions.push(...(await questionFor(change, suite, asking)));
  if (questions.length === 0)
    return unmeasured(change.sources.length === 0 ? "no-source" : change.tests.length === 0 ? "no-new-test" : "red");

  const broken = questions.flatMap(({ old }) => old.broken);
  const lost = questions.flatMap(({ old }) => old.lost ?? []).join(" ");
  const holding = questions.flatMap(({ old }) => old.holding);
  const oldTests = {
    ...(holding.length > 0 && { holding }),
    ...(broken.length > 0 && { broken: broken.slice(0, BROKEN_KEPT), brokenCount: broken.length }),
    ...(lost && { lost }),
    ...((broken.length > 0 || lost) && {
      testFiles: (asking.own ?? change).tests.map(({ path }) => path).filter((path) => !change.sources.includes(path)),
    }),
  };
  if (change.sources.length === 0 || asking.oldTestsOnly) return { ...unmeasured("no-source"), ...oldTests };
  const green = questions.filter(({ isRed }) => !isRed);
  return { ...(green.length > 0 ? await askAboutSource(change, green, asking) : unmeasured("red")), ...oldTests };
}

/** A suite that waits for a later gate is run now, as far as the change touches it. */
async function questionFor(change: Change, given: Suite, { own = change }: Asking): Promise<Question[]> {
  const isUnchanged = change.tests.length === 0;
  if (!given.now && isUnchanged && (change.functions.length === 0 || !given.before?.isGreen)) return [];
  const known = given.before?.tests?.results ?? [];
  const files = [
    ...new Set([...touchedFiles(change, known), ...change.tests.filter(({ isNew }) => isNew).map(({ path }) => path)]),
  ];
  const only = files.length === change.tests.length ? { files } : undefined;
  const now: Trial =
    given.now ?? (isUnchanged ? { status: "passed", tests: given.before?.tests } : await given.run({}, only));
  // Its results cover too little to say that any test is gone.
  const before = given.now ? given.before : given.before && { isGreen: given.before.isGreen };
  const suite = { ...given, now, before };
  const passing = resultsOf(now, suite).filter(({ status }) => status === "passed");
  const isRed = !given.now && hasNewFailure(now, given);
  if (isRed && !isNamed(now)) return [];
  // Red tests prove nothing. But by the time a gate has them repaired, a weakened test would count as an old one.
  const old = await askOldTests(own, suite, now);
  return [{ change, suite, passing, isRed, old: isRed ? { ...old, lost: undefined } : old }];
}

function hasNewFailure({ status, tests }: Trial, { before, flaky }: Suite): boolean {
  const old = byId(failedIn(before?.tests));
  const failed = failedIn(tests).map(testId);
  if (status !== "failed" || failed.length === 0) return status !== "passed";
  return failed.some((id) => !old.has(id) && !flaky?.has(id));
}

async function askAboutSource(change: Change, questions: Question[], asking: Asking): Promise<ProofReport> {
  const tests: string[] = [];
  const reasons: (Unproven | undefined)[] = [];
  const untried = new Set<string>();
  const noticed = new Map(change.sources.map((path) => [path, [] as string[]]));
  let unnoticed = change.functions;

  for (const question of questions) {
    const found = await askNewTests(question);
    for (const [path, its] of asking.separately && found.tests.length > 0 ? noticed : []) {
      its.push(...(noticed.size > 1 ? await askNewTests(question, [path]) : found).tests.map(testId));
    }
    const emptied = await emptyEach(question, unnoticed, found, asking.hasTime);
    tests.push(...emptied.tests.map(testId));
    reasons.push(found.unproven);
    for (const each of emptied.untried) untried.add(each);
    ({ unnoticed } = emptied);
  }
  return {
    tests: [...new Set(tests)],
    unnoticed,
    ...(tests.length === 0 && { unproven: MOST_TELLING.find((reason) => reasons.includes(reason)) ?? "unnoticed" }),
    ...(untried.size > 0 && { untried: untried.size }),
    ...(asking.separately && { noticed: Object.fromEntries(noticed), parts: countParts(change) }),
  };
}

const countParts = ({ sources, functions }: Change): number =>
  functions.length + sources.filter((path) => !functions.some((label) => label.startsWith(`${path}:`))).length;
