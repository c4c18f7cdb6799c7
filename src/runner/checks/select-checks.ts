import { type Check, type Tier, verifyName } from "../../core/checks.ts";
import type { CheckRequest } from "../../core/run/events.ts";
import type { State } from "../../core/run/state.ts";
import { affectsDetection, detectChecks } from "../../profiles/detect.ts";
import { limitsOf } from "../../settings/resolve.ts";
import type { Settings } from "../../settings/schema.ts";
import type { RunContext } from "../context.ts";

const TIERS: Tier[] = ["task", "phase", "final"];

/** The commands that a request stands for, in the order that they run. */
export function selectChecks(context: RunContext, request: CheckRequest): Check[] {
  const { settings, managed } = context;
  const { purpose, tier, tasks, suspect } = request;
  if (purpose === "setup" || purpose === "teardown") return adHoc(purpose, [settings[purpose] ?? []].flat());
  if (purpose === "before") return tasks.flatMap((id) => verifyOf(context, id));
  if (purpose === "command") return tasks.flatMap((id) => commandOf(context, id));

  const { validation, acceptance } = managed.document.plan;
  const isFinalGate = tier === "final" && purpose !== "baseline";
  const done = isFinalGate ? [...context.state.tasks.values()].filter((task) => task.state === "done") : [];
  const all = [
    ...tiered(
      context,
      tier ?? "task",
      tasks.some((id) => routeFor(context, id)?.testsAtOnce),
    ),
    ...validation.map((run): Check => ({ name: context.mask(run), tier: "task", run })),
    ...tasks.flatMap((id) => [
      ...routeChecksOf(context, id),
      ...verifyOf(context, id),
      ...retriedCommandOf(context, id),
    ]),
    ...done.flatMap(({ id }) => verifyOf(context, id)),
    ...(isFinalGate
      ? adHoc(
          "acceptance",
          acceptance.flatMap(({ command }) => command ?? []),
        )
      : []),
  ];
  return suspect ? all.filter(({ name }) => name === suspect.check).slice(0, 1) : all;
}

/** The tier that a check really runs in. A detected suite that is quick, or not yet timed, runs after every task. */
export const tierOf = ({ checks }: State, settings: Settings, check: Check): Tier =>
  check.suite && (checks.firstMs.get(check.name) ?? 0) < limitsOf(settings).quick ? "task" : check.tier;

/** A project may come into being, or gain a tool, during the run. Checks join, and never leave. */
export async function joinNewChecks(context: RunContext, changed: string[]): Promise<void> {
  if (context.settings.checks !== undefined || !changed.some(affectsDetection)) return;
  const checks = newcomers(context.checks, await detectChecks(context.planPaths.root, context.env));
  if (checks.length === 0) return;
  context.checks.push(...checks);
  context.record({ type: "checks-joined", checks });
}

/** Those of `found` that are not among `known`, each under a name of its own. */
export function newcomers(known: readonly Check[], found: readonly Check[]): Check[] {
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

function tiered({ state, settings, checks }: RunContext, tier: Tier, testsAtOnce: boolean): Check[] {
  const promoted = checks.filter((check) => check.suite && tierOf(state, settings, check) === "task");
  // A whole suite that runs anyway makes running a part of it pointless.
  const isSubsumed = ({ partOfSuite, dir, profile }: Check) =>
    partOfSuite && promoted.some((suite) => suite.dir === dir && suite.profile === profile);
  const isDue = (check: Check, each: Tier) =>
    tierOf(state, settings, check) === each || (testsAtOnce && tier === "task" && check.partOfSuite);
  return TIERS.slice(0, TIERS.indexOf(tier) + 1).flatMap((each) =>
    checks.filter((check) => isDue(check, each) && !isSubsumed(check)),
  );
}

const verifyOf = ({ managed }: RunContext, id: string) => adHoc(verifyName(id), managed.task(id)?.verify ?? []);

const commandOf = ({ managed }: RunContext, id: string) =>
  adHoc(`command of ${id}`, [managed.task(id)?.command ?? []].flat());

/** When a task's command has failed and an agent steps in, the command must still succeed. */
const retriedCommandOf = (context: RunContext, id: string) =>
  context.state.attempt?.by === "agent" && context.state.active?.id === id ? commandOf(context, id) : [];

function routeFor({ managed, routeOf }: RunContext, id: string) {
  const task = managed.task(id);
  return task && routeOf(task);
}

function routeChecksOf(context: RunContext, id: string): Check[] {
  const route = routeFor(context, id);
  return route ? adHoc(`${route.name} route`, route.verify) : [];
}

/** These cover no file: what a pass of one is worth is judged apart. */
function adHoc(name: string, commands: readonly string[]): Check[] {
  return commands.map((run, index) => ({
    name: index > 0 ? `${name} (${index + 1})` : name,
    tier: "task",
    run,
    covers: [],
  }));
}
