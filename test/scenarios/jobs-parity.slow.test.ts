import { expect, test } from "vitest";
import { planSlug } from "../../src/plan/locate.ts";
import { after, bad, CHECK, checklist, good, project, say } from "../support/project.ts";

const side = (...titles) => checklist(...titles.map((title) => `[P] ${title}`));
const FOLDER = `.claude/plans/${planSlug("plan.md")}`;
const SCRATCHPAD = `${FOLDER}/scratchpad.md`;
const UNDONE = /^(A new stash was taken|HEAD was moved|The stash|Undid an edit to plan.md)/;

/** Each is run at one job and at two. `before` is what a person has done in the checkout. */
const SCENARIOS = {
  "agents that commit, stash and edit pawl's files, over a person's own work": {
    plan: side("Commit", "Pop", "Stash", "Meddle"),
    files: { "mine.md": "Committed.\n", "staged.md": "Committed.\n" },
    before: "echo stashed >> mine.md; git stash -q; echo staged >> staged.md; git add staged.md; echo new > notes.md",
    agent: {
      T1: `${good}; git checkout -qb side; git add T1.txt; git commit -qm "By the agent" T1.txt`,
      T2: `git stash pop -q; git checkout -q HEAD mine.md; ${good}`,
      T3: `echo draft > T3.txt; git stash -qu -- T3.txt; ${good}`,
      T4: `${good}; echo "- [x] [T9] Mine" >> plan.md; mkdir -p ${FOLDER}; echo "A note" >> ${SCRATCHPAD}`,
    },
    expected: {
      code: 0,
      stashes: [expect.stringContaining("WIP on main")],
      notes: "A note\n",
      undone: ["A new stash was taken", "HEAD was moved", "The stash", "Undid an edit to plan.md"],
    },
  },
  "a file that a check made is committed by the task that edits it": {
    plan: side("Plain", "Lock"),
    settings: { checks: { task: { lock: "test -e deps.lock || echo locked > deps.lock", test: CHECK } } },
    agent: { T2: "echo more >> deps.lock" },
    expected: { code: 0, commits: ["Plain: T1.txt plan.md", "Lock: deps.lock plan.md"] },
  },
  "a retry, a removed test, a question and a task that changes nothing": {
    plan: checklist(...["Retry", "Cheat", "Ask", "Idle"].map((title) => `${title}\n  Depends: none`)),
    files: { "a.test.js": 'test("adds", () => expect(add(1, 2)).toBe(3));\n' },
    agent: {
      T1: [bad(), good],
      T2: `${good}; rm a.test.js`,
      T3: `${good}; ${say("PAWL: BLOCKED which one?")}`,
      T4: say("PAWL: UNCHANGED it is there"),
    },
    expected: {
      code: 3,
      tasks: { T1: "done 2 checked", T2: "done 1 checked", T3: "blocked 1", T4: "done 1 found" },
      calls: ["review T2", "review T4", "work T1", "work T1", "work T2", "work T3", "work T4"],
    },
  },
};

/** Work lands in the order that it ends, so each agent ends after the one before it. */
const inOrder = ({ T1 = good, ...later }) => ({
  T1,
  ...Object.fromEntries(Object.entries(later).map(([id, step]) => [id, `${step}\n${after(`T${id.slice(1) - 1}`)}`])),
});

async function outcomeAt(jobs, { before = ":", expected, agent, ...scenario }) {
  const p = project({ ...scenario, agent: inOrder(agent) });
  await p.sh(before);
  const { code, stdout } = await p.work("--jobs", String(jobs), "--json");
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.some(({ type }) => type === "jobs-started")).toBe(jobs > 1);
  const ids = p.git("rev-list", "--reverse", "HEAD").split("\n").slice(1);
  const show = (id, flag) => p.git("show", "--format=%s:", flag, id);
  return {
    code,
    tasks: await p.tasks(),
    calls: p.calls().sort(),
    commits: ids.map((id) => show(id, "--name-only").replace(/\s+/g, " ")),
    patches: ids.map((id) => show(id, "--patch")),
    status: p.git("status", "--porcelain", "--branch"),
    uncommitted: [p.git("diff"), p.git("diff", "--cached")],
    branches: p.git("branch", "--format=%(refname) %(subject)"),
    stashes: p.git("stash", "list", "--format=%gs").replace(/: \w+/g, "").split("\n"),
    worktrees: p.git("worktree", "list").split("\n").length,
    notes: expected.notes && p.read(SCRATCHPAD),
    undone: events
      .flatMap(({ data }) => data?.undone ?? [])
      .map((line) => UNDONE.exec(line)?.[0] ?? line)
      .sort(),
  };
}

test.for(Object.keys(SCENARIOS))("one job and two leave the same commits and state of git: %s", async (name) => {
  const [alone, together] = await Promise.all([1, 2].map((jobs) => outcomeAt(jobs, SCENARIOS[name])));
  expect(together).toEqual(alone);
  expect(alone).toMatchObject(SCENARIOS[name].expected);
});
