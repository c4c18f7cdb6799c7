import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startModel } from "../support/model-server.ts";
import { project, startPawl } from "../support/project.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";

test("a sound project has no faults, and doctor calls no agent and changes nothing", async () => {
  const p = project();
  const { code, stdout } = await p.pawl("doctor", "plan.md");
  expect(stdout).toMatch(
    /✓ settings.*\n✓ git.*\n✓ plan +plan\.md: 1 task, PENDING\n✓ sandbox.*\n✓ agent.*\n✓ check +test.*\n\nNo faults/,
  );
  expect([code, p.calls(), p.git("status", "--porcelain")]).toEqual([0, [], ""]);
});

test("doctor goes on past each fault, and gives each its fix", async () => {
  const p = project({
    plan: "- [ ] [T1] A\n  Depends: T1\n",
    settings: { agent: "codex", checks: { task: { lint: "no-such-linter .", test: "echo 'error: 1 != 2'; exit 1" } } },
  });
  const { code, stdout } = await p.pawl("doctor", "plan.md");
  const faults = stdout.split(/^(?=[✓!✗])/m).filter((entry) => entry.startsWith("✗"));
  expect(faults).toEqual([
    expect.stringMatching(/^✗ plan +plan\.md:\d.*fix: /s),
    expect.stringMatching(/^✗ agent +codex is not installed.*fix: .*@openai\/codex/s),
    expect.stringMatching(/^✗ check +lint.*no-such-linter.*fix: /s),
    expect.stringMatching(/^✗ check +test.*1 != 2.*fix: .*--known-red.*4 faults to fix/s),
  ]);
  expect(code).toBe(5);
  expect((await p.pawl("doctor", "plan.md", "--no-checks")).stdout).toMatch(/\(not run\).*2 faults/s);
});

test("what would not stop a run is only a warning: an old failure that is excused, and a forge out of reach", async () => {
  const checks = { task: { test: "echo 'error: 1 != 2'; exit 1" } };
  const p = project({ settings: { checks, knownRed: true, forge: { kind: "gitea" } } });
  const stdout = expect.stringMatching(/! forge +This repository has no origin.*! check +test.*A run excuses this/s);
  expect(await p.pawl("doctor", "plan.md")).toMatchObject({ code: 0, stdout });
});

test("bad settings, and a folder that is no repository, are faults with a fix", async () => {
  const p = project({ settings: { retrys: 1 } });
  expect((await p.pawl("doctor")).stdout).toMatch(/✗ settings +pawl\.yaml:\d+: unknown key "retrys"\n +fix: .*✓ git/s);
  rmSync(join(p.root, ".git"), { recursive: true });
  expect(await p.pawl("doctor")).toMatchObject({ code: 5, stdout: expect.stringMatching(/✗ git.*fix: .*git init/s) });
});

test.skipIf(lacksAgent("claude"))("doctor says what the real Claude Code will bill, or how to log in", async () => {
  const p = project({ settings: { agent: undefined } });
  const model = await startModel([{ text: "Unasked." }]);
  const { env } = realAgent("claude", model, { env: p.env });
  const doctor = async (more) => (await startPawl(["doctor"], { root: p.root, env: { ...env, ...more } }).ended).stdout;
  expect(await doctor()).toMatch(/✓ agent +claude [\d.]+, billed to the API key in ANTHROPIC_API_KEY/);
  expect(await doctor({ ANTHROPIC_API_KEY: undefined })).toMatch(/! agent +claude.*\n +fix: .*\/login/);
  expect(model.requests).toEqual([]);
});
