import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const own = (program) => ({ files: { "a.sh": "echo done\n" }, settings: { agent: { command: [program] } } });

test.each([
  ["a missing plan", {}, ["work", "nope.md"], 2, /nope\.md/],
  ["a plan with no tasks", { plan: "# Thoughts\n\nNone yet.\n" }, ["work", "plan.md"], 2, /plan\.md/],
  [
    "a dependency cycle",
    { plan: "- [ ] [T1] A\n  Depends: T2\n- [ ] [T2] B\n  Depends: T1\n" },
    ["work"],
    2,
    /plan\.md:\d/,
  ],
  ["an unknown setting", { settings: { retrys: 1 } }, ["work", "plan.md"], 2, /pawl\.yaml:\d+: unknown key "retrys"/],
  ["a bad limit", { settings: { limits: { idle: "soon" } } }, ["work", "plan.md"], 2, /limits\.idle/],
  ["a malformed cap", {}, ["work", "--max-retries", "three"], 2, /--max-retries/],
  ["a negative cap", {}, ["work", "--max-cost=-1"], 2, /--max-cost/],
  ["an unknown task", {}, ["work", "plan.md", "--from", "T9"], 2, /no task T9/],
  ["an unknown agent", {}, ["work", "plan.md", "--agent", "hal"], 2, /hal/],
  ["an unknown flag", {}, ["work", "--fast"], 2, /--fast/],
  ["a missing agent", { settings: { agent: "codex" } }, ["work", "plan.md"], 5, /codex is not installed/],
  ["an unknown task in the log", {}, ["log", "plan.md", "--task", "T9"], 2, /no task T9/],
  ["an agent that is not executable", own("./a.sh"), ["work", "plan.md"], 5, /chmod \+x \.\/a\.sh/],
  ["an agent with no ./", own("a.sh"), ["work", "plan.md"], 5, /write \.\/a\.sh/],
  ["an agent in one string", own("sh a.sh"), ["work", "plan.md"], 5, /\[sh, a\.sh\]/],
  ["no agent at all", { settings: { agent: undefined } }, ["work", "plan.md"], 5, /No agent was found/],
  [
    "two plans",
    { files: { ".claude/plans/b/plan.md": "- [ ] B\n" }, planPath: ".claude/plans/a/plan.md" },
    ["work"],
    5,
    /pawl work .claude\/plans\/b/,
  ],
])("%s gets the cause and the fix, and changes nothing", async (_, options, args, code, message) => {
  const p = project(options);
  const run = await p.pawl(...args);
  expect(run).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect(run.stderr).toMatch(/hint: |--help/);
  expect(run.stderr).not.toMatch(/\n +at /);
  expect([p.git("status", "--porcelain"), p.git("for-each-ref", "refs/pawl"), p.calls()]).toEqual(["", "", []]);
});

test("a misnamed settings file is not passed over", async () => {
  const p = project();
  p.git("mv", "pawl.yaml", "pawl.yml");
  expect(await p.work()).toMatchObject({ code: 2, stderr: expect.stringMatching(/pawl\.yml.*Rename it/s) });
  expect((await p.pawl("doctor")).stdout).toMatch(/✗ settings +pawl does not read pawl\.yml/);
  expect(await p.pawl("init")).toMatchObject({ code: 2, stderr: expect.stringMatching(/pawl\.yml.*Rename it/s) });
  expect(p.git("ls-files", "--others")).toBe("");
});

test("a folder that is not a repository is told so", async () => {
  const p = project();
  rmSync(join(p.root, ".git"), { recursive: true });
  expect(await p.work()).toMatchObject({ code: 2, stderr: expect.stringContaining("git init") });
});
