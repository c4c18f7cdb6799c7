import { describe, expect, test } from "vitest";
import { entriesInProgress } from "../../src/ledger/progress.ts";
import { FORGES, ONE_FORGE, useForge } from "../forge/forges.ts";
import { runThroughWriteKills } from "../forge/kills.ts";
import { bad, fail, good, hang, isAlive, until } from "../support/project.ts";
import { BRANCH, commentOn, commitsOn, exited, kindsOn, withIssue } from "./support.ts";

const LOGGED_OUT = fail("HTTP 401 Unauthorized");
const workOf = (clone) => clone.calls().filter((call) => call.startsWith("work"));

describe.each(FORGES)("resuming an issue on %s", (kind) => {
  const newHub = useForge(kind);

  test("kill anywhere: before and after each kind of write, nothing is doubled", async () => {
    const { hub, machine } = await withIssue(newHub);
    const clone = machine();
    const { code, output, killed } = await runThroughWriteKills(hub, clone, ["issue", "1", "--yes"]);
    expect(code, output).toBe(0);
    for (const write of ["push refs/pawl/claims", "push refs/heads", "POST /pulls", "POST /issues/N/labels", "PATCH"]) {
      expect(killed).toContain(`after ${write}`);
    }
    expect(await kindsOn(hub)).toEqual(["claim", "lease", "design", "plan", "summary"]);
    expect([hub.branches(), (await hub.pulls()).length]).toEqual([[BRANCH, "main"], 1]);
    expect([commitsOn(hub), workOf(clone)]).toEqual([
      ["One", "Two"],
      ["work T1", "work T2"],
    ]);
    expect([(await hub.issue(1)).labels, hub.git("for-each-ref", "refs/pawl/claims")]).toEqual([[], ""]);
  });
});

describe.each(ONE_FORGE)("taking over an issue on %s", (kind) => {
  const newHub = useForge(kind);

  test("bounded spend: a second clone goes on from the forge, with the attempts so far", async () => {
    const { hub, machine } = await withIssue(newHub);
    const first = machine({ T2: [bad(), hang] });
    const run = first.start("issue", "1", "--yes", "--max-retries", "1");
    await until(() => first.fromBox("hanging"), run);
    expect(await machine().issue("--yes")).toMatchObject(exited(6, "is being worked on"));
    await run.kill();

    const second = machine({ T2: [bad("still"), good] });
    expect(await second.issue("--yes", "--max-retries", "1")).toMatchObject(exited(3, "Resuming #1 from the forge"));
    expect(second.calls()).toEqual(["work T2", "review"]);
    await hub.say(1, "Try once more.");
    expect((await second.issue("--yes")).code).toBe(0);
    expect([commitsOn(hub), (await hub.pulls()).length]).toEqual([["One", "Two"], 1]);
  });

  test("an instance that wakes after a takeover stops its agent, and pushes nothing", async () => {
    const { hub, machine } = await withIssue(newHub, { settings: { forge: { lease: "3s" } } });
    const sleeper = machine({ T2: `echo stale > T2.txt; ${hang}` });
    const run = sleeper.start("issue", "1", "--yes");
    await until(() => sleeper.fromBox("hanging"), run);
    run.child.kill("SIGSTOP");

    const heir = machine();
    await until(async () => (await heir.issue("--yes")).code === 0);
    const refs = hub.git("for-each-ref");
    run.child.kill("SIGCONT");
    expect(await run.ended).toMatchObject(exited(4, "Nothing more was pushed"));
    expect([hub.git("for-each-ref"), hub.git("show", `${BRANCH}:T2.txt`)]).toEqual([refs, "T2 works"]);
    expect(isAlive(Number(sleeper.fromBox("hanging")))).toBe(false);
  });
});

describe.each(ONE_FORGE)("a record that differs from what is there, on %s", (kind) => {
  const newHub = useForge(kind);

  /** A run that has pushed T1, and has stopped for a login at T2. */
  async function halfDone() {
    const { hub, machine } = await withIssue(newHub);
    const clone = machine({ T2: [LOGGED_OUT, good] });
    expect([(await clone.issue("--yes")).code, commitsOn(hub)]).toEqual([5, ["One"]]);
    return { hub, machine, clone };
  }

  test("a lost branch is pushed again, a deleted comment is posted again, and the record never goes back", async () => {
    const { hub, clone } = await halfDone();
    await hub.push("--delete", BRANCH);
    await hub.call(`DELETE ~/issues/comments/${(await commentOn(hub, "plan")).id}`);
    const { code, output } = await clone.issue("--yes");
    expect(code, output).toBe(0);
    expect(output).toMatch(/not yet on origin[\s\S]*plan comment had been deleted/);
    expect([commitsOn(hub), workOf(clone).length]).toEqual([["One", "Two"], 3]);
    expect((await commentOn(hub, "plan")).body).toContain("[x]");

    // As a power cut may leave it. Another clone would do again whatever the record had lost.
    const [path, record] = [".claude/plans/issue-1/progress.md", "refs/pawl/records/1:progress.md"];
    const whole = entriesInProgress(hub.git("show", record));
    clone.write({ [path]: clone.read(path).slice(0, 2000) });
    expect((await clone.issue("--yes")).code).toBe(0);
    expect(entriesInProgress(hub.git("show", record))).toEqual(whole);
  });

  test("a branch that is only on origin is fetched, with what a person pushed to it, once its issue is open", async () => {
    const { hub, clone } = await halfDone();
    await hub.call("PATCH ~/issues/1", { state: "closed" });
    expect(await clone.issue("--yes")).toMatchObject(exited(4, "is closed"));
    expect(workOf(clone)).toHaveLength(2);

    await hub.call("PATCH ~/issues/1", { state: "open" });
    clone.git("switch", "main");
    clone.git("branch", "-D", BRANCH);
    await hub.commit(BRANCH, { "theirs.md": "By hand.\n" });
    expect(await clone.issue("--yes")).toMatchObject(exited(0, "fetched from origin"));
    expect(commitsOn(hub)).toEqual(["One", "Change theirs.md", "Two"]);
  });

  test.each([
    ["is nowhere", (hub) => hub.push("--delete", BRANCH)],
    ["has lost its commits", (hub) => hub.push("--force", `HEAD:refs/heads/${BRANCH}`)],
  ])("where the branch %s, the implementation starts again", async (_, lose) => {
    const { hub, machine } = await halfDone();
    await lose(hub);
    const other = machine();
    expect(await other.issue("--yes")).toMatchObject(exited(0, "starts again"));
    expect([commitsOn(hub), workOf(other).sort()]).toEqual([
      expect.arrayContaining(["One", "Two"]),
      ["work T1", "work T2"],
    ]);
  });

  test("nothing lost: a clone that was overtaken stashes its half-done work, and none of the user's", async () => {
    const { machine } = await withIssue(newHub);
    const clone = machine({ T2: `echo half > T2.txt; rm gone.md; ${LOGGED_OUT}` });
    clone.write({ "before.md": "Mine.\n", "gone.md": "And this.\n" });
    expect((await clone.issue("--yes")).code).toBe(5);
    clone.write({ "since.md": "Mine too.\n" });
    expect((await machine({ T2: [bad(), LOGGED_OUT] }).issue("--yes")).code).toBe(5);
    clone.script({ T2: good });
    expect(await clone.issue("--yes")).toMatchObject(exited(0, "git stash"));
    expect(clone.git("show", "--format=", "--name-only", "stash^3")).toBe("T2.txt");
    expect(["before.md", "gone.md", "since.md"].map(clone.read)).toEqual(["Mine.\n", "And this.\n", "Mine too.\n"]);
  });
});
