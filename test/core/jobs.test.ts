import { describe, expect } from "vitest";
import {
  all,
  bad,
  checklist,
  crash,
  decide,
  fail,
  good,
  interrupt,
  meanwhile,
  removeTest,
  retry,
  say,
  skip,
  table,
  takes,
  times,
  write,
} from "./scripted/table.ts";

const side = (...titles) => checklist(...titles.map((title) => `[P] ${title}`));
const done = (count) => Object.fromEntries(times(count).map((_, at) => [`T${at + 1}`, "done 1 checked"]));
const half = ({ task }) => write({ [`${task}.part`]: "half" });

describe("--jobs", () => {
  const settings = { jobs: 3 };
  const outage = all(half, fail("outage"));

  table({
    "tasks run side by side, and land one at a time": {
      plan: side("A", "B", "C", "D"),
      settings: { jobs: 2 },
      outcome: { verdict: "COMPLETED", waves: ["T1 T2", "T3 T4"], commits: ["T1", "T2", "T3", "T4"] },
    },
    "tasks that name the same files do not run together": {
      plan: side("A\n  Files: `lib/**`", "B\n  Files: `./lib/b.js`", "C\n  Files: `docs/c.md`"),
      settings,
      outcome: { verdict: "COMPLETED", waves: ["T1 T3", "T2"] },
    },
    "where the plan says nothing, its order holds": { plan: checklist("A", "B"), settings, outcome: { waves: [] } },
    "right blame: a conflict runs again alone at no charge, and a red landing is retried in the checkout": {
      plan: side("A", "B", "C"),
      settings,
      files: { shared: "start" },
      agent: { work: ({ task, files }) => write({ shared: `${files.shared} ${task}` }), T3: [bad(), good] },
      outcome: {
        calls: ["work T1", "work T2", "work T3", "work T2", "work T3"],
        tasks: { ...done(2), T3: "done 2 checked" },
        committed: { shared: "start T1 T2", "T3.txt": "works" },
      },
    },
    "right blame: jobs that meet one outage count as one call, and go on from their partial work": {
      plan: side("A", "B", "C"),
      settings,
      agent: Object.fromEntries(["T1", "T2", "T3"].map((id) => [id, [outage, fail("outage"), good]])),
      outcome: {
        waves: times(3, "T1 T2 T3"),
        waits: [1000, 2000],
        tasks: done(3),
        committed: expect.objectContaining({ "T1.part": "half", "T2.part": "half", "T3.part": "half" }),
      },
    },
    "a usage limit moves every job on that agent to the next": {
      plan: side("A", "B", "C", "D"),
      settings: { jobs: 2, agents: ["first", "second"] },
      agent: { work: ({ agent }) => (agent === "first" ? fail("usage-limit") : good) },
      outcome: { verdict: "COMPLETED", calls: [...times(2, /^first/), ...times(4, /^second/)] },
    },
    "nothing lost: a kill keeps each job's work and session, and no finished job is called again": {
      plan: side("A", "B"),
      settings,
      agent: { T2: [all(half, { session: "first" }, crash), good] },
      later: [
        {
          outcome: {
            calls: ["work T1", "work T2", "work T2"],
            tasks: done(2),
            committed: expect.objectContaining({ "T2.part": "half" }),
            also: (world) => expect(world.last("jobs-started").jobs).toMatchObject([{ task: "T2", session: "first" }]),
          },
        },
      ],
    },
    "a hint starts a job's session anew": {
      plan: side("A", "B"),
      settings,
      agent: { T2: [all(half, { session: "first" }, interrupt), good] },
      later: [
        {
          person: [retry("T2", "Mind the comma.")],
          outcome: {
            tasks: done(2),
            also: (world) => expect(world.last("jobs-started").jobs[0].session).toBeUndefined(),
          },
        },
      ],
    },
    "a job that a person skips does not land": {
      plan: side("A", "B"),
      settings,
      agent: { T2: all(half, interrupt) },
      later: [
        { person: [skip("T2")], outcome: { tasks: { ...done(1), T2: "skipped 0" }, files: { "T1.txt": "works" } } },
      ],
    },
    "bounded spend: a job that is open at ten crashes in a row is blocked": {
      plan: side("A", "B"),
      settings,
      agent: { T2: crash },
      later: [
        ...times(9, {}),
        { outcome: { tasks: { ...done(1), T2: "blocked 0" }, calls: ["work T1", ...times(10, "work T2")] } },
      ],
    },
    "a setup that fails in a worktree asks for a person, with no call": {
      plan: side("A", "B"),
      settings,
      effects: {
        jobs: (world) => world.record({ type: "worktree-failed", diagnosis: { error: "No .env.", next: "Add it." } }),
      },
      outcome: { verdict: "WAITING", calls: [], hints: ["Add it.", /worktree: \{ copy/] },
    },
  });
});

describe("a job starts as soon as a place is free", () => {
  const lasting = (ms, ...more) => all(good, takes(ms), ...more);
  const costs = (usd) => ({ usage: { input: 0, cached: 0, output: 0, usd } });
  const rolling = (row) => ({
    plan: side("A", "B", "C", "D"),
    ...row,
    settings: { jobs: 2, ...row.settings },
    agent: { work: lasting(10), T1: lasting(100), ...row.agent },
  });

  table({
    "a slow task holds up no other": rolling({
      outcome: {
        verdict: "COMPLETED",
        times: { T1: [0, 100], T2: [0, 10], T3: [10, 20], T4: [20, 30] },
        commits: ["T2", "T3", "T4", "T1"],
        also: (world) => expect(world.jobs.most).toBe(2),
      },
    }),
    "and its dependencies have landed, on whose work it starts": rolling({
      plan: checklist("A\n  Depends: none", "B\n  Depends: none", "C\n  Depends: T2", "D\n  Depends: T1"),
      agent: { T3: ({ files }) => all(takes(10), write({ "T3.txt": `saw ${Object.keys(files)}` })) },
      outcome: {
        times: { T1: [0, 100], T2: [0, 10], T3: [10, 20] },
        committed: expect.objectContaining({ "T3.txt": "saw T2.txt", "T4.txt": "works" }),
      },
    }),
    "but not beside one that names the same files, or across a gate": rolling({
      plan: `## Phase 1: A\n\n${side("A\n  Files: `lib/a.js`", "B", "C\n  Files: `lib/a.js`")}\n## Phase 2: B\n\n- [ ] [T4] [P] D\n- [ ] [T5] [P] E\n`,
      outcome: { waves: ["T1 T2", "T4 T5"], times: expect.objectContaining({ T4: [110, 120] }) },
    }),
    "a migration waits until no job is at work": rolling({
      plan: side("A", "Add a migration", "C"),
      agent: { T1: lasting(10), T3: lasting(100) },
      outcome: { calls: ["work T1", "work T3", "work T2"], commits: ["T1", "T3", "T2"] },
    }),
    "a retry in the checkout takes a place, and the jobs beside it start without its work": rolling({
      plan: side("A", "B", "C", "D", "E"),
      agent: {
        T1: lasting(30),
        T2: [all(bad(), takes(10)), lasting(100)],
        T4: ({ files }) => all(takes(10), write({ "T4.txt": `saw ${Object.keys(files)}` })),
      },
      outcome: {
        // T3 has the place until 20. With four tasks under way, T5 waits for them to land.
        times: { T1: [0, 120], T2: [0, 120], T3: [10, 120], T4: [30, 120], T5: [120, 130] },
        tasks: { ...done(5), T2: "done 2 checked" },
        committed: expect.objectContaining({ "T4.txt": "saw " }),
      },
    }),
    "no brute force: a job's doubtful work gets its second opinion while others are at work": rolling({
      files: { "a.test.js": "" },
      agent: { T2: lasting(10, removeTest()) },
      outcome: { verdict: "COMPLETED", calls: ["work T1", "work T2", "work T3", "review T2", "work T4"] },
    }),
    "right blame: a job waits out an outage while another works, and lands before it": rolling({
      plan: side("A", "B"),
      agent: { T1: lasting(5000), T2: [fail("outage"), lasting(10)] },
      outcome: { waits: [1000], times: { T1: [0, 5000], T2: [0, 1010] }, tasks: done(2) },
    }),
    "and the wait does not hold up one that can land": rolling({
      plan: side("A", "B"),
      agent: { T2: [fail("outage"), lasting(10)] },
      outcome: { waits: [100, 900], times: { T1: [0, 100], T2: [0, 1010] } },
    }),
    "bounded spend: the calls in flight are never allowed more than is left, and what is paid for lands": rolling({
      settings: { maxCost: 4 },
      agent: { T1: lasting(100, costs(2)), work: lasting(10, costs(1)) },
      outcome: {
        verdict: "INCOMPLETE",
        allowances: ["T1 2", "T2 2", "T3 1"],
        tasks: { ...done(3), T4: "pending 0" },
        usage: expect.objectContaining({ usd: 4 }),
      },
    }),
    "a call waits for a job to end, rather than start with too little to finish": rolling({
      plan: side("A", "B", "C"),
      settings: { maxCost: 4 },
      agent: { T1: lasting(100, costs(0.25)), T2: lasting(10, costs(1.75)) },
      outcome: { verdict: "COMPLETED", waves: ["T1 T2", "T3"], allowances: ["T1 2", "T2 2", "T3 2"] },
    }),
    "bounded spend: no job starts while one that has ended may reach the limit of blockers": rolling({
      settings: { blockers: 1 },
      agent: { T2: all(takes(10), say("PAWL: BLOCKED no")) },
      outcome: { verdict: "BLOCKED", calls: ["work T1", "work T2"] },
      later: [{ flags: { blockers: 2 }, outcome: { calls: ["work T1", "work T2", "work T3", "work T4"] } }],
    }),
    "--until starts no more, and lands those at work": rolling({
      settings: { until: 15 },
      outcome: { verdict: "INCOMPLETE", reason: /--until/, tasks: { ...done(3), T4: "pending 0" } },
    }),
    "a stop starts no more, and the next run lands what was at work": rolling({
      agent: { T3: lasting(10, meanwhile(decide({ kind: "stop" }))) },
      outcome: { verdict: "INCOMPLETE", calls: ["work T1", "work T2", "work T3"] },
      later: [{ outcome: { tasks: done(4), calls: ["work T1", "work T2", "work T3", "work T4"] } }],
    }),
    "a decision about a task at work waits for its job, and comes before its landing": rolling({
      agent: { T3: lasting(10, meanwhile(skip("T1"))) },
      outcome: { tasks: { ...done(4), T1: "skipped 0" }, refusals: [], commits: ["T2", "T3", "T4"] },
    }),
    "kill anywhere: jobs that started at different times, and an attempt in the checkout, all go on": rolling({
      settings: { jobs: 3 },
      agent: { T2: [all(bad(), takes(10)), crash, good], T4: lasting(200) },
      later: [
        { outcome: { verdict: "COMPLETED", tasks: { ...done(4), T2: "done 2 checked" } } },
        { outcome: { also: ({ calls }) => expect(calls.filter((call) => call === "work T3")).toHaveLength(1) } },
      ],
    }),
  });
});
