// One whole life under the real runner: faults and crashes, then calm. It gives the promises that were broken.
import { runToEnd } from "./clock.ts";
import { cutPower, watcher } from "./disk.ts";
import { epic } from "./epic.ts";
import { forgetObjects } from "./history.ts";
import { issue } from "./issue.ts";
import { chance, isDead, isFull, isUnlucky, machine, NEVER, oneOf, random, upTo } from "./machine.ts";
import { plan, queue, stay } from "./plans.ts";
import { hasStrays, reap, system } from "./processes.ts";
import { PROGRAMS } from "./programs.ts";
import { judgeNotes, judgeTicks } from "./promises.ts";
import { forgetResults } from "./remembered.ts";
import { scenarioOf, traitsOf } from "./scenario.ts";
import { team } from "./team.ts";
import { cutShort, demand, filesIn, isInProof, world } from "./truth.ts";

export { scenarioOf };

/**
 * Each sets a life up, and gives `run`, which is the command, `judge` and `attend`, which take what it gave.
 * It may also give `beforeRun`, `onEvent`, `afterRun` and `isOver`.
 */
const KINDS = { plan, stay, queue, team, issue, epic };
export const KIND_NAMES = Object.keys(KINDS);
/** With a forge, each step takes this many times as many operations. */
const STRIDE = { issue: 2, epic: 4 };
const CALM_RUNS = 10;
/** No run that ends needs a tenth as many. */
const MOST_OPERATIONS = 100_000;

function begin(seed) {
  Object.assign(machine, { now: Date.UTC(2030, 0), isCalm: false });
  [Date.now, performance.now] = [() => machine.now, () => machine.now];
  // A claim's heartbeat goes by real time. No other run is alive to take the claim over.
  globalThis.setInterval = () => ({ unref() {} });
  forgetObjects();
  forgetResults(seed);
  Object.assign(system, { programs: PROGRAMS, supervisors: 0, running: 0 });
  Object.assign(world, { truths: [], broken: [], notes: "mine", isDatabaseDown: false });
  watcher.renamed = (path) => {
    for (const truth of world.truths) if (path === `${truth.root}/${truth.planPath}`) judgeTicks(truth);
  };
  return scenarioOf(seed);
}

function armFault({ kind, isGentle }) {
  machine.fuse = MOST_OPERATIONS;
  if (machine.isCalm || (isGentle && chance(0.7))) return undefined;
  const odds = random();
  const fault = odds < 0.47 ? "kill" : odds < 0.94 ? "power" : odds < 0.99 ? "full" : undefined;
  if (fault === "full") machine.room = upTo(40);
  else if (fault) machine.fuse = upTo(oneOf(30, 60, 100, 150) * (STRIDE[kind] ?? 1));
  return fault;
}

/** Gives how the command ended, and the last step that it recorded. */
async function runOnce(life, flags, trace) {
  const interrupt = new AbortController();
  const stopAt = isUnlucky(0.05) ? upTo(20) : NEVER;
  let [events, step, leftStrays] = [0, "start", false];
  function onEvent(entry) {
    const { seq, type, task, outcome, message } = entry;
    trace?.(`${seq} ${type} ${task ?? ""} ${outcome ?? ""} ${message?.split("\n")[0] ?? ""}`);
    life.onEvent?.(entry);
    step = type;
    if (type === "tries-started" || type === "try-chosen") life.isTrying = type === "tries-started";
    if (++events === stopAt) interrupt.abort();
  }
  const running = life.run({ ...flags, onEvent, onNote: trace, signal: interrupt.signal }).then((outcome) => {
    leftStrays = hasStrays();
    return outcome;
  });
  return { outcome: await runToEnd(running), step, leftStrays };
}

export async function live(seed, trace) {
  const scenario = begin(seed);
  const { kind, flags, stormyRuns } = scenario;
  const life = KINDS[kind](scenario);
  trace?.(JSON.stringify({ kind, flags, ...scenario.settings }), ...scenario.plans.map(({ text }) => `\n${text}`));
  const figures = {
    runs: 0,
    crashes: 0,
    powerCuts: 0,
    fullDisks: 0,
    crashesInProof: 0,
    crashesInTries: 0,
    lateCrashes: 0,
  };
  const crashesAfter = {};
  let [verdict, isOver] = [undefined, false];

  for (; figures.runs < stormyRuns + CALM_RUNS && !isOver && world.broken.length === 0; figures.runs++) {
    machine.isCalm = figures.runs >= stormyRuns;
    life.beforeRun?.();
    const hasPassed = world.truths.every(({ finished }) => finished.size > 0);
    world.isDatabaseDown = hasPassed && isUnlucky(world.isDatabaseDown ? 0.5 : 0.03);
    const fault = armFault(scenario);
    const { outcome, step, leftStrays } = await runOnce(life, flags, trace);
    const [hasDied, wasFull] = [isDead(), isFull()];
    machine.fuse = machine.room = NEVER;
    trace?.(`-- ${hasDied || wasFull ? fault : (outcome.verdict ?? outcome.stack)} ${outcome.reason ?? ""}`);
    for (const { root } of trace ? world.truths : [])
      trace(JSON.stringify({ ...filesIn(root), "pawl.yaml": undefined }));

    if (hasDied || wasFull || outcome.verdict === "INTERRUPTED") world.truths.forEach(cutShort);
    life.afterRun?.(outcome, hasDied && fault);
    if (hasDied) {
      demand(fault === "kill" || fault === "power", "bounded spend: the run does not end");
      reap();
      figures.crashes++;
      if (life.isTrying) figures.crashesInTries++;
      crashesAfter[step] = (crashesAfter[step] ?? 0) + 1;
      if (world.truths.some(isInProof)) figures.crashesInProof++;
      if (world.truths.some(({ tasks, finished }) => tasks.every((id) => finished.has(id)))) figures.lateCrashes++;
      if (fault === "power") figures.powerCuts += +!cutPower();
    } else if (outcome instanceof Error) {
      if (wasFull) figures.fullDisks++;
      demand(wasFull, `kill anywhere: the command fails with "${outcome.message}"`);
    } else {
      ({ verdict } = outcome);
      life.judge(outcome);
      judgeNotes(verdict);
      demand(!leftStrays, "no strays: something outlives the run");
      isOver = verdict === "COMPLETED" && (life.isOver?.() ?? true);
      if (!isOver) await life.attend(outcome);
    }
  }
  demand(isOver || world.broken.length > 0, `kill anywhere: after the faults, it stays ${verdict}`);
  return { seed, kind, traits: traitsOf(scenario), ...figures, crashesAfter, broken: world.broken };
}
