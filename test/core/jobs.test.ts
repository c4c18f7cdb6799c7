import { describe, expect } from "vitest";
import {
  all,
  bad,
  checklist,
  crash,
  fail,
  good,
  interrupt,
  retry,
  skip,
  table,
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
    "tasks run in waves, and land one at a time": {
      plan: side("A", "B", "C", "D"),
      settings: { jobs: 2 },
      outcome: { verdict: "COMPLETED", waves: ["T1 T2", "T3 T4"], commits: ["T1", "T2", "T3", "T4"] },
    },
    "tasks that name the same files do not run together": {
      plan: side("A\n  Files: `lib/**`", "B\n  Files: `./lib/b.js`", "C\n  Files: `docs/c.md`"),
      settings,
      outcome: { verdict: "COMPLETED", waves: ["T1 T3"] },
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
