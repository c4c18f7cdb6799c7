// A scripted check is `(files, world) => error`, and passes when it gives nothing. The error is a program's output, which
// is diagnosed as a real one is, or an object with more fields for the CheckResult. `{ run, covers: /regex/ }` also serves.
import { diagnose } from "../../../src/checks/diagnose.ts";
import { verifyName } from "../../../src/core/checks.ts";
import { changedPaths, filesOf } from "./trees.ts";

const TIERS = ["task", "phase", "final"];

/** Red while any file holds the word BROKEN. */
export const CHECK = (files) => {
  const broken = Object.values(files).find((text) => text.includes("BROKEN"));
  return broken && `error: ${broken}`;
};

export const needs = (path) => (files) => !(path in files) && `error: ${path} is missing`;

/** `{ task: { test: CHECK } }` as a list. */
export const listChecks = (tiers) =>
  TIERS.flatMap((tier) => Object.entries(tiers[tier] ?? {}).map(([name, spec]) => ({ name, tier, run: name, spec })));

/** A command in the plan or the settings is one of the row's `commands`, or `true`, or `test -e PATH`. */
function command(world, name, run) {
  const usual = run === "true" ? () => {} : /^test -e /.test(run) ? needs(run.slice(8)) : undefined;
  const missing = () => ({ output: `sh: 1: ${run}: not found`, code: 127 });
  return { name, spec: { run: world.commands[run] ?? usual ?? missing, covers: /^$/ } };
}

function select(world, { purpose, tier, tasks, suspect }) {
  const verify = (id) => world.planned(id).verify.map((run) => command(world, verifyName(id), run));
  if (purpose === "setup" || purpose === "teardown") return [command(world, purpose, world.settings[purpose])];
  if (purpose === "before") return tasks.flatMap(verify);
  if (purpose === "command") return tasks.map((id) => command(world, `command of ${id}`, world.planned(id).command));
  const isFinal = tier === "final" && purpose !== "baseline";
  const done = isFinal ? world.status().tasks.filter(({ state }) => state === "done") : [];
  const all = [
    ...listChecks(world.checks).filter((check) => TIERS.indexOf(check.tier) <= TIERS.indexOf(tier)),
    ...[...tasks, ...done.map(({ id }) => id)].flatMap(verify),
  ];
  return suspect ? all.filter(({ name }) => name === suspect.check).slice(0, 1) : all;
}

export function runChecks(world, request) {
  const { purpose, tier, tasks, suspect, since } = request;
  world.checked.push([purpose, tier, ...tasks].filter(Boolean).join(" "));
  const results = [];
  const covering = [];
  for (const { name, spec } of select(world, request)) {
    const { run = spec, covers = /./ } = spec;
    const error = run(filesOf(suspect?.on ?? world.tree), world) || {};
    const { output, code, ...more } = typeof error === "string" ? { output: error } : error;
    if (output)
      results.push({ name, ms: 1, status: "failed", diagnosis: diagnose(output, { root: "/", code }), ...more });
    else {
      const isCovering = changedPaths(since, world.tree).some((path) => covers.test(path));
      results.push({ name, ms: 1, status: "passed", covers: isCovering, ...more });
      if (isCovering) covering.push(covers);
    }
    if (output && purpose !== "baseline" && !world.hasExcuses) break;
  }
  const unchecked = purpose === "gate" ? world.status().tasks.filter(({ evidence }) => evidence === "unchecked") : [];
  const isCovered = (id) => world.written[id]?.some((path) => covering.some((covers) => covers.test(path)));
  return { results, covered: [...tasks, ...unchecked.map(({ id }) => id)].filter(isCovered), tree: world.tree };
}
