// The real core and the workflow's own pacing, with simulated workers, forge and clock.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decideEpic } from "../src/core/epic/decide.ts";
import { fullPace, GITHUB_PACE } from "../src/core/epic/pace.ts";
import { withRunProgress } from "../src/core/epic/states.ts";
import { freshState, recordCost, recordEnded, roomFor, runOf } from "../src/fleet/workflow/state.ts";
import { LEASES_PER_MIRROR } from "../src/forge/claims.ts";

const [STORIES, WORKERS] = [1000, 100];
const [MINUTE, HOUR] = [60_000, 3_600_000];
const MIRROR_MS = LEASES_PER_MIRROR * 10 * MINUTE;
const numbers = Array.from({ length: STORIES }, (_, at) => at + 1);
/** Chains of four, a hundred apart. */
const graph = Object.fromEntries(numbers.map((story) => [story, story % 400 > 100 ? [story - 100] : []]));

/** The times of a story's writes: 3 to claim, the design, the plan, an edit for each task, the lease, and 5 to end. */
function writesOf(story, start) {
  const tasks = 3 + ((story * 7) % 8);
  const ticks = Array.from({ length: tasks }, (_, at) => start + (6 + 5 * (at + 1)) * MINUTE);
  const end = ticks.at(-1) + 8 * MINUTE;
  const mirrors = Array.from({ length: (end - start) / MIRROR_MS }, (_, at) => start + (at + 1) * MIRROR_MS);
  return [...Array(3).fill(start), start + 3 * MINUTE, start + 6 * MINUTE, ...ticks, ...mirrors, ...Array(5).fill(end)];
}

function simulate(perHour) {
  const stories = Object.fromEntries(numbers.map((story) => [story, { title: "", isOpen: true, labels: [], usd: 0 }]));
  const view = { epic: 0, trunk: "main", graph, stories };
  const state = { ...freshState(), flags: { merge: true }, pace: perHour && fullPace(perHour, 0) };
  const working = new Map();
  const times = [];
  let [now, busiest] = [0, 0];
  for (let isOver = false; !isOver; now += MINUTE) {
    for (const [story, writes] of working) {
      if (writes.at(-1) > now) continue;
      working.delete(story);
      stories[story].isOpen = false;
      state.ended.push({ story, writes: writes.length });
    }
    const hasChanges = recordEnded(state, now).length > 0;
    for (let looks = 0; looks === 0 ? hasChanges || roomFor(state, now) > 0 : looks < 5 && !perHour; looks++) {
      const run = runOf(state);
      for (const action of decideEpic(withRunProgress(view, run), run)) {
        isOver ||= action.type === "end";
        if (action.type === "record") view.record = times.push(now) && action.record;
        if (action.type === "start" && roomFor(state, now) > 0) state.running[action.story] = { hasBegun: false };
      }
      for (const story of runOf(state).running.filter((each) => !working.has(each))) {
        if (working.size === WORKERS) break;
        recordCost(state, story, { usd: 0, tokens: 0 }, now);
        times.push(...working.set(story, writesOf(story, now)).get(story));
      }
    }
    busiest = Math.max(busiest, working.size);
  }
  times.sort((one, other) => one - other);
  const peak = (ms) =>
    Math.max(...[...new Set(times)].map((from) => times.filter((at) => at >= from && at < from + ms).length));
  return [Math.round(now / HOUR), busiest, peak(HOUR), peak(MINUTE)];
}

test("1,000 stories on 100 workers stay under GitHub's limits, as the docs say", () => {
  const rows = { "`forge.pace: 350`": simulate(GITHUB_PACE), "No pacing": simulate() };
  const [, , perHour, perMinute] = rows["`forge.pace: 350`"];
  expect([perHour < 500, perMinute < 80]).toEqual([true, true]);
  const docs = readFileSync(new URL("../docs/fleet.md", import.meta.url), "utf8");
  const table = Object.entries(rows).map(([name, figures]) => `| ${[name, ...figures].join(" | ")} |`);
  expect(docs).toContain(table.join("\n"));
});
