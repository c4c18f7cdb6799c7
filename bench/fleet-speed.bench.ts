// The same epic on 1, 2 and 4 workers, with agents that sleep. SLEEP is each story's seconds.
import { describe, expect, test } from "vitest";
import { mergedOn, newEpic, writeStory } from "../test/epic/support.ts";
import { useTemporal } from "../test/fleet/temporal.ts";
import { useForge } from "../test/forge/forges.ts";

const STORIES = 4;
const SLEEP = Number(process.env.SLEEP ?? 60);

describe("a fleet", () => {
  const temporal = useTemporal();
  const newHub = useForge("github");

  async function secondsOn(count) {
    const hub = await newHub({ settings: { forge: { poll: "5s" } } });
    const epic = await newEpic(hub, Array(STORIES).fill(""));
    const clone = hub.clone({ agent: { work: `sleep ${SLEEP}; ${writeStory}` } });
    const workers = await Promise.all(Array.from({ length: count }, () => temporal.worker(clone)));
    const start = performance.now();
    const { code } = await clone.pawl("epic", String(epic), "--temporal", temporal.address, "--yes", "--merge");
    const seconds = (performance.now() - start) / 1000;
    expect([code, mergedOn(hub).length]).toEqual([0, STORIES]);
    await Promise.all(workers.map((worker) => worker.kill("SIGTERM")));
    return seconds;
  }

  test("of four workers is at least 3.4 times as fast as one", async () => {
    const times = [await secondsOn(1), await secondsOn(2), await secondsOn(4)];
    for (const [at, time] of times.entries())
      console.info(`${2 ** at}: ${time.toFixed(0)} s, ${(times[0] / time).toFixed(2)}x`);
    expect(times[0] / times[2]).toBeGreaterThanOrEqual(3.4);
  });
});
