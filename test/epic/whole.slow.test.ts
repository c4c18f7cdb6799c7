import { describe, expect, test } from "vitest";
import { knownEpics } from "../../src/runner/epic/cache.ts";
import { findRepository } from "../../src/workspace/repository.ts";
import { FORGES, useForge } from "../forge/forges.ts";
import { labelsOn, markerOn, newEpic, worktreesOf, writeStory } from "./support.ts";

describe.each(FORGES)("an epic on %s", (kind) => {
  const newHub = useForge(kind);

  test("of ten stories with one failure, all that do not depend on it are merged", async () => {
    const hub = await newHub({ settings: { forge: { poll: "5s" } } });
    const needs = (...deps) => `Depends on ${deps.map((dep) => `#${dep}`).join(" and ")}.`;
    const bodies = ["", needs(1), needs(1), needs(2, 3), needs(1), needs(5), needs(6), needs(4, 5), "", needs(9)];
    const epic = await newEpic(hub, bodies, kind === "github" ? "See the sub-issues." : undefined);
    if (kind === "github") for (let story = 1; story <= 10; story++) await hub.addSubIssue(epic, story);
    await hub.blockBy(9, 7);
    const needsDeps = '[ "$PAWL_ISSUE" != 4 ] || cat story-1.txt story-2.txt story-3.txt || exit 1';
    const work = `${needsDeps}\n${writeStory}\n[ "$PAWL_ISSUE" != 5 ] || echo BROKEN > story-5.txt`;
    const clone = hub.clone({ agent: { work } });

    const run = await clone.pawl(
      "epic",
      String(epic),
      "--merge",
      "--jobs",
      "3",
      "--yes",
      "--max-retries",
      "0",
      "--json",
    );
    expect(run.code, run.stderr).toBe(3);
    expect(hub.git("ls-tree", "--name-only", "main").match(/story-\d+/g)).toEqual(
      [1, 2, 3, 4].map((n) => `story-${n}`),
    );
    expect((await hub.pulls()).map(({ merged_at }) => Boolean(merged_at))).toEqual(Array(4).fill(true));
    const states = [...Array(4).fill("merged"), "ejected", ...Array(5).fill("blocked")];
    expect(Object.values((await markerOn(hub, epic, "state")).stories)).toEqual(states);
    expect(await labelsOn(hub, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)).toEqual([
      ...Array(4).fill([]),
      ["needs-human"],
      ...Array(5).fill(["blocked-by:#5"]),
    ]);
    expect(await markerOn(hub, epic, "bprop")).toBeUndefined();
    expect(hub.git("for-each-ref", "refs/pawl/claims")).toBe("");
    expect(Object.keys(worktreesOf(clone))).toEqual(["5"]);
    expect(clone.git("status", "--porcelain")).toBe("");

    const events = run.stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(
      events
        .filter(({ type }) => type === "task-done")
        .map(({ issue }) => issue)
        .sort(),
    ).toEqual([1, 2, 3, 4]);
    expect(events.at(-1)).toMatchObject({ type: "epic-ended", status: { verdict: "BLOCKED" } });
    expect(knownEpics(await findRepository(clone.root, clone.env))).toEqual([events.at(-1).status]);
  }, 600_000);
});
