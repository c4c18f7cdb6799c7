import type { Usage } from "../agent.ts";
import type { TaskOutline } from "./events.ts";
import type { RunSettings } from "./settings.ts";
import type { State, Task } from "./state.ts";

export const NO_USAGE: Usage = { input: 0, cached: 0, output: 0 };

/** Until a run starts, nothing is allowed. */
const NO_SETTINGS: RunSettings = {
  agents: { work: [], review: [], split: [], discover: [], plan: [], compound: [] },
  retries: 0,
  blockers: 0,
  cycles: 0,
  backoffMs: 0,
  review: "never",
  commit: "never",
  allowRed: false,
  skipBlockers: false,
};

/** The state of a plan whose ledger is empty. */
export function initialState(): State {
  return {
    seq: 0,
    now: 0,
    stage: { name: "INITIALIZING", visit: 1, cycle: 0 },
    run: { settings: NO_SETTINGS, ended: true, leftBehind: new Set() },
    plan: {
      path: "",
      pin: "",
      title: "",
      hasStatus: false,
      phases: [],
      unverifiable: [],
      written: [],
      unwritten: [],
      statuses: new Map(),
      settings: null,
    },
    tasks: new Map(),
    held: [],
    deadEnds: [],
    blocks: 0,
    foundInARow: 0,
    files: {
      tree: "",
      revision: 0,
      since: { start: "", gate: "", review: "", commit: "" },
      own: [],
      userPaths: [],
      byproducts: [],
      withheld: new Set(),
      unchecked: [],
      isRerun: false,
      leftOut: [],
      caveats: [],
      commits: [],
    },
    checks: {
      list: [],
      baseline: { tier: "final" },
      lastPassed: new Map(),
      firstMs: new Map(),
      onlyInCi: [],
      known: new Map(),
      redWithoutWork: new Map(),
      broken: new Set(),
      overruled: new Set(),
      flaky: new Set(),
      tests: new Map(),
      wasGreen: new Map(),
    },
    gate: {
      ungated: [],
      unreviewed: [],
      uncommitted: [],
      commitDue: false,
      rewrites: 0,
      worked: false,
      blockers: [],
      repairDue: false,
      remarks: [],
      hints: [],
      complaints: [],
      complaintKeys: new Set(),
      cycles: new Map(),
      crashes: 0,
    },
    agents: new Map(),
    openJobs: new Map(),
    worktrees: new Set(),
    spent: NO_USAGE,
    decisions: new Set(),
  };
}

export function initialTask(outline: Pick<TaskOutline, "id" | "title"> & Partial<TaskOutline>): Task {
  return {
    mark: "open",
    optional: false,
    human: false,
    tags: [],
    depends: [],
    files: [],
    verify: [],
    allow: [],
    ...outline,
    state: "pending",
    attempts: 0,
    granted: 0,
    startedAt: 0,
    acceptedAt: 0,
    failures: [],
    earlierFailures: [],
    crashes: 0,
    excused: [],
    denials: [],
    admissions: new Map(),
    hints: [],
    missedContract: false,
    agentShift: 0,
    splitDue: false,
    requested: false,
    spent: NO_USAGE,
    ms: 0,
  };
}
