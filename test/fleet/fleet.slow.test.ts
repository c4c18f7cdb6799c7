import { describe, expect, test } from "vitest";
import { hasMerged, mergedOn, needs, newEpic, writeStory } from "../epic/support.ts";
import { IS_FULL, ONE_FORGE, useForge } from "../forge/forges.ts";
import { planOf } from "../issue/support.ts";
import { strays } from "../support/kills.ts";
import { lacks } from "../support/programs.ts";
import { hang, until } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";
import { TEMPORAL, useTemporal } from "./temporal.ts";

const STORIES = IS_FULL ? 12 : 4;

describe.skipIf(lacks(TEMPORAL)).each(ONE_FORGE)("a fleet, on Temporal and %s", (kind) => {
  const temporal = useTemporal();
  const newHub = useForge(kind);

  test(`kill anywhere: ${STORIES} stories on three workers, with one killed and the server restarted`, {
    timeout: 900_000,
  }, async () => {
    const hub = await newHub({ settings: { forge: { poll: "10s" } } });
    const epic = await newEpic(hub, [...Array(STORIES - 2).fill(""), needs(1, 2), needs(STORIES - 1)]);
    const clone = hub.clone({
      agent: {
        plan: `if [ "$PAWL_ISSUE" = 1 ]; then ${planOf("One", "Two")}else ${planOf("One")}fi`,
        T1: `${writeStory}; echo "$PAWL_ISSUE" >> "$BOX/worked"`,
        T2: [`pwd > "$BOX/where"; ${hang}`, "echo more >> story-1.txt"],
      },
    });
    const args = ["epic", String(epic), "--temporal", temporal.address, "--yes", "--merge"];
    const first = clone.start(...args);
    await until(() => first.seen.stdout.includes("Waiting for a worker"), first);
    expect(await first.kill("SIGINT")).toMatchObject({
      code: 130,
      stdout: expect.stringContaining("The epic goes on"),
    });

    const dirs = [scratch(), scratch(), scratch()];
    const workers = await Promise.all(dirs.map((dir) => temporal.worker(clone, "--dir", dir, "--lease", "20s")));
    await until(() => clone.fromBox("hanging"));
    const [victim] = workers.splice(
      dirs.findIndex((dir) => clone.fromBox("where").startsWith(dir)),
      1,
    );
    await victim.kill();
    const attached = clone.start(...args.slice(0, 4));
    await until(() => hasMerged(hub, STORIES / 4), attached);
    await temporal.restart();

    const { code, output } = await attached.ended;
    expect(code, output).toBe(0);
    expect([mergedOn(hub).length, hub.git("show", "main:story-1.txt")]).toEqual([STORIES, "1 works\nmore"]);
    expect((await hub.pulls()).map(({ title }) => title).sort()).toEqual(
      mergedOn(hub)
        .map((story) => `Story ${story}`)
        .sort(),
    );
    // A task that was cut short before its push may be done again. One that was pushed would be committed twice.
    expect(clone.fromBox("worked").match(/^1$/gm)).toHaveLength(1);
    expect(hub.git("log", "--format=%s", "main").match(/^One$/gm)).toHaveLength(STORIES);

    const drained = await Promise.all(workers.map((worker) => worker.kill("SIGTERM")));
    expect(drained.map(({ code }) => code)).toEqual([0, 0]);
    await until(() => strays(clone).length === 0);
    const runs = await temporal.histories(hub.repo);
    expect(runs.filter(({ workflowId }) => workflowId.endsWith(`/${epic}`)).length).toBeGreaterThan(1);
  });
});
