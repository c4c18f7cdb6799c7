import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { approve, bad, checklist, good, project, say } from "../support/project.ts";

const refsOf = (p) => p.git("for-each-ref", "--format=%(refname:lstrip=3)", "refs/pawl").split("\n").filter(Boolean);
const hasLogs = async (p) => (await p.sh("find .git -path '*pawl/plans/*/logs'")) !== "";

test("clean says what it frees, waits for a yes, and leaves a plan that can go on", async () => {
  const p = project({ agent: { T1: [bad(), bad(), good] } });
  expect((await p.work()).code).toBe(0);
  const asked = await p.pawl("clean");
  expect([asked.code, await hasLogs(p), refsOf(p)]).toEqual([5, true, expect.arrayContaining(["shelved/T1"])]);
  expect(asked.output).toMatch(/remove {2}logs, [\d.]+ kB\n {2}remove {2}\d refs, .*This frees.*clean --yes/s);

  expect([(await p.pawl("clean", "--yes")).code, await hasLogs(p), refsOf(p)]).toEqual([0, false, []]);
  p.git("gc", "--prune=now");
  expect((await p.pawl("clean")).stdout).toBe("There is nothing to remove.\n");
  expect((await p.pawl("report")).stdout).toContain("**COMPLETED**");
  p.write({ "plan.md": `${p.plan()}- [ ] [T2] One more\n` });
  expect([(await p.work()).code, p.commits()]).toEqual([0, ["Write it", "One more"]]);
});

test.each([
  [
    "a plan that is not finished",
    { agent: { work: `${good}; ${say("PAWL: BLOCKED How?")}` } },
    "It is BLOCKED",
    "snapshots",
  ],
  ["work that is not committed", { settings: { commit: "never" } }, "uncommitted", "snapshots"],
  [
    "what was set aside",
    { settings: { review: "final" }, agent: { review: ["touch mine.md", approve] } },
    "set aside",
    "void/",
  ],
])("nothing lost: clean keeps %s", async (_, setUp, why, ref) => {
  const p = project(setUp);
  await p.work();
  expect((await p.pawl("clean", "--yes")).stdout).toContain(why);
  expect(refsOf(p).join()).toContain(ref);
});

test("nothing lost: clean keeps the refs of commits that were reset away", async () => {
  const p = project();
  await p.work();
  await p.sh("cp plan.md $BOX; git reset --hard HEAD~; cp $BOX/plan.md .");
  expect((await p.pawl("clean", "--yes")).stdout).toContain("on no branch");
  expect(refsOf(p)).toContain("snapshots");
});

test("nothing lost: a worktree goes once it is merged and clean, and its ticks come home", async () => {
  const p = project();
  p.write({ "plan.md": checklist("Not committed") });
  expect((await p.work("--worktree")).code).toBe(0);
  const { worktree } = await p.status();
  expect((await p.pawl("clean", "--yes")).stdout).toContain("is not merged");

  await p.sh(`git merge --squash $(git branch --format='%(refname)' --list 'pawl/*'); git commit -m Squashed`);
  await p.sh(`touch ${worktree}/notes.md`);
  expect((await p.pawl("clean", "--yes")).stdout).toContain("such as notes.md");
  await p.sh(`rm ${worktree}/notes.md`);
  expect([(await p.pawl("clean", "--yes")).code, existsSync(worktree)]).toEqual([0, false]);
  expect([p.plan(), (await p.status()).verdict]).toEqual([expect.stringContaining("[x]"), "COMPLETED"]);
  expect([(await p.work()).code, p.calls()]).toEqual([0, ["work T1"]]);
});
