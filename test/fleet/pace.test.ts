import { expect, test } from "vitest";
import { fullPace, WRITES_PER_RUN } from "../../src/core/epic/pace.ts";
import { freshState, recordCost, recordEnded, roomFor } from "../../src/fleet/workflow/state.ts";

const HOUR = 3_600_000;

test("stories start in a small burst, then at the pace, less what they really wrote", () => {
  const state = { ...freshState(), pace: fullPace(2 * WRITES_PER_RUN, 0) };
  // Time with no worker saves up nothing more.
  expect(roomFor(state, 9 * HOUR)).toBe(5);
  for (const story of [1, 2, 3, 4, 5]) state.running[story] = { hasBegun: false };
  expect(roomFor(state, 9 * HOUR)).toBe(0);
  for (const story of [1, 2, 3, 4, 5]) recordCost(state, story, { usd: 0, tokens: 0 }, 9 * HOUR);
  expect([roomFor(state, 9 * HOUR), roomFor(state, 10 * HOUR)]).toEqual([0, 2]);
  state.ended.push({ story: 1, writes: 2 * WRITES_PER_RUN });
  recordEnded(state, 10 * HOUR);
  expect(roomFor(state, 10 * HOUR)).toBe(1);
});
