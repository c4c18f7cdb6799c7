import fc from "fast-check";
import { expect, test } from "vitest";
import { CALL_USD, live } from "./world.ts";

const task = fc.record({ parallel: fc.constantFrom(undefined, "P"), verify: fc.constantFrom([], ["verify"]) });
const worlds = fc.record({
  tasks: fc
    .tuple(fc.array(task, { minLength: 1, maxLength: 5 }), fc.boolean())
    .map(([tasks, hasPhases]) =>
      tasks.map((each, at) => ({ ...each, id: `T${at + 1}`, phase: hasPhases ? `P${at >> 1}` : undefined })),
    ),
  terms: fc.record({
    retries: fc.integer({ min: 0, max: 3 }),
    blockers: fc.integer({ min: 1, max: 3 }),
    cycles: fc.integer({ min: 0, max: 3 }),
    jobs: fc.integer({ min: 1, max: 3 }),
    tries: fc.integer({ min: 1, max: 3 }),
    maxCost: fc.constantFrom(undefined, undefined, 2, 5),
  }),
  random: fc
    .infiniteStream(fc.noBias(fc.nat(9999)), { noHistory: true })
    .map((numbers) => () => numbers.next().value / 10_000),
});

/** Also fails if the worlds never reach what the property is about. */
function forAllRuns(check) {
  const verdicts = new Set();
  const property = fc.property(worlds, (world) => {
    const { state, events } = live(world);
    for (const { verdict } of events) verdicts.add(verdict);
    check(events, state, world.terms);
  });
  fc.assert(property, { seed: 6, numRuns: Number(process.env.RUNS ?? 500) });
  expect([...verdicts]).toEqual(expect.arrayContaining(["COMPLETED", "BLOCKED", "INCOMPLETE", "WAITING"]));
}

const isGreen = ({ results }) => results?.every(({ status }) => status === "passed");
const isBy = (events, result, purpose) =>
  result.type === "check-ended" && events[result.intent - 1].purpose === purpose;

test("honest verdict: COMPLETED comes only after all tasks, then green final checks, a clean review and compounding", () => {
  forAllRuns((all, state) => {
    const end = all.findIndex(({ verdict }) => verdict === "COMPLETED");
    if (end < 0) return;
    const events = all.slice(0, end);
    const last = (isIt) => events.findLastIndex(isIt);
    const edited = last(({ type }) => ["attempt-started", "task-done", "restore-ended"].includes(type));
    const verified = last((event) => isBy(events, event, "gate"));
    const reviewed = last(({ type }) => type === "review-taken");

    expect([...state.tasks.values()].filter(({ state }) => state !== "done")).toEqual([]);
    expect(edited < verified && verified < reviewed).toBe(true);
    expect([events[events[verified].intent - 1].tier, isGreen(events[verified])]).toEqual(["final", true]);
    expect(events[reviewed].findings).toEqual([]);
    expect(events.filter(({ type }) => type === "draft-waived").map(({ draft }) => draft)).toEqual([
      "discover",
      "plan",
    ]);
    expect(last(({ type, topic }) => type === "compound-skipped" || topic === "compound")).toBeGreaterThan(0);
  });
});

test("earned ticks: a task is done only when its checks have passed on the tree as it is", () => {
  forAllRuns((events) => {
    let [tree, green] = [];
    for (const event of events) {
      if (!event.type.startsWith("job-") && event.type !== "merge-ended") tree = event.tree ?? tree;
      if (isBy(events, event, "task")) green = isGreen(event) && [tree, events[event.intent - 1].tasks.at(-1)];
      if (event.type === "task-done") expect(green).toEqual([tree, event.task]);
    }
  });
});

test("bounded spend: no limit is passed, whatever fails and however often the command is repeated", () => {
  forAllRuns((events, state, { retries, cycles, blockers, jobs, tries, maxCost = Number.POSITIVE_INFINITY }) => {
    for (const { attempts } of state.tasks.values()) expect(attempts).toBeLessThanOrEqual(retries + 1);
    for (const used of state.gate.cycles.values()) expect(used).toBeLessThanOrEqual(cycles);
    // The calls that are under way when the limit is reached go on to their end.
    expect(state.spent.usd ?? 0).toBeLessThan(maxCost + Math.max(jobs, tries) * CALL_USD);
    const blocks = events.filter(({ type, task }) => type === "task-blocked" && !state.tasks.get(task).repair);
    expect(blocks.length).toBeLessThanOrEqual(blockers);
  });
});
