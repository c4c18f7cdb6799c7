import { describe, expect, test } from "vitest";
import { knownEpics } from "../../src/delivery/epic/cache.ts";
import { findRepository } from "../../src/workspace/repository.ts";
import { FORGES, ONE_FORGE, useForge } from "../forge/forges.ts";
import { exited, planOf } from "../issue/support.ts";
import {
  breaks,
  labelsOn,
  markerOn,
  mergedOn,
  NO_POLL,
  needs,
  newEpic,
  pullOf,
  watchGit,
  worktreesOf,
  writeStory,
} from "./support.ts";

describe.each(ONE_FORGE)("a large epic on %s", (kind) => {
  const newHub = useForge(kind);

  test("of ten stories with one failure, all that do not depend on it are merged", async () => {
    const hub = await newHub(NO_POLL);
    const bodies = ["", needs(1), needs(1), needs(2, 3), needs(1), needs(5), needs(6), needs(4, 5), "", needs(9)];
    const epic = await newEpic(hub, bodies, kind === "github" ? "See the sub-issues." : undefined);
    if (kind === "github") for (let story = 1; story <= 10; story++) await hub.addSubIssue(epic, story);
    await hub.blockBy(9, 7);
    const needsDeps = '[ "$PAWL_ISSUE" != 4 ] || cat story-1.txt story-2.txt story-3.txt || exit 1';
    const clone = hub.clone({ agent: { work: `${needsDeps}\n${breaks(5)}` } });

    const run = await clone.pawl(...`epic ${epic} --merge --jobs 3 --yes --max-retries 0 --json`.split(" "));
    expect(run.code, run.stderr).toBe(3);
    expect(mergedOn(hub), run.stderr + run.stdout.trim().split("\n").at(-1)).toEqual([1, 2, 3, 4]);
    expect((await hub.pulls()).map(({ merged_at }) => Boolean(merged_at))).toEqual(Array(4).fill(true));
    const states = [...Array(4).fill("merged"), "ejected", ...Array(5).fill("blocked")];
    expect(Object.values((await markerOn(hub, epic, "state")).stories)).toEqual(states);
    const labels = [...Array(4).fill([]), ["needs-human"], ...Array(5).fill(["blocked-by:#5"])];
    expect(await labelsOn(hub, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)).toEqual(labels);
    expect(await markerOn(hub, epic, "bprop")).toBeUndefined();
    expect([hub.git("for-each-ref", "refs/pawl/claims"), clone.git("status", "--porcelain")]).toEqual(["", ""]);
    expect(worktreesOf(clone)).toEqual([5]);
    expect(clone.git("show", "refs/pawl/worktrees/4:story-4.txt")).toBe("4 works");

    const events = JSON.parse(`[${run.stdout.trim().split("\n")}]`);
    expect(events.flatMap(({ type, issue }) => (type === "task-done" ? issue : [])).sort()).toEqual([1, 2, 3, 4]);
    expect(events.at(-1)).toMatchObject({ type: "epic-ended", status: { verdict: "BLOCKED" } });
    expect(knownEpics(await findRepository(clone.root, clone.env))).toEqual([events.at(-1).status]);
  });

  test("a cycle and an unknown story are named, and nothing is written", async () => {
    const hub = await newHub();
    const epic = String(await newEpic(hub, [needs(2), needs(1)]));
    const clone = hub.clone();
    expect(await clone.pawl("epic", epic, "--yes")).toMatchObject(exited(2, "#1 → #2 → #1"));
    await hub.call(`PATCH ~/issues/${epic}`, { body: "- [ ] #77" });
    expect(await clone.pawl("epic", epic, "--yes")).toMatchObject(exited(2, "#77, which does not exist"));
    expect([hub.writes, clone.calls()]).toEqual([[], []]);
  });
});

describe.each(FORGES)("an epic on %s", (kind) => {
  const newHub = useForge(kind);

  test("a story is stacked on its dependency, within 200 git processes, and another clone retargets it after a squash", async () => {
    const hub = await newHub(NO_POLL);
    const epic = String(await newEpic(hub, ["", needs(1)]));
    const agent = { plan: planOf("One", "Two"), T1: writeStory, T2: 'echo "$PAWL_ISSUE" >> shared' };
    const first = hub.clone({ agent });
    const gitCommands = watchGit(first);
    expect(await first.pawl("epic", epic, "--yes")).toMatchObject(exited(0, "0 of 2 merged"));
    expect(gitCommands().filter((line) => line.includes(" commit --quiet"))).toHaveLength(4);
    expect(gitCommands().length, gitCommands().join("\n")).toBeLessThanOrEqual(200);
    expect((await pullOf(hub, 2)).base.ref).toBe("feat/1-story-1");

    await hub.merge((await pullOf(hub, 1)).number, "squash");
    const other = hub.clone({ agent });
    expect(await other.pawl("epic", epic, "--yes", "--merge")).toMatchObject(exited(0, "2 of 2 merged"));
    expect([(await pullOf(hub, 2)).base.ref, hub.git("show", "main:shared")]).toEqual(["main", "1\n2"]);
    expect([other.calls().filter((call) => call.startsWith("work")), (await hub.issue(epic)).state]).toEqual([
      [],
      "closed",
    ]);
  });
});
