import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { markerTime } from "../../src/forge/markers.ts";
import { FORGES, ONE_FORGE, useForge } from "../forge/forges.ts";
import { runThroughWriteKills } from "../forge/kills.ts";
import { exited, kindsOn } from "../issue/support.ts";
import { hang, until } from "../support/project.ts";
import { cleanEnv } from "../support/scratch.ts";
import {
  breaks,
  commentsOn,
  labelsOn,
  markerOn,
  mergedOn,
  NO_POLL,
  needs,
  newEpic,
  postMarker,
  pullOf,
  worktreesOf,
  writeStory,
} from "./support.ts";

const FLAGS = ["--yes", "--merge", "--max-retries", "0"];

describe.each(FORGES)("re-entering an epic on %s", (kind) => {
  const newHub = useForge(kind);

  test("kill anywhere: at each kind of write, then a person's retry ends it", async () => {
    const hub = await newHub(NO_POLL);
    const epic = await newEpic(hub, ["", "", needs(2)]);
    const clone = hub.clone({ agent: { work: breaks(2) } });
    // The writes of a story by itself are covered with `pawl issue`.
    const isEpics = /maverick-(dag|state|bprop)|pawl:(ejected|blocked-by)|merge|labels$|DELETE .*comments/;
    const { code, output, killed } = await runThroughWriteKills(hub, clone, ["epic", String(epic), ...FLAGS], isEpics);
    expect(code, output).toBe(3);
    for (const write of ["maverick-dag", "maverick-bprop", "pawl:ejected", "/merge"]) expect(killed).toContain(write);
    for (const issue of [1, 2, 3, epic]) {
      const comments = await commentsOn(hub, issue);
      expect(comments).toEqual([...new Set(comments)]);
    }
    expect(await labelsOn(hub, 1, 2, 3)).toEqual([[], ["needs-human"], ["blocked-by:#2"]]);
    expect([mergedOn(hub), (await hub.pulls()).length, await markerOn(hub, epic, "bprop")]).toEqual([
      [1],
      1,
      undefined,
    ]);

    await hub.unlabel(2, "needs-human");
    clone.script({ work: writeStory });
    expect(await clone.pawl("epic", String(epic), ...FLAGS)).toMatchObject(exited(0, "3 of 3 merged"));
    expect([await labelsOn(hub, 2, 3), worktreesOf(clone)]).toEqual([[[], []], []]);
  });
});

describe.each(ONE_FORGE)("the markers, branches and worktrees of an epic on %s", (kind) => {
  const newHub = useForge(kind);

  test("one that maverick began keeps its graph, has its labelling finished, and loses a stale claim", async () => {
    const hub = await newHub(NO_POLL);
    const epic = await newEpic(hub, ["", "", "", ""], "The table is gone.");
    const deps = { 1: [], 2: ["1"], 3: ["2"], 4: [] };
    const stories = Object.fromEntries(Object.entries(deps).map(([id, each]) => [id, { deps: each, files: [] }]));
    await postMarker(hub, epic, "dag", { epic, stories });
    await postMarker(hub, epic, "state", {
      epic,
      stories: { 1: "ejected", 2: "blocked", 3: "pending", 4: "in_flight" },
    });
    await postMarker(hub, epic, "bprop", { ejected: "1", descendants: ["2", "3"], labelled: ["2"] });
    await postMarker(hub, 4, "lease", { instance_id: "gone", expires_at: markerTime(Date.now() - 1000) });
    for (const label of [
      [1, "needs-human"],
      [2, "blocked-by:#1"],
      [4, "claude-in-progress"],
    ])
      await hub.label(...label);
    await postMarker(hub, epic, "dag", { epic, stories: { 3: { deps: [], files: [] } } }, "stranger");

    const clone = hub.clone({ agent: { work: writeStory } });
    expect(await clone.pawl("epic", String(epic), ...FLAGS)).toMatchObject(exited(3, "#1 needs a person"));
    expect(await labelsOn(hub, 2, 3, 4)).toEqual([["blocked-by:#1"], ["blocked-by:#1"], []]);
    expect([mergedOn(hub), await markerOn(hub, epic, "bprop")]).toEqual([[4], undefined]);
  });

  // The first release wrote these, and was killed in the story's second task. Add samples, and never replace one.
  test("one that an earlier release left half done is finished, from its markers, its claim and its record", async () => {
    const stored = (name) => readFileSync(new URL(`fixtures/half-done/${name}`, import.meta.url));
    const hub = await newHub(NO_POLL);
    const epic = await newEpic(hub, [""]);
    const settings = hub.git("show", "main:pawl.yaml");
    execFileSync("git", ["fast-import", "--force", "--quiet"], {
      cwd: hub.bare,
      env: cleanEnv(),
      input: stored("origin.fast-export"),
    });
    for (const [issue, bodies] of Object.entries(JSON.parse(stored("comments.json")))) {
      for (const body of bodies) await hub.say(issue, body, "robot");
    }
    await hub.label(1, "claude-in-progress");

    const clone = hub.clone();
    clone.write({ "pawl.yaml": settings });
    const { code, output } = await clone.pawl("epic", String(epic), ...FLAGS);
    expect(code, output).toBe(0);
    expect(output).toMatch(/Took over the claim of instance 706ec8ce3c.*from the forge: working, 1 of 2 done/s);
    expect(clone.calls()).toEqual(["work T2", "review", "compound"]);
    expect(hub.git("log", "--topo-order", "--no-merges", "--format=%s", "main")).toBe("Two\nOne\nStart");
    expect([await kindsOn(hub), (await hub.comments(epic)).length, await labelsOn(hub, 1)]).toEqual([
      ["claim", "lease", "design", "plan", "summary"],
      2,
      [[]],
    ]);
  });

  test("a story is not stacked on a branch that lacks a merged dependency", async () => {
    const hub = await newHub(NO_POLL);
    const args = ["epic", String(await newEpic(hub, ["", "", needs(1, 2)])), "--yes", "--jobs", "2"];
    const clone = hub.clone({ agent: { work: `ls story-* > "$BOX/saw-$PAWL_ISSUE"; ${writeStory}` } });
    expect(await clone.pawl(...args)).toMatchObject(exited(5, "on separate branches"));
    await hub.merge((await pullOf(hub, 1)).number);
    expect(await clone.pawl(...args)).toMatchObject(exited(5, "lacks the merged work of #1"));
    expect((await clone.pawl(...args, "--merge")).code).toBe(0);
    expect(clone.fromBox("saw-3")).toBe("story-1.txt\nstory-2.txt\n");
  });

  test("honest verdict: a person's fix in an ejected story's worktree is merged only once it is committed", async () => {
    const told = { notify: { command: 'echo "$PAWL_TITLE" >> "$BOX/told"' } };
    const hub = await newHub({ settings: { ...NO_POLL.settings, ...told } });
    const args = ["epic", String(await newEpic(hub, [""])), ...FLAGS];
    const clone = hub.clone({ agent: { work: breaks(1) } });
    expect(await clone.pawl(...args)).toMatchObject(exited(3, 'pawl retry T1 --plan issue-1 "a hint"'));
    const { worktree } = JSON.parse((await clone.pawl("status", "--json")).stdout);
    await clone.sh(`echo mended > ${worktree}/story-1.txt; pawl retry T1 --plan issue-1`);
    clone.script({ work: "echo more > other.txt" });
    expect([await clone.pawl(...args), mergedOn(hub)]).toMatchObject([exited(5, "changes to story-1.txt"), []]);

    await clone.sh(`cd ${worktree}; git add story-1.txt; git commit -m Mend`);
    expect([(await clone.pawl(...args)).code, hub.git("show", "main:story-1.txt")]).toEqual([0, "mended"]);
    expect(clone.fromBox("told")).toMatch(/^#1 Demo: T1 is blocked$.*^Epic #2 The epic: COMPLETED$/ms);
    await clone.pawl("clean", "--yes");
    expect(clone.git("for-each-ref", "refs/pawl")).toBe("");
  });

  test("bounded spend: one `pawl retry` is one more turn, though a kill comes before the next ejection", async () => {
    const hub = await newHub(NO_POLL);
    const args = ["epic", String(await newEpic(hub, [""])), ...FLAGS];
    const clone = hub.clone({ agent: { work: breaks(1) } });
    const turns = () => clone.calls().filter((call) => call === "work T1").length;
    await clone.pawl(...args);
    await clone.pawl("retry", "T1", "--plan", "issue-1");
    const run = clone.start(...args);
    const isEjecting = ({ write = "" }) => turns() === 2 && /^DELETE .*comments|labels$/.test(write);
    hub.intercept = (request, pass) => (isEjecting(request) ? void run.child.kill("SIGKILL") : pass());
    expect((await run.ended).signal).toBe("SIGKILL");
    hub.intercept = undefined;
    expect([(await clone.pawl(...args)).code, turns()]).toEqual([3, 2]);
  });

  test("nothing lost: a worktree whose story another clone has finished goes to a ref", async () => {
    const hub = await newHub(NO_POLL);
    const args = ["epic", String(await newEpic(hub, [""])), ...FLAGS];
    const first = hub.clone({ agent: { work: `echo half > half.md; ${hang}` } });
    const run = first.start(...args);
    await until(() => first.fromBox("hanging"), run);
    await run.kill();

    const second = hub.clone({ agent: { work: writeStory } });
    expect(await second.pawl(...args)).toMatchObject(exited(0, "Took over the claim"));
    expect(second.calls()[0]).toBe("work T1");
    expect([(await first.pawl(...args)).code, worktreesOf(first)]).toEqual([0, []]);
    expect((await first.pawl("clean", "--yes")).stdout).toContain("never pushed");
    expect(first.git("show", "refs/pawl/worktrees/1:half.md")).toBe("half");
  });
});
