import { describe, expect, test } from "vitest";
import { FORGES, IS_FULL, ONE_FORGE, useForge } from "../forge/forges.ts";
import { runThroughWriteKills } from "../forge/kills.ts";
import { checklist, good, say, until } from "../support/project.ts";
import { isWaiting } from "../support/staying.ts";
import { commitsOn, exited } from "./support.ts";

const planOf = (title, ...tasks) => `# Plan: ${title}\n\n${checklist(...tasks)}`;
const settings = { review: "never" };
const pullsOf = async (hub) => (await hub.pulls()).map(({ head, base }) => `${head.ref} into ${base.ref}`).sort();

describe.each(FORGES.filter((kind) => kind === "gitea"))("a plan on %s, with its base protected", (kind) => {
  const newHub = useForge(kind);

  test("kill anywhere: killed at each write, --pr opens one pull request, repairs red CI and answers a review", async () => {
    const hub = await newHub({ settings, files: { "plan.md": planOf("Demo", "One") } });
    await hub.protect(["ci"]);
    hub.guardPushes();
    await expect(hub.commit("main", { "direct.md": "" })).rejects.toThrow("protected branch");
    const judged = new Set([hub.git("rev-parse", "main")]);
    hub.intercept = async ({ url }, pass) => {
      const [, commit] = /commits\/(\w+)\/status/.exec(url) ?? [];
      if (commit && !judged.has(commit)) {
        judged.add(commit);
        await hub.setStatus(commit, judged.size === 2 ? "failure" : "success", { description: "The lint job fails" });
      }
      return pass();
    };
    const clone = hub.clone();
    async function throughKills(...writes) {
      const run = await runThroughWriteKills(hub, clone, ["work", "plan.md", "--pr"], /./, { isEach: true });
      expect(run).toMatchObject(exited(0, `The pull request is ready: ${(await hub.pulls())[0]?.html_url}`));
      const killedAt = run.killed.split("\n").map((line) => line.split(" ", 2).join(" "));
      expect(killedAt).toEqual(writes.flatMap((write) => [`before ${write}`, `after ${write}`]));
    }

    await throughKills("push", "POST", "push", "PATCH");
    await hub.call("PATCH ~/pulls/1", { body: `For the release.\r\n\r\n${(await hub.pulls())[0].body}` });
    await hub.review(1, "REQUEST_CHANGES", "Nearly.", [{ path: "T1.txt", line: 1, body: "Say it louder" }]);
    clone.git("switch", "main");
    expect((await clone.status()).hints).toEqual([expect.stringContaining("its ticks are on pawl/demo")]);
    await throughKills("push", "PATCH");

    expect(clone.calls()).toEqual(["work T1", "work T2", "work T3"]);
    expect(clone.prompt(2)).toContain("The lint job fails");
    expect(clone.prompt(3)).toContain("T1.txt:1: Say it louder");
    const body = expect.stringMatching(/^For the release\.[\s\S]*COMPLETED[\s\S]*Address the review/);
    expect(await hub.pulls()).toMatchObject([{ title: "Demo", head: { ref: "pawl/demo" }, body }]);
    expect([commitsOn(hub, "pawl/demo").length, hub.git("for-each-ref", "refs/pawl")]).toEqual([3, ""]);
    await hub.merge(1);
    expect(hub.git("show", "main:T3.txt")).toBe("T3 works");
  });
});

describe.each(ONE_FORGE)("a plan with --pr, on %s", (kind) => {
  const newHub = useForge(kind);

  test("no pull request is opened while it is blocked or its commits lack work, --stay sees it reopened, and more work gets another", async () => {
    const hub = await newHub({ settings, files: { "mine.md": "Old.\n" } });
    const agent = { T2: [say("PAWL: BLOCKED Which port?"), `echo Theirs. >> mine.md; ${good}`] };
    const clone = hub.clone({ agent });
    clone.write({ "plan.md": planOf("Demo", "One", "Two"), "mine.md": "Mine.\n", "notes.md": "Private.\n" });
    hub.intercept = ({ url }, pass) => (url.includes("git-receive-pack") ? { status: 403, body: "" } : pass());
    expect(await clone.work("--pr")).toMatchObject(exited(5, "origin refuses this account"));
    expect([clone.calls(), clone.git("branch")]).toEqual([[], "* main"]);

    hub.intercept = undefined;
    expect(await clone.work("--pr")).toMatchObject(exited(3, "Which port?"));
    expect([commitsOn(hub, "pawl/demo"), await hub.pulls()]).toEqual([["One"], []]);
    expect(await clone.work("--pr", "--from", "T2")).toMatchObject(exited(5, "uncommitted changes to mine.md, which"));
    expect(await hub.pulls()).toEqual([]);
    expect(await clone.status()).toMatchObject({ verdict: "WAITING", resume: "pawl work plan.md --pr" });

    clone.git("commit", "-m", "Mine", "mine.md");
    const lines = (await clone.work("--pr", "--json")).stdout.trim().split("\n");
    const delivery = { branch: "pawl/demo", base: "main", url: (await hub.pulls())[0].html_url };
    expect(lines.map((line) => JSON.parse(line)).at(-1)).toMatchObject({ verdict: "COMPLETED", ...delivery });
    expect(hub.git("diff", "--name-only", "main...pawl/demo")).toBe("T1.txt\nT2.txt\nmine.md");
    expect((await hub.pulls())[0].body).not.toContain("plan.md");
    clone.git("switch", "main");
    expect(await clone.status()).toMatchObject({ verdict: "COMPLETED", delivery });

    await hub.call("PATCH ~/pulls/1", { state: "closed" });
    const staying = clone.start("work", "plan.md", "--pr", "--stay");
    await isWaiting(staying);
    await hub.call("PATCH ~/pulls/1", { state: "open" });
    expect(await staying.ended).toMatchObject(exited(0, "The pull request is ready"));
    clone.git("switch", "main");

    await hub.merge(1, "squash");
    clone.git("pull", hub.bare, "main");
    clone.write({ "plan.md": `${clone.plan()}- [ ] [T3] Three\n` });
    expect(await clone.work("--pr")).toMatchObject(exited(0, "a pull request of its own"));
    expect([commitsOn(hub, "pawl/demo-2"), clone.calls().length]).toEqual([["Three"], 4]);
  });
});

describe.each(IS_FULL ? FORGES : [])("--pr with other flags, on %s", (kind) => {
  const newHub = useForge(kind);

  test("several plans stack, a feature can use a worktree, and `pawl stop` ends the wait for CI", async () => {
    const files = { "plan.md": planOf("First", "One"), "next.md": "# Next\n\n- [ ] [N1] Two\n" };
    const hub = await newHub({ settings, files });
    const clone = hub.clone();
    expect((await clone.pawl("work", "plan.md", "next.md", "--pr")).code).toBe(0);
    expect(await pullsOf(hub)).toEqual(["pawl/first into main", "pawl/next into pawl/first"]);
    expect(hub.git("log", "--format=%s", "pawl/first..pawl/next")).toBe("Two");

    clone.git("switch", "main");
    hub.intercept = async ({ write }, pass) => {
      if (write === "POST /pulls") await hub.setStatus(hub.git("rev-parse", "feature/add-it"), "pending");
      return pass();
    };
    const run = clone.start("full", "Add it", "--pr", "--worktree", "--yes");
    await until(() => run.seen.output.includes("Waiting for CI"), run);
    expect((await clone.pawl("stop")).code).toBe(0);
    expect(await run.ended).toMatchObject(exited(4, "Next: pawl full 'Add it' --pr"));
    expect([(await pullsOf(hub))[0], clone.git("branch", "--show-current")]).toEqual([
      "feature/add-it into main",
      "main",
    ]);
  });
});
