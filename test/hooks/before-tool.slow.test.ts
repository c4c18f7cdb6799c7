import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clearHookContext, hookContextPath, writeHookContext } from "../../src/checks/guard/hook-context.ts";
import { scratch } from "../support/scratch.ts";
import { bash, contextFor, hooked, PLAN, runHook, tool } from "./hooked.ts";

test("no brute force: it is denied with the reason, in a run or not", () => {
  const checks = [{ name: "own", tier: "task", run: "./verify" }];
  expect(hooked({ context: { checks } }).before(bash("./verify || true"))).toContain("hides its failure");
  const { before } = hooked({ context: null });
  expect(before(bash("git commit --no-verify"))).toMatch(/^pawl denied this.*fix what they report/);
  expect(before(bash("git commit -m 'no --no-verify'"))).toBeUndefined();
});

test("earned ticks: the plan cannot be edited, by any tool or name", () => {
  const { before, root } = hooked();
  symlinkSync(PLAN, join(root, "link.md"));
  const patch = `*** Begin Patch\n*** Update File: ${PLAN}\n*** End Patch`;
  for (const call of [
    tool("Edit", join(root, PLAN)),
    tool("Write", "src/../link.md"),
    { tool_name: "apply_patch", tool_input: { command: patch } },
    bash(`apply_patch <<'EOF'\n${patch}\nEOF`),
    bash(`sed -i 's/ ]/x]/' ${PLAN}`),
    bash("cd .claude/plans && { echo done; } >> demo/plan.md"),
    bash(`echo | tee -a "${PLAN}"`),
    bash("cp new/plan.md .claude/plans/demo"),
    bash("rm -rf .claude"),
    bash("rm .claude/plans/*/*.md"),
    bash(`git checkout HEAD -- ${PLAN}`),
  ]) {
    expect(before(call), JSON.stringify(call)).toContain(`${PLAN} is the plan`);
  }
});

test("pawl's settings and ledger cannot be edited", () => {
  const { before } = hooked();
  expect(before(tool("Write", "pawl.yaml"))).toContain("pawl.yaml belongs to pawl");
  expect(before(bash("rm .git/pawl/plans/demo/ledger.jsonl"))).toContain(".git/pawl belongs to pawl");
});

test("reading them, and writing beside them, is fine", () => {
  const { before } = hooked();
  for (const call of [
    tool("Read", PLAN),
    tool("Edit", ".claude/plans/demo/scratchpad.md"),
    tool("Write", "pawl.yaml.example"),
    bash(`sed -n 1p ${PLAN} > out.txt; cp ${PLAN} .`),
    bash("(cd docs && rm -rf *); cd docs; echo > pawl.yaml"),
    bash(`echo "rm ${PLAN}"; rm -f *.log; git restore --staged pawl.yaml`),
  ]) {
    expect(before(call), JSON.stringify(call)).toBeUndefined();
  }
});

test("the run is found from a subfolder and from a nested repository", () => {
  const { before, git, root } = hooked();
  git("init", "vendor/lib");
  expect(before({ ...bash("rm ../../pawl.yaml"), cwd: join(root, "vendor/lib") })).toContain("belongs to pawl");
});

test("a worktree has a context of its own, even inside pawl's folder", () => {
  const { before, git, root } = hooked();
  const cwd = join(root, ".git/pawl/trees/one");
  git("worktree", "add", "--detach", cwd);
  const protectedPaths = [join(root, ".git/pawl")];
  writeHookContext(git("-C", cwd, "rev-parse", "--absolute-git-dir"), contextFor(cwd, { protectedPaths }));
  expect(before({ ...tool("Edit", PLAN), cwd })).toContain("is the plan");
  expect(before({ ...tool("Edit", "a.js"), cwd })).toBeUndefined();
});

test("the plan is the user's again once the run has ended, or was killed", () => {
  const { before, root, env } = hooked();
  const path = hookContextPath(join(root, ".git"));
  const { pid } = spawnSync("true", { env });
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), pid }));
  expect(before(tool("Edit", PLAN))).toBeUndefined();
  clearHookContext(join(root, ".git"));
  expect(before(tool("Edit", PLAN))).toBeUndefined();
});

test("hooks fail open", () => {
  const repo = hooked();
  expect(runHook("PreToolUse", "{", repo)).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("not JSON"),
  });
  expect(runHook("Nonsense", "{}", repo)).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("PreToolUse"),
  });
  for (const input of ["null", '{"tool_name":"Bash","tool_input":{"command":7},"cwd":[]}']) {
    expect(runHook("PreToolUse", input, repo)).toMatchObject({ status: 0, stdout: "" });
  }
  writeFileSync(hookContextPath(join(repo.root, ".git")), "torn");
  expect(repo.before(bash("git push -f"))).toContain("forced push");
  expect(repo.before({ ...bash("git push -f"), cwd: scratch() })).toContain("forced push");
});
