// The core in a scripted world. The world knows only the events, `describe` and its own files: nothing inside State.

import { apply, isIntent } from "../../../src/core/run/apply.ts";
import { acceptedTree, attemptOf, currentAttempt, workOf } from "../../../src/core/run/attempt.ts";
import { decide, decideUpkeep } from "../../../src/core/run/decide.ts";
import { changesFor, isMove, objection, waitsForJobs } from "../../../src/core/run/decisions.ts";
import { initialState } from "../../../src/core/run/initial.ts";
import { describe } from "../../../src/core/run/status.ts";
import { loadReadersFor, readPlan } from "../../../src/plan/document.ts";
import { unwrittenPlan } from "../../../src/plan/fixed.ts";
import { outlineOf } from "../../../src/runner/start/plan-changes.ts";
import { USUAL_STEPS } from "./agent.ts";
import { CHECK, listChecks } from "./checks.ts";
import { Crash, EFFECTS, POSITION } from "./effects.ts";
import { Jobs } from "./jobs.ts";
import { changedPaths, filesOf, graft, treeOf, withFiles } from "./trees.ts";

await loadReadersFor("team.yaml");

const MOST_EVENTS = 5000;
const ROLES = ["work", "review", "split", "discover", "plan", "compound"];
const USUAL_SETTINGS = {
  ...{ retries: 2, blockers: 5, cycles: 10, backoffMs: 1000 },
  ...{ review: "never", commit: "phase", allowRed: false, skipBlockers: false },
};

export class World {
  #state = initialState();
  #counts = {};
  #inbox = [];
  #open;
  #known;
  #isLive = false;
  #isPlanEdited = true;
  events = [];
  now = 0;
  /** What happened so far, a line each. */
  calls = [];
  checked = [];
  waits = [];
  refusals = [];
  /** The files that each ref keeps, and each task's first tree and changed paths. */
  refs = {};
  bases = {};
  written = {};
  steps = {};
  times = {};
  allowances = [];
  jobs = new Jobs(this, () => this.#fillPlaces());

  constructor(row = {}) {
    const { plan = "- [ ] [T1] Write it\n", path = "plan.md", files = {}, agent = {}, feature, brief } = row;
    const { checks = { task: { test: CHECK } }, commands = {}, outside = {}, effects = {}, settings, hook } = row;
    Object.assign(this, { path, checks, commands, effects, hook, outside: { ...outside }, given: settings });
    this.brief = feature ? { feature } : brief;
    this.document = feature ? unwrittenPlan() : readPlan(plan, { path });
    this.tree = this.#known = treeOf(files);
    this.head = { tree: this.tree, plan };
    this.script({ ...USUAL_STEPS, ...agent });
  }

  status = () => describe(this.#state, false);
  /** The work that an attempt which resumes brings back. */
  savedWork = (id) => workOf({}, this.#state.tasks.get(id));
  /** The partial work that a job goes on from, or else the accepted files. */
  startOfJob(id) {
    const [{ work }, tree] = [attemptOf(this.#state, id).job, acceptedTree(this.#state)];
    return work && work.from !== work.to ? work : { from: tree, to: tree };
  }
  planned = (id) => this.document.plan.tasks.find((task) => task.id === id);
  last = (type) => this.events.findLast((event) => event.type === type);

  /** Sets the steps of a task's or a role's next calls. The last step repeats. */
  script(agent) {
    for (const [key, steps] of Object.entries(agent)) [this.steps[key], this.#counts[key]] = [[steps].flat(), 0];
  }
  nextStep = (key) => this.steps[key].at(Math.min(this.#counts[key]++, this.steps[key].length - 1));

  record(event) {
    // As the ledger does, which leaves out what is not set.
    const stored = JSON.stringify(event);
    if (this.events.push(JSON.parse(stored)) > MOST_EVENTS) throw new Error(`The run does not end: ${stored}`);
    // Frozen, since an entry that `apply` had changed would be written out again with a checksum that no longer fits.
    const frozen = JSON.parse(stored, (_, value) => Object.freeze(value));
    apply(this.#state, frozen, this.now);
    if (event.type === "attempt-started") this.bases[event.task] ??= this.tree;
    if (/^(task-|batch-dissolved|attempt-withdrawn)/.test(event.type)) delete this.bases[event.task];
    if (event.type === "job-began") {
      this.times[event.task] ??= [this.now];
      this.allowances.push(`${event.task} ${attemptOf(this.#state, event).conversation.allowance.maxCost}`);
    }
    if (event.type === "task-done") this.times[event.task]?.push(this.now);
    if (event.type === "checks-excused") this.hasExcuses = true;
  }

  /** One run, to its verdict or its crash. `flags` are settings for this run alone. */
  run(flags = {}) {
    const { agents = ["agent"], ...settings } = { ...USUAL_SETTINGS, ...this.given, ...flags };
    const byRole = Array.isArray(agents) ? Object.fromEntries(ROLES.map((role) => [role, agents])) : agents;
    this.settings = { ...settings, agents: byRole };
    this.isInterrupted = false;
    this.#settle();
    const checks = listChecks(this.checks).map(({ spec, ...check }) => check);
    const { path, brief } = this;
    this.record({ type: "run-started", path, terms: this.settings, checks, settings: null, own: [], brief });
    this.#catchUp();
    try {
      this.#isLive = true;
      this.#loop();
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
      if (this.#open) this.#open.settle = error.settle;
    }
    this.#isLive = false;
    this.#known = this.tree;
    return this;
  }

  /** A person's decision. A live run takes it up between attempts. */
  ask(decision) {
    this.#inbox.push(decision);
    if (this.#isLive) return;
    this.#settle();
    this.#catchUp();
    this.#known = this.tree;
  }

  edit(files) {
    this.tree = withFiles(this.tree, files);
  }

  editPlan(change) {
    this.document = readPlan(change(this.document.text()), { path: this.path, pinned: this.document.plan.tasks });
    this.#isPlanEdited = true;
    return this;
  }

  readPlan() {
    this.record({ type: "plan-read", pin: "", plan: outlineOf(this.document.plan, (text) => text) });
    this.#isPlanEdited = false;
  }

  #loop() {
    for (let event, isConcluded = false; event?.type !== "run-ended"; isConcluded ||= event?.type === "concluded") {
      const isBetween = event?.type === "wait-started" || !currentAttempt(this.#state);
      if (this.#inbox.length > 0 && !isConcluded && !this.isInterrupted && isBetween) this.#takeDecisions();
      const interruption = { verdict: "INTERRUPTED", reason: "Interrupted.", hints: [] };
      if (!this.isInterrupted || isConcluded) event = this.#decide();
      else event = this.jobs.areOpen ? undefined : { type: "concluded", conclusion: interruption };
      if (event) this.#perform(event);
      else if (this.jobs.areOpen) this.jobs.endNext();
      else throw new Error("The core waits for a job, and none is running.");
      this.jobs.collect();
    }
  }

  #decide = () => decide(this.#state, this.settings, () => this.#inbox.length > 0);

  #fillPlaces() {
    for (let next = this.#decide(); next?.type === "jobs-started" && !this.isInterrupted; next = this.#decide())
      this.#perform(next);
  }

  #perform(event) {
    this.record(event);
    if (!isIntent(event)) return;
    const intent = { ...event, seq: this.events.length };
    if (event.type === "jobs-started") return this.jobs.start(intent);
    if (this.#isLive) this.#fillPlaces();
    const name = event.type.replace("-started", "");
    const usual = () => EFFECTS[name]?.(this, intent);
    this.#open = { seq: intent.seq };
    const result = this.effects[name] ? this.effects[name](this, intent, usual) : usual();
    this.#open = undefined;
    this.record({ type: `${name}-ended`, ...result, intent: intent.seq });
  }

  #settle() {
    if (this.#open) this.record({ ...this.#open.settle(), intent: this.#open.seq });
    this.#open = undefined;
    this.jobs.settle();
  }

  /** Takes in what a person has done since the last event. */
  #catchUp() {
    if (this.#isPlanEdited) this.readPlan();
    const paths = changedPaths(this.#known, this.tree);
    const trees =
      paths.length > 0
        ? new Set(this.events.flatMap(({ tree, rebased = {} }) => [tree ?? [], Object.values(rebased)].flat()))
        : [];
    const touched = this.status().tasks.filter(({ id }) => this.written[id]?.some((path) => paths.includes(path)));
    const isGone = ({ id, state }) =>
      (state === "done" || state === "held") && !this.written[id].some((path) => path in filesOf(this.tree));
    this.record({
      ...{ type: "tree-read", tree: this.tree, position: POSITION, userPaths: [], changed: paths.length },
      rebased: Object.fromEntries([...trees].map((tree) => [tree, graft(tree, this.tree, paths)])),
      touched: touched.map(({ id }) => id),
      withWork: this.outside.withWork,
      reverted: touched.filter(isGone).map(({ id }) => id),
    });
    this.#takeDecisions();
  }

  #takeDecisions() {
    for (;;) {
      const upkeep = decideUpkeep(this.#state);
      if (upkeep) this.#perform(upkeep);
      else if (this.#inbox.length === 0 || waitsForJobs(this.#state, this.#inbox[0])) return;
      else this.#takeDecision(this.#inbox.shift());
    }
  }

  #takeDecision(decision) {
    const id = `decision-${this.events.length}`;
    const why = objection(this.#state, decision);
    if (why) this.refusals.push(why);
    const tree = !why && isMove(decision) ? this.#destination(decision) : undefined;
    this.record(why ? { type: "decision-refused", id, decision, why } : { type: "decided", id, decision, tree });
  }

  #destination(move) {
    const { kind, task } = move;
    const moves = changesFor(this.#state, move);
    if (kind === "restore") this.bases[task] = this.tree;
    const open = kind === "restore" ? undefined : Object.values(this.bases).at(-1);
    const start = kind === "set-aside" ? (open ?? this.tree) : moves.length > 0 ? this.tree : this.bases[task];
    if (kind === "set-aside") this.bases = {};
    return moves.reduce((tree, { from, to }) => graft(tree, to, changedPaths(from, to)), start);
  }
}
