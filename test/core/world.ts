// The core alone, in a world that `random` decides: what agents answer, whether checks pass, and when pawl crashes.
import { apply, isIntent } from "../../src/core/run/apply.ts";
import { decide } from "../../src/core/run/decide.ts";
import { initialState, initialTask } from "../../src/core/run/initial.ts";

export const CALL_USD = 0.25;
const MOST_EVENTS = 5000;
const POSITION = { head: "head", branch: "main", index: "index" };
const ROLES = ["work", "review", "split", "discover", "plan", "compound"];
const AILMENTS = ["outage", "usage-limit", "login", "crash", "out-of-context"];
const BLOCKER = { severity: "BLOCKER", location: "a:1", problem: "Wrong.", fix: "Mend it." };

export function outlineOf(tasks) {
  const fields = ["id", "title", "mark", "optional", "human", "tags", "depends", "files", "verify", "allow"];
  const blank = initialTask({ id: "", title: "" });
  const phases = [...new Set(tasks.flatMap(({ phase }) => phase ?? []))];
  return {
    ...{ title: "", hasStatus: false, unverifiable: [] },
    phases: phases.map((id) => ({ id, title: id, hasStatus: false })),
    tasks: tasks.map((task) => ({ ...Object.fromEntries(fields.map((key) => [key, blank[key]])), ...task })),
  };
}

/** Runs the full lifecycle, and again after each crash, login or outage. Gives every event. */
export function live({ tasks, terms, random }) {
  const state = initialState();
  const events = [];
  let now = 0;
  let tree = "tree-0";
  let serial = 0;
  const chance = (odds) => random() < odds;
  const oneOf = (...items) => items[Math.floor(random() * items.length)];
  const newTree = () => `tree-${++serial}`;

  function record(event) {
    if (events.push(event) > MOST_EVENTS) throw new Error("The run does not end.");
    apply(state, structuredClone(event), ++now);
  }

  function answerTo(topic) {
    if (chance(0.15)) {
      return { end: "failed", failure: { kind: oneOf(...AILMENTS), error: "" }, fingerprint: "x", discarded: [] };
    }
    if (topic === "work") {
      const kind = chance(0.2) && oneOf("BLOCKED", "NEEDS", "UNCHANGED", "RED");
      const signal = kind ? { kind, text: oneOf(...tasks).id } : undefined;
      const suspicions = chance(0.1) ? [{ kind: "test-removed", paths: ["a"], detail: "A test is gone." }] : [];
      return { end: "worked", signal, summary: "", denials: [], files: [], suspicions };
    }
    if (chance(0.1)) return { end: "void", missing: "It edited a file." };
    if (topic === "review" || topic === "opinion") return { end: "reviewed", findings: chance(0.4) ? [BLOCKER] : [] };
    if (topic === "split") return { end: "divided", parts: [1, 2].map(() => ({ id: `S${++serial}`, title: "" })) };
    if (topic === "compound" && chance(0.5)) return { end: "declined", reason: "Nothing new." };
    return { end: "drafted", paper: { kind: topic === "compound" ? "solution" : topic, text: "", path: "lesson.md" } };
  }

  const reportOn = (topic) => ({
    ...{ answer: answerTo(topic), ms: 1, log: "" },
    usage: { input: 0, cached: 0, output: 0, usd: CALL_USD },
  });

  const EFFECTS = {
    call({ topic }) {
      if (topic === "work" && chance(0.9)) tree = newTree();
      return { ...reportOn(topic), tree };
    },
    check({ purpose, tasks: covered }) {
      const diagnosis = { class: "agent-correctable", kind: "test", error: "", fingerprint: oneOf("a", "b") };
      const isRed = chance({ baseline: 0.02, blame: 0.1 }[purpose] ?? 0.3);
      const result = isRed ? { status: "failed", diagnosis } : { status: "passed", covers: true };
      return { results: [{ name: "test", ms: 1, ...result }], covered, tree };
    },
    merge: () => (chance(0.2) ? { conflicts: ["a"] } : { tree: newTree() }),
    restore({ to, paths }) {
      tree = paths ? newTree() : to;
      return { tree };
    },
    save({ paper }) {
      if (paper === "plan") record({ type: "plan-read", pin: "", plan: outlineOf(tasks) });
      return { path: "", tree };
    },
    repair: () => ({ task: `R${++serial}` }),
    commit() {
      const landing = chance(0.1) ? { end: "rejected", diagnosis: { error: "No." } } : { end: "empty", withheld: [] };
      return { landing, position: POSITION, tree };
    },
    wait({ until }) {
      now = until;
    },
  };

  const running = [];
  function startJobs({ jobs }) {
    const { seq } = state;
    for (const job of jobs) {
      running.push({ seq, task: job.task, try: job.try });
      record({ type: "job-began", task: job.task, try: job.try, tree });
    }
  }

  /** Any one of them. Its place is filled at once, even while an effect is open in the checkout. */
  function endJob() {
    const [{ seq, ...id }] = running.splice(Math.floor(random() * running.length), 1);
    record({ type: "job-ended", ...id, tree: newTree(), ...reportOn("work") });
    if (!running.some((job) => job.seq === seq)) record({ type: "jobs-ended", intent: seq });
    const next = decide(state);
    if (next?.type !== "jobs-started") return;
    record(next);
    startJobs(next);
  }

  function run() {
    running.length = 0;
    for (const intent of [state.intent?.seq ?? [], ...state.openJobs.keys()].flat())
      record({ type: "abandoned", intent });
    const agents = Object.fromEntries(ROLES.map((role) => [role, ["one", "two"]]));
    record({
      ...{ type: "run-started", path: "plan.md", settings: null, own: [], brief: { feature: "It" } },
      terms: { agents, backoffMs: 10, review: "phase", commit: "phase", yes: true, ...terms },
      checks: [{ name: "test", tier: "task", run: "test" }],
    });
    const unchanged = { changed: 0, rebased: {}, touched: [], reverted: [] };
    record({ type: "tree-read", tree, position: POSITION, userPaths: [], ...unchanged });
    while (!state.run.ended) {
      const event = decide(state);
      if (event) record(event);
      else endJob();
      if (chance(0.01)) return;
      if (event?.type === "jobs-started") startJobs(event);
      if (!event || !isIntent(event) || event.type === "jobs-started") continue;
      const { seq } = state;
      while (running.length > 0 && chance(0.3)) endJob();
      const effect = event.type.replace("-started", "");
      record({ ...EFFECTS[effect]?.(event), type: `${effect}-ended`, intent: seq });
    }
  }

  // Restarting must grant nothing, so it is done even after a verdict.
  for (let ended = 0; ended < 3; ended += Number(state.run.ended)) run();
  return { state, events };
}
