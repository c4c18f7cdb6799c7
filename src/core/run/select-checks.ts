import { type Check, type Tier, verifyName } from "../checks.ts";
import { pageName, readPageLine, type Serve } from "../page.ts";
import type { CheckRequest } from "./events.ts";
import { hasPhases } from "./schedule.ts";
import type { State } from "./state.ts";

/** All that checks come from. The state has the commands only with their secrets masked. */
export interface CheckSources {
  /** The project's, detected or configured. */
  checks: readonly Check[];
  /** A detected suite that first ran in less than this runs after every task. */
  quickMs: number;
  setup?: string;
  teardown?: string;
  serve?: Serve;
  /** What the plan wants run after each task, and at the end. */
  validation: Check[];
  acceptance: string[];
  task(id: string): { verify: readonly string[]; command?: string } | undefined;
  route(id: string): { name: string; verify: string[]; testsAtOnce?: boolean } | undefined;
}

const TIERS: Tier[] = ["task", "phase", "final"];

/** The checks that a request stands for, in the order that they run. */
export function selectChecks(state: State, sources: CheckSources, request: CheckRequest): Check[] {
  const { purpose, tier = "task", tasks, suspect } = request;
  const verifyOf = (id: string) => ownChecks(id, sources.task(id)?.verify ?? [], sources.serve);
  const commandOf = (id: string) => commands(`command of ${id}`, sources.task(id)?.command);
  if (purpose === "setup" || purpose === "teardown") return commands(purpose, sources[purpose]);
  if (purpose === "before") return tasks.flatMap(verifyOf);
  if (purpose === "command") return tasks.flatMap(commandOf);

  const checksOfTask = (id: string) => {
    const route = sources.route(id);
    const { attempt } = state.tasks.get(id) ?? {};
    // When a task's command has failed and an agent steps in, the command must still succeed.
    const retried = attempt?.by === "agent" ? commandOf(id) : [];
    return [...(route ? commands(`${route.name} route`, route.verify) : []), ...verifyOf(id), ...retried];
  };
  const testsAtOnce = tasks.some((id) => sources.route(id)?.testsAtOnce);
  const all = [...upToTier(state, sources, tier, testsAtOnce), ...sources.validation, ...tasks.flatMap(checksOfTask)];
  if (tier === "final" && purpose !== "baseline") {
    for (const task of state.tasks.values()) if (task.state === "done") all.push(...verifyOf(task.id));
    all.push(...commands("acceptance", sources.acceptance));
  }
  return suspect ? all.filter(({ name }) => name === suspect.check).slice(0, 1) : all;
}

/** The tier that judges a plain task. With no phases, there is no gate for the phase checks to wait for. */
export const taskTier = (state: State): Tier => (hasPhases(state) ? "task" : "phase");

/** The tier that a check really runs in. A detected suite that is quick, or not yet timed, runs after every task. */
export const tierOf = ({ checks }: State, quickMs: number, check: Check): Tier =>
  check.suite && (checks.firstMs.get(check.name) ?? 0) < quickMs ? "task" : check.tier;

/** Those of `found` that are not among `known`, each under a name of its own. */
export function newChecks(known: readonly Check[], found: readonly Check[]): Check[] {
  const isKnown = (check: Check) =>
    known.some(({ run, dir, tier }) => run === check.run && dir === check.dir && tier === check.tier);
  const names = new Set(known.map(({ name }) => name));
  return found
    .filter((check) => !isKnown(check))
    .map((check) => {
      // The ledger knows a check by its name alone, though two tiers may each have a `test`.
      let name = check.name;
      for (let copy = 1; names.has(name); copy++) name = `${check.name} (${check.tier}${copy > 1 ? ` ${copy}` : ""})`;
      names.add(name);
      return { ...check, name };
    });
}

function upToTier(state: State, { checks, quickMs }: CheckSources, tier: Tier, testsAtOnce: boolean): Check[] {
  const promoted = checks.filter((check) => check.suite && tierOf(state, quickMs, check) === "task");
  // A whole suite that runs anyway makes running a part of it pointless.
  const isSubsumed = ({ partOfSuite, dir, profile }: Check) =>
    partOfSuite && promoted.some((suite) => suite.dir === dir && suite.profile === profile);
  const isDue = (check: Check, each: Tier) =>
    tierOf(state, quickMs, check) === each || (testsAtOnce && tier === "task" && check.partOfSuite);
  return TIERS.slice(0, TIERS.indexOf(tier) + 1).flatMap((each) =>
    checks.filter((check) => isDue(check, each) && !isSubsumed(check)),
  );
}

/** A task's `Verify:` and `Page:` lines. With no server to start, a page is not opened. */
function ownChecks(id: string, lines: readonly string[], serve: Serve | undefined): Check[] {
  // The final tier asks this of every finished task, and most have none.
  if (lines.length === 0) return [];
  const pages = commands(pageName(id), lines.filter(readPageLine)).flatMap((check) => {
    const page = readPageLine(check.run);
    return page && serve ? { ...check, page: { ...page, serve } } : [];
  });
  return [
    ...commands(
      verifyName(id),
      lines.filter((line) => !readPageLine(line)),
    ),
    ...pages,
  ];
}

/** These cover no file: what a pass of one is worth is judged apart. */
function commands(name: string, lines: string | readonly string[] = []): Check[] {
  return [lines].flat().map((run, index) => ({
    name: index > 0 ? `${name} (${index + 1})` : name,
    tier: "task",
    run,
    covers: [],
  }));
}
