import { describe, expect, test } from "vitest";
import { ONE_FORGE, useForge } from "../forge/forges.ts";
import { exited } from "../issue/support.ts";
import { until } from "../support/project.ts";
import { labelsOn, mergedOn, newEpic, writeStory } from "./support.ts";

const LATER = "Please try again later";

describe.each(ONE_FORGE)("a merge that does not go through at once, on %s", (kind) => {
  const newHub = useForge(kind);

  /** `answer` gives the forge's objection to each try, counted from 1, or nothing to let it through. */
  async function objecting(answer) {
    const hub = await newHub({ settings: { forge: { poll: "1s" } } });
    const args = ["epic", String(await newEpic(hub, [""])), "--yes", "--merge"];
    let tries = 0;
    hub.intercept = async ({ url }, pass) => {
      const message = url.endsWith("/merge") && (await answer(++tries, hub));
      if (!message) return pass();
      return { status: 405, headers: { "content-type": "application/json" }, body: JSON.stringify({ message }) };
    };
    return { hub, args, clone: hub.clone({ agent: { work: writeStory } }), tries: () => tries };
  }

  test("is tried again while the forge puts it off, until a signal, and the next run goes on", async () => {
    let objection = LATER;
    const { hub, args, clone, tries } = await objecting(() => objection);
    const run = clone.start(...args);
    await until(() => tries() >= 4, run);
    expect([(await run.kill("SIGINT")).code, mergedOn(hub)]).toEqual([130, []]);

    const before = tries();
    const next = clone.start(...args);
    await until(() => tries() > before, next);
    objection = undefined;
    expect(await next.ended).toMatchObject(exited(0, "1 of 1 merged"));
  });

  test("waits for a person if a rule forbids it, and is blocked at the first try if git finds a conflict", async () => {
    const { hub, args, clone, tries } = await objecting(async (tries, hub) => {
      if (tries === 1) return "One approving review is required";
      await hub.commit("main", { "story-1.txt": "Someone was quicker\n" });
      return LATER;
    });
    expect(await clone.pawl(...args)).toMatchObject(exited(5, "One approving review is required"));
    expect(tries()).toBe(1);
    expect(await clone.pawl(...args)).toMatchObject(exited(3, "conflicts with main in story-1.txt"));
    expect([tries(), await labelsOn(hub, 1)]).toEqual([2, [["needs-human"]]]);
  });
});
