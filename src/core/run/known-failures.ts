import type { CheckResult, Failures, ObservedRun } from "../checks.ts";
import { failedIn, type TestResult, testId } from "../proof/results.ts";
import type { CheckRequest } from "./events.ts";
import type { State } from "./state.ts";

/** The final gate excuses nothing, and neither does a repair that it asked for, unless the user has said so. */
export const excusesKnown = ({ run }: State, { tier, purpose }: CheckRequest): boolean =>
  tier !== "final" || purpose === "baseline" || run.settings.knownRed === true;

/** A check that was red before any work and named no test and no error can only be excused whole. */
export function isExcused(
  state: State,
  request: CheckRequest,
  { name, failures }: { name: string; failures?: Failures },
): boolean {
  const known = state.checks.known.get(name);
  return known !== undefined && !known.tests && !known.errors && !failures?.tests && excusesKnown(state, request);
}

/** The failed tests of a run that are not old failures. `own` are those that the task added or changed. */
export function newlyFailed(state: State, { result, tests }: ObservedRun, own: ReadonlySet<string>): TestResult[] {
  const { known, list } = state.checks;
  // A task's own Verify may be there to see an old failure fixed.
  if (!known.has(result.name) && !list.some(({ name }) => name === result.name)) return failedIn(tests);
  // The affected tests and the whole suite are two checks of the same tests.
  const old = new Set([...known.values()].flatMap(({ tests }) => tests ?? []));
  const didNotStart = known.has(result.name) && !known.get(result.name)?.tests;
  // A test that could not run before has never been seen to pass.
  const wasHidden = (test: TestResult) => test.name !== "" && (didNotStart || old.has(test.file));
  return failedIn(tests).filter((test) => !old.has(testId(test)) && (own.has(testId(test)) || !wasHidden(test)));
}

/** The errors of a linter or a type checker that it did not have before any work. The same one twice counts twice. */
export function newErrors(state: State, { result, errors = [] }: ObservedRun): NonNullable<ObservedRun["errors"]> {
  const isOld = crossOff(state.checks.known.get(result.name)?.errors ?? []);
  return errors.filter(({ id }) => !isOld(id));
}

/** How a run that passes, or has only old failures, changes what is known. */
export function changesToKnown(
  state: State,
  { result, tests, errors = [] }: ObservedRun,
): { fixed: string[]; revealed: string[] } {
  const { known } = state.checks;
  const old = new Set([...known.values()].flatMap((each) => each.tests ?? []));
  const ran = tests?.results.filter(({ status }) => status !== "skipped") ?? [];
  const passed = ran.filter(({ status }) => status === "passed").map(testId);
  const failed = new Set(failedIn(tests).map(testId));
  // A file that did not load is known by its path, and a build that failed by no name at all.
  const loaded = ran.flatMap(({ file, name }) => (name === "" ? [] : [file, ""])).filter((id) => !failed.has(id));
  const remains = crossOff(errors.map(({ id }) => id));
  return {
    fixed: [...new Set([...passed, ...loaded].filter((id) => old.has(id)))].concat(
      known.get(result.name)?.errors?.filter((id) => !remains(id)) ?? [],
    ),
    revealed: [...failed].filter((id) => !old.has(id)),
  };
}

export function excuse({ checks }: State, names: Iterable<string>): void {
  for (const name of names) checks.known.set(name, checks.redWithoutWork.get(name) ?? {});
}

/** An old failure that accepted work has fixed must keep passing. */
export function updateKnown({ checks: { known } }: State, results: readonly CheckResult[]): void {
  for (const result of results) {
    if (result.status !== "passed") continue;
    const { name, excused, fixed = [], revealed = [] } = result;
    if (!excused) known.delete(name);
    if (revealed.length > 0) known.set(name, { tests: [...(known.get(name)?.tests ?? []), ...revealed] });
    for (const [check, { tests, errors }] of fixed.length > 0 ? known : []) {
      const isFixed = crossOff(fixed);
      const left = (tests ?? (check === name ? errors : undefined))?.filter((id) => !isFixed(id));
      if (left?.length === 0) known.delete(check);
      else if (left) known.set(check, tests ? { tests: left } : { errors: left });
    }
  }
}

/** A line for each old failure that still stands. */
export function describeKnown({ checks }: State): string[] {
  const lines = [...checks.known].flatMap(([name, { tests, errors }]) => {
    if (errors) return `${name}: ${errors.length} ${errors.length === 1 ? "error" : "errors"}`;
    return (
      tests?.map((id) => id || `${name}: its tests do not build`) ?? `${name}: the whole check, which names no test`
    );
  });
  return [...new Set(lines)];
}

/** Says whether an id is in the list, and takes one copy of it out. */
function crossOff(ids: readonly string[]): (id: string) => boolean {
  const left = new Map<string, number>();
  for (const id of ids) left.set(id, (left.get(id) ?? 0) + 1);
  return (id) => {
    const count = left.get(id) ?? 0;
    left.set(id, count - 1);
    return count > 0;
  };
}
