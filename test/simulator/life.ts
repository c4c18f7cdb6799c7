// One plan's whole life under the real runner: faults and crashes, then calm. It gives the promises that were broken.

import { claimAndRun } from "../../src/delivery/issue/claim-and-run.ts";
import { planPathFor } from "../../src/delivery/issue/issue-plan.ts";
import { recordDecision } from "../../src/runner/decisions/record-decision.ts";
import { runPlan } from "../../src/runner/run-plan.ts";
import { cutPower, format, outside, watcher } from "./disk.ts";
import { openHub, TIMING } from "./forge.ts";
import { clone } from "./git.ts";
import { BASE, filesIn, intern, objects, ROOT, repo } from "./history.ts";
import { chance, machine, oneOf, upTo } from "./machine.ts";
import { NEXT_PLAN, queued, staying } from "./night.ts";
import { reap, system } from "./processes.ts";
import { NOTES, programsOf, TEST } from "./programs.ts";
import { judgeForge, judgeRun, judgeTicks, newTruth, tasksIn } from "./promises.ts";

const CALM_RUNS = 8;
const MOST_EVENTS = 3000;
const addressOf = ({ planPath }) => ({ plan: planPath, cwd: ROOT, env: {} });

function setUp(seed) {
  const night = { 3: "stay", 5: "queue" }[seed % 8];
  const tasks = Array.from({ length: 1 + upTo(5) }, (_, at) => `T${at + 1}`);
  const hasPhases = chance(0.6);
  const lines = tasks.map((id, at) =>
    [
      hasPhases && (at === 0 || chance(0.3)) && `\n## Phase ${at + 1}: Part [PENDING]\n`,
      `- [ ] [${id}]${chance(0.5) ? " [P]" : ""} Write ${id}`,
      chance(0.3) && `  Verify: \`verify ${id}\``,
      at > 0 && chance(0.2) && `  Depends: T${at}`,
    ].filter(Boolean),
  );
  const limits = { retries: upTo(2), blockers: 1 + upTo(2), cycles: 1 + upTo(2), backoff: "1s" };
  const settings = {
    ...{ agent: { command: ["/bin/agent"] }, checks: { task: { test: "test" }, phase: { wired: "wired" } }, limits },
    ...{ review: oneOf("phase", "final", "never"), commit: oneOf("phase", "task"), hooks: false, tidewave: false },
  };
  const isIssue = chance(0.25);
  const plan = `# Plan: Files\n\n${lines.flat().join("\n")}\n`;
  const files = {
    ...(isIssue ? {} : { "plan.md": plan }),
    "pawl.yaml": JSON.stringify(settings),
    ...(night === "queue" ? NEXT_PLAN : {}),
    [TEST]: 'test("a", () => {});\n',
  };
  for (const id of !isIssue && chance(0.15) ? tasks : []) if (chance(0.8)) files[`${id}.txt`] = "good from before";
  outside.write("/bin/agent", "#!");
  clone(intern({ files }));
  outside.write(`${ROOT}/${NOTES}`, "mine");
  const truth = newTruth({
    tasks,
    writesTests: tasks.length % 2 === 0,
    limits,
    plan,
    planPath: isIssue ? planPathFor(1) : "plan.md",
  });
  const flags = oneOf({}, {}, { jobs: 3 }, { batch: 3 });
  const runs = {
    stay: (options) => staying(options, (status) => attend(truth, status)),
    queue: (options) => queued(truth, options),
  };
  if (!isIssue)
    return { truth, night, run: (options) => (runs[night] ?? runPlan)({ ...addressOf(truth), ...flags, ...options }) };
  const hub = openHub(truth.isUnlucky);
  const { connection } = hub;
  return { truth, hub, run: (options) => claimAndRun({ connection, issue: 1, yes: true, ...flags, ...options }) };
}

/** The person goes on with the issue on their other machine, once the lease has run out. */
function changeMachines(truth, hub) {
  const { refs, branch, trees, isAgents } = repo;
  const other = truth.otherMachine;
  truth.otherMachine = { clone: { refs, branch, trees, isAgents }, locks: system.locks };
  outside.swap(ROOT, "/other");
  system.locks = other?.locks ?? new Map();
  if (other) Object.assign(repo, other.clone);
  else clone(hub.refs.get(BASE));
  if (!other || outside.read(`${ROOT}/${NOTES}`)) outside.write(`${ROOT}/${NOTES}`, truth.notes);
  machine.now += 4 * TIMING.lease;
  truth.finished = new Set(tasksIn(hub.refs.get("refs/heads/feat/1-write-the-files")));
  // What was spent and never pushed is not known there.
  truth.grants++;
  truth.moves++;
}

/** What a person does between runs. In the calm, that is whatever pawl asks for. */
async function attend(truth, { tasks = [], verdict, hints }, hub) {
  if (hub && verdict === "BLOCKED" && chance(0.5)) {
    truth.grants++;
    return hub.reply("Try again.");
  }
  const decide = (kind, task) =>
    recordDecision({ kind, task }, addressOf(truth)).then(
      () => truth.grants++,
      (error) => truth.broken.push(`honest verdict: the decision it asked for is refused with "${error.message}"`),
    );
  for (const { id, state, block } of tasks) {
    if (state === "blocked" && (truth.isCalm || chance(0.3)))
      await decide(truth.isCalm || !truth.tasks.includes(id) ? "retry" : oneOf("retry", "retry", "skip"), id);
    else if (state === "skipped" && block && truth.isCalm) await decide("retry", id);
  }
  if (truth.isCalm && verdict !== "COMPLETED" && hints.length > 0) await decide("retry", "gate");
  if (truth.isCalm || !chance(0.1) || !outside.read(`${ROOT}/${NOTES}`)) return;
  truth.notes = `mine, at ${machine.now}`;
  truth.grants++;
  outside.write(`${ROOT}/${NOTES}`, truth.notes);
}

async function runOnce(truth, run, trace) {
  const interrupt = new AbortController();
  const stopAt = !truth.isCalm && chance(0.1) ? upTo(30) : Number.POSITIVE_INFINITY;
  let events = 0;
  function onEvent(entry) {
    trace?.(
      `${entry.seq} ${entry.type} ${entry.task ?? ""} ${entry.outcome ?? ""} ${entry.message?.split("\n")[0] ?? ""}`,
    );
    if (++events > MOST_EVENTS) throw new Error("The run does not end.");
    if (events === stopAt) interrupt.abort();
  }
  const outcome = await run({ onEvent, onNote: trace, signal: interrupt.signal }).catch((error) => error);
  // Work that was started beside the step that died must meet its end too.
  await new Promise(setImmediate);
  return outcome;
}

export async function live(seed, trace) {
  Object.assign(machine, { seed, now: Date.UTC(2030, 0) });
  [Date.now, performance.now] = [() => machine.now, () => machine.now];
  // A claim's heartbeat goes by real time. No other run is alive to take the claim over.
  globalThis.setInterval = () => ({ unref() {} });
  format();
  objects.clear();
  Object.assign(system, { locks: new Map(), supervisors: 0, running: 0 });
  const { truth, run, hub, night } = setUp(seed);
  system.programs = programsOf(truth);
  watcher.renamed = (path) => path === `${ROOT}/${truth.planPath}` && judgeTicks(truth);

  const figures = {
    runs: 0,
    crashes: 0,
    crashesInProof: 0,
    powerCuts: 0,
    fullDisks: 0,
    issues: hub ? 1 : 0,
    stays: +(night === "stay"),
    queues: +(night === "queue"),
  };
  const stormyRuns = oneOf(6, 12, 12, 30);
  let verdict;
  for (
    ;
    figures.runs < stormyRuns + CALM_RUNS && verdict !== "COMPLETED" && truth.broken.length === 0;
    figures.runs++
  ) {
    truth.isCalm = figures.runs >= stormyRuns;
    if (hub && truth.isUnlucky(0.15)) changeMachines(truth, hub);
    truth.isDatabaseDown = !truth.isCalm && truth.hasPassed() && chance(0.05);
    const fault = truth.isCalm ? "" : oneOf("kill", "kill", "kill", "power", "power", "power", "full", "");
    if (fault === "full") machine.room = upTo(40);
    else if (fault) machine.fuse = upTo(oneOf(30, 100, 100, 300));
    const outcome = await runOnce(truth, run, trace);
    const [isDead, wasFull] = [machine.fuse < 0, machine.room < 0];
    machine.fuse = machine.room = Number.POSITIVE_INFINITY;
    trace?.(
      `-- ${isDead || wasFull ? fault : (outcome.verdict ?? outcome.stack)} ${outcome.reason ?? ""} ${JSON.stringify(filesIn(ROOT, [".claude", "pawl.yaml"]))}`,
    );

    if (isDead || wasFull || outcome.verdict === "INTERRUPTED") truth.cutShort();
    if (hub) judgeForge(truth, hub, outcome);
    if (isDead) {
      reap();
      figures.crashes++;
      if (outside.read(`${ROOT}/.git/pawl/swapped.json`)) figures.crashesInProof++;
      if (fault === "power") figures.powerCuts += +!cutPower();
    } else if (outcome instanceof Error) {
      if (wasFull) figures.fullDisks++;
      else truth.broken.push(`kill anywhere: the command fails with "${outcome.message}"`);
    } else {
      ({ verdict } = outcome);
      const status = hub ? outcome.status && { ...outcome.status, verdict } : outcome;
      if (status) judgeRun(truth, status);
      if (status && verdict !== "COMPLETED") await attend(truth, status, hub);
      if (status?.next && verdict !== "COMPLETED")
        await attend({ ...truth, isCalm: true, planPath: "next.md" }, status.next);
    }
  }
  if (verdict !== "COMPLETED" && truth.broken.length === 0)
    truth.broken.push(`kill anywhere: after the faults, it stays ${verdict}`);
  return { ...figures, broken: truth.broken };
}
