import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { showEpicEnding } from "../../src/cli/show-epic.ts";
import { isBudgetSpent, storyBudget } from "../../src/core/epic/budget.ts";
import { decideEpic } from "../../src/core/epic/decide.ts";
import { descendants, storiesOf } from "../../src/core/epic/graph.ts";
import { recordOf, stateOf } from "../../src/core/epic/states.ts";
import { describeEpic } from "../../src/core/epic/status.ts";
import { isWorktreeObsolete } from "../../src/core/epic/worktrees.ts";
import { statusChanges } from "../../src/delivery/epic/status-changes.ts";

const pull = (story, state, base) => ({
  branch: `b${story}`,
  verified: "v",
  pull: { number: 100 + story, url: "", state, head: "v", base },
});
const ready = (story, base = "main") => pull(story, "open", base);
const merged = (story, base = "main") => pull(story, "merged", base);
const ejected = { labels: ["needs-human"] };
const blocked = (by) => ({ labels: [`blocked-by:#${by}`] });
const claim = (state, isThisClone = false) => ({ claim: { state, isThisClone } });

/** A view whose state marker is up to date, unless `record` says otherwise. */
function epic(graph, facts = {}, { record, ...more } = {}) {
  const story = (number) => [number, { title: "", isOpen: true, labels: [], usd: 0, ...facts[number] }];
  const view = { epic: 1, trunk: "main", graph, stories: Object.fromEntries(storiesOf(graph).map(story)), ...more };
  return { ...view, record: { ...recordOf(view, undefined), ...record } };
}
const decide = (view, run) => decideEpic(view, { jobs: 9, merge: false, running: [], turns: {}, ...run });
const starts = (view, run) =>
  decide(view, run).flatMap((action) => (action.type === "start" ? `${action.story} on ${action.footing.base}` : []));
const done = (...stories) =>
  Object.fromEntries(
    stories.map((story) => [
      story,
      { footing: { base: "main", merged: [] }, verdict: "COMPLETED", reason: "", hints: [] },
    ]),
  );

describe("starting", () => {
  test("a story starts once its own dependencies allow, whatever else runs, up to the jobs", () => {
    const view = epic({ 2: [], 3: [], 4: [2], 5: [3], 6: [] }, { 2: merged(2), 3: claim("live", true) });
    expect(starts(view, { running: [3] })).toEqual(["6 on main", "4 on main"]);
    expect(starts(view, { running: [3], jobs: 2 })).toEqual(["6 on main"]);
  });

  test("bounded spend: none starts after --until", () => {
    expect(decide(epic({ 2: [] }), { isPastDeadline: true })).toMatchObject([
      { type: "end", verdict: "INCOMPLETE", reason: expect.stringContaining("--until") },
    ]);
  });

  test("re-entry finishes the labelling first, then this clone's claims, stale claims and new work", () => {
    const graph = { 2: [], 3: [], 4: [], 5: [], 6: [], 7: [6] };
    const facts = { 3: claim("stale"), 4: claim("stale", true), 5: claim("live"), 6: ejected };
    expect(decide(epic(graph, facts, { walking: 6 }))).toEqual([
      { type: "label-dependents", ejected: 6, descendants: [7], labelled: [] },
    ]);
    const walked = epic(graph, { ...facts, 7: blocked(6) }, { record: { labelled: { 6: [7] } } });
    expect(starts(walked)).toEqual(["4 on main", "3 on main", "2 on main"]);
    expect(decide(walked).at(-1)).toEqual({ type: "wait", elsewhere: [5] });
  });

  test("a story that a person closed is not started or is stopped, and frees its dependants", () => {
    const view = epic({ 2: [], 3: [2], 4: [] }, { 2: { isOpen: false }, 4: { isOpen: false } });
    expect(decide(view, { running: [4] })).toMatchObject([{ type: "stop", story: 4 }, { story: 3 }, { type: "wait" }]);
  });

  test("it is shown as closed, also if it has a pull request, and is worked on again once it is reopened", () => {
    const graph = { 2: [], 3: [] };
    const view = epic(graph, { 2: { ...ready(2), isOpen: false }, 3: { ...merged(3), isOpen: false } });
    const statusOf = (seen, ending) => describeEpic(seen, { title: "", url: "", worktrees: {} }, ending);
    const status = statusOf(view, decide(view).at(-1));
    let text = "";
    const line = (...parts) => (text += `${parts.map((part) => [part].flat().at(-1)).join("")}\n`);
    showEpicEnding({ line }, status, "pawl epic 1");
    expect(text).toMatch(/#2 +\(closed\)\n.*#3 +\(merged\)\n/);
    expect(text).toMatch(/1 of 2 merged, 1 closed\.\n *Every story is merged or closed\.\n$/);
    const before = statusOf(epic(graph, { 2: ready(2), 3: merged(3) }));
    expect(statusChanges(status, before)).toMatchObject([{ issue: 2, message: "Closed, with nothing merged." }]);

    expect(starts(epic(graph, {}, { record: view.record }))).toEqual(["2 on main"]);
  });

  test("the cost limit counts every story, and outlives the flag", () => {
    const view = (maxCost) =>
      epic({ 2: [], 3: [] }, { 2: { ...merged(2), usd: 3 }, 3: { usd: 1 } }, { record: { maxCost } });
    expect(decide(view(10))).toContainEqual(expect.objectContaining({ story: 3, maxCost: 7 }));
    expect(decide(view(4)).at(-1)).toMatchObject({
      verdict: "INCOMPLETE",
      reason: "The epic has cost $4.00, and its limit is $4.00.",
    });
  });
});

describe("the cost limit", () => {
  const view = epic({ 2: [], 3: [] }, { 2: { usd: 3 }, 3: { ...ready(3), usd: 1 } });

  test.each([
    ["there is none", {}, undefined, undefined],
    ["the flag gives it", { maxCost: 10 }, undefined, 6],
    ["the state marker outranks the flag", { maxCost: 10 }, 5, 1],
    ["a cost that is not pushed yet counts", { maxCost: 10, spent: { 2: 8 } }, undefined, 1],
    ["the forge knows of more than this run", { maxCost: 10, spent: { 2: 1 } }, undefined, 6],
    ["it is overrun", { maxCost: 2 }, undefined, 0],
  ])("what is left when %s", (_, run, maxCost, left) => {
    const marked = { ...view, record: { ...view.record, maxCost } };
    // Story 3 has spent 1.
    const { maxCost: own } = storyBudget(marked, run, 3);
    expect([own && own - 1, isBudgetSpent(marked, run)]).toEqual([left, left === 0]);
  });

  test("bounded spend: tokens are limited as dollars are, and recorded while they are", () => {
    const used = epic({ 2: [], 3: [] }, { 2: { ...merged(2), tokens: 700 }, 3: { tokens: 100 } });
    const actions = decide(used, { maxTokens: 1000 });
    expect(actions).toContainEqual(expect.objectContaining({ story: 3, maxTokens: 300 }));
    expect(actions[0].record).toMatchObject({ maxTokens: 1000, tokens: { 2: 700, 3: 100 } });
    expect(decide(used, { maxTokens: 1000, tokens: { 3: 300 } }).at(-1)).toMatchObject({
      verdict: "INCOMPLETE",
      reason: "The epic has used 1,000 tokens, and its limit is 1,000.",
    });
  });

  test("bounded spend: at the limit only a story that is ready starts, to be merged", () => {
    expect(starts(view, { maxCost: 4, merge: true })).toEqual(["3 on main"]);
  });

  test.each([
    [4, "The epic has cost $4.00, and its limit is $4.00."],
    [9, "#2: It stopped.\n#3: It stopped."],
  ])("with a limit of %s, stories that stopped short are explained by %j", (maxCost, reason) => {
    const stopped = { ...done(2)[2], verdict: "INCOMPLETE", reason: "It stopped." };
    const turns = { 2: stopped, 3: stopped };
    expect(decide(view, { maxCost, turns }).at(-1)).toMatchObject({ verdict: "INCOMPLETE", reason });
  });
});

describe("stacking", () => {
  test("a story goes on the branch that holds all its dependencies, and is not merged into it", () => {
    const view = epic({ 2: [], 3: [2], 4: [2, 3] }, { 2: ready(2), 3: ready(3, "b2") });
    const turns = { ...done(2), 3: { ...done(3)[3], footing: { base: "b2", merged: [] } } };
    expect(decide(view, { turns, merge: true })[0]).toMatchObject({ story: 4, footing: { base: "b3" }, merge: false });
  });

  test("dependencies on separate branches wait for a person", () => {
    const view = epic({ 2: [], 3: [], 4: [2, 3] }, { 2: ready(2), 3: ready(3) });
    expect(decide(view, { turns: done(2, 3) })).toMatchObject([
      { verdict: "WAITING", reason: "#4 needs #2 and #3, which are on separate branches." },
    ]);
  });

  test("a head that was not verified is nothing to build on", () => {
    const view = epic({ 2: [], 3: [2] }, { 2: { ...ready(2), verified: "older" } });
    expect(starts(view, { turns: done(2) })).toEqual([]);
  });

  test("a merge of its dependency gives a story another run, on the default branch", () => {
    const turns = { 3: { ...done(3)[3], footing: { base: "b2", merged: [] } } };
    expect(starts(epic({ 2: [], 3: [2] }, { 2: merged(2), 3: ready(3, "b2") }), { turns })).toEqual(["3 on main"]);
  });

  test("work that a person merged into the branch below is found there", () => {
    const view = epic({ 2: [], 3: [2], 4: [3] }, { 2: ready(2), 3: merged(3, "b2") });
    expect(starts(view, { turns: done(2) })).toEqual(["4 on b2"]);
  });
});

describe("after an ejection", () => {
  const graph = { 2: [], 3: [2], 4: [3] };
  const record = { labelled: { 2: [3, 4] } };

  test.each([merged(2), {}])("the labels go once it is merged or its own label is gone", (facts) => {
    expect(decide(epic(graph, { 2: facts, 3: blocked(2), 4: blocked(2) }, { record }))).toEqual([
      { type: "unblock", story: 3, blocker: 2 },
      { type: "unblock", story: 4, blocker: 2 },
    ]);
  });

  test("a story whose label a person removed goes on, and not on the ejected branch", () => {
    expect(starts(epic(graph, { 2: { ...ready(2), ...ejected }, 4: blocked(2) }, { record }))).toEqual(["3 on main"]);
  });

  test("so does one that maverick had labelled", () => {
    const theirs = { stories: { 2: "ejected", 3: "blocked", 4: "blocked" }, labelled: undefined };
    expect(decide(epic(graph, { 2: ejected, 4: blocked(2) }, { record: theirs }))).toMatchObject([
      { type: "label-dependents", labelled: [3, 4] },
    ]);
  });

  test("a label that a person put on stays", () => {
    expect(decide(epic({ 2: [], 3: [] }, { 2: ready(2), 3: blocked(2) }), { turns: done(2) })).toMatchObject([
      { verdict: "BLOCKED", reason: "#3 is labelled as blocked by #2." },
    ]);
  });
});

test.each([
  ["merged", merged(2), true],
  ["ejected", ejected, false],
  ["blocked", blocked(9), true],
  ["in flight here", claim("live", true), false],
  ["in flight elsewhere", claim("live"), true],
  ["left by a dead run", claim("stale"), false],
])("the worktree of a story that is %s", (_, facts, isObsolete) => {
  expect(isWorktreeObsolete(epic({ 2: [] }, { 2: facts }), 2)).toBe(isObsolete);
});

test("any epic, with any failures and crashes, merges just what depends on no failure, each after its dependencies", () => {
  const story = fc.record({ deps: fc.array(fc.nat(), { maxLength: 3 }), fails: fc.nat(4).map((n) => n === 0) });
  const given = [fc.array(story, { minLength: 1, maxLength: 12 }), fc.integer({ min: 1, max: 4 }), fc.array(fc.nat(7))];
  const property = fc.property(...given, (stories, jobs, dice) => {
    const graph = Object.fromEntries(
      stories.map(({ deps }, at) => [at + 2, at ? deps.map((dep) => (dep % at) + 2) : []]),
    );
    const failing = storiesOf(graph).filter((number) => stories[number - 2].fails);
    const view = epic(graph);
    let run = { jobs, merge: true, running: [], turns: {} };
    const footings = {};
    const shell = {
      "label-dependents"({ ejected, descendants, labelled }, crashes) {
        view.walking = ejected;
        for (const each of descendants.filter((one) => !labelled.includes(one))) {
          view.stories[each].labels = [...new Set([...view.stories[each].labels, `blocked-by:#${ejected}`])];
          if (crashes) return;
        }
        Object.assign(view, { record: recordOf(view, undefined, ejected), walking: undefined });
      },
      record: ({ record }) => Object.assign(view, { record }),
      start({ story, footing }) {
        expect(graph[story].map((dep) => stateOf(view, dep)).filter((state) => state !== "merged")).toEqual([]);
        expect(run.running.push(story)).toBeLessThanOrEqual(jobs);
        footings[story] = footing;
        Object.assign(view.stories[story], claim("live", true));
      },
      wait(_, crashes, die) {
        if (crashes) return;
        const [story] = run.running.splice(die % run.running.length, 1);
        const fails = failing.includes(story);
        Object.assign(view.stories[story], { claim: undefined }, fails ? ejected : merged(story));
        run.turns[story] = {
          footing: footings[story],
          verdict: fails ? "BLOCKED" : "COMPLETED",
          reason: "",
          hints: [],
        };
      },
    };
    let end;
    for (let step = 0; !end; step++) {
      expect(step).toBeLessThan(200);
      const die = dice[step] ?? 1;
      for (const action of decideEpic(structuredClone(view), run)) {
        if (action.type === "end") end = action;
        else shell[action.type](action, die === 0, die);
      }
      if (die !== 0) continue;
      for (const story of run.running) Object.assign(view.stories[story], claim("stale", true));
      run = { ...run, running: [], turns: {} };
    }
    const behind = failing.flatMap((each) => descendants(graph, each));
    const expected = (each) => (behind.includes(each) ? "blocked" : failing.includes(each) ? "ejected" : "merged");
    expect(view.record.stories).toEqual(Object.fromEntries(storiesOf(graph).map((each) => [each, expected(each)])));
    expect(end).toMatchObject({ verdict: failing.length > 0 ? "BLOCKED" : "COMPLETED", closes: failing.length === 0 });
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});
