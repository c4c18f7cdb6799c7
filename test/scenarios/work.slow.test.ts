// Real runs of a plan that goes well. What is reviewed, committed and called proven is policy: see test/core/work.test.ts.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bad, CHECK, good, phases, project, say } from "../support/project.ts";

test("a plan of phases ends with its boxes ticked and one commit a phase", async () => {
  const p = project({ plan: phases(2, 1), settings: { review: undefined } });
  const run = await p.work("--json");
  expect(run.code, run.output).toBe(0);
  // It prints the ledger's events and nothing else.
  expect(JSON.parse(`[${run.stdout.trimEnd().split("\n")}]`)).toEqual(await p.events());
  expect((await p.pawl("log", "--json")).stdout).toBe(run.stdout);
  expect(p.calls()).toEqual(["work P1-T1", "work P1-T2", "review", "work P2-T1", "review"]);
  expect(p.commits()).toEqual(["Phase 1: Part 1", "Phase 2: Part 2"]);
  expect(p.plan()).toBe(phases(2, 1).replaceAll("[ ]", "[x]").replaceAll("PENDING", "COMPLETED"));
  expect(p.git("status", "--porcelain")).toBe("");

  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toHaveLength(5);
  expect(p.commits()).toHaveLength(2);
  // Its work is in the checkout.
  expect((await p.work("--worktree")).code).toBe(2);
});

test("an agent gets its task, the plan's context, notes, dead ends, checks and signals, the user's keys and no forge token", async () => {
  const report = 'echo "$PAWL_ROLE $PAWL_TASK $PAWL_ATTEMPT $SOME_API_KEY ${GH_TOKEN:-none}" >> "$BOX/env"';
  const p = project({
    env: { SOME_API_KEY: "a-dummy-key", GH_TOKEN: "a-dummy-token" },
    planPath: ".claude/plans/shop/plan.md",
    plan: "# Shop\n\nPrices are in cents.\n\n- [ ] [T1] One\n- [ ] [T2] Two\n  Mind the rounding.\n",
    files: { ".claude/plans/shop/scratchpad.md": "DEAD-END: floats\n" },
    agent: { T1: `${good}; ${say("PAWL: DONE uses port 81")}`, T2: [`${report}; ${bad()}`, `${report}; ${good}`] },
  });
  expect((await p.pawl("work")).code).toBe(0);
  for (const part of [
    "Mind the rounding",
    "Prices are in cents",
    "uses port 81",
    "DEAD-END: floats",
    CHECK,
    "PAWL: NEEDS",
    "safe to repeat",
  ]) {
    expect(p.prompt(2)).toContain(part);
  }
  expect(p.plan()).toContain("- [x] [T1] One — uses port 81");
  expect(p.read(".claude/plans/shop/progress.md")).toContain("T2 done");
  expect(p.fromBox("env")).toBe("work T2 1 a-dummy-key none\nwork T2 2 a-dummy-key none\n");
});

test("evidence says what each tick is worth", async () => {
  const plan = `- [ ] [T1] Red then green\n  Verify: \`test -f T1.txt\`
- [ ] [T2] Always green\n  Verify: \`true\`
- [ ] [T3] Uncovered\n- [ ] [T4] Nothing to do\n- [x] [T5] By hand\n`;
  const p = project({
    plan,
    settings: { checks: { task: { test: { run: CHECK, when: "*.txt" } } } },
    agent: { T3: "echo x > notes.rst", T4: say("PAWL: UNCHANGED it is there") },
  });
  const run = await p.work();
  expect(run.stdout).toContain("The Verify of T2 is already green");
  expect(await p.tasks()).toEqual({
    T1: "done 1 proven",
    T2: "done 1 checked",
    T3: "done 1 unchecked",
    T4: "done 1 found",
    T5: "done 0 claimed",
  });
  expect(p.calls()).toEqual(["work T1", "work T2", "work T3", "work T4", "review T4"]);
});

test("a fix is free and is committed; what a check leaves behind is not, and is no change of the agent's", async () => {
  const format = { run: "! grep -l ugly {files}", fix: 'for f in {files}; do echo neat > "$f"; done', when: "*.txt" };
  const p = project({
    plan: phases(2),
    settings: { commit: "task", checks: { task: { format, test: "echo $$ > coverage.out" } } },
    agent: { "P1-T1": "echo ugly > 'a $(b).txt'", "P1-T2": ["true", good] },
  });
  expect([(await p.work()).code, p.calls().length]).toEqual([0, 3]);
  expect(Object.values(await p.tasks())).toEqual(["done 1 checked", "done 1 checked"]);
  expect([p.commits(), p.git("show", "HEAD:a $(b).txt")]).toEqual([["Write part 1.1", "Write part 1.2"], "neat"]);
  expect(p.git("diff", "--name-only", "HEAD~2", "HEAD")).toBe("P1-T2.txt\na $(b).txt\nplan.md");
});

test("no agent gets a task left behind --from, a command, an optional task or a box in a code block", async () => {
  const plan = "- [ ] 1. One\n- [ ] 2. Run `./generate`\n- [ ]* 3. Three\n\n```md\n- [ ] An example\n```\n";
  const p = project({ plan, files: { generate: "#!/bin/sh\ntouch made.txt\n" } });
  expect(await p.work("--from", "2")).toMatchObject({
    code: 4,
    stdout: expect.stringContaining("leaves 1 earlier task open: 1"),
  });
  expect([p.calls(), p.git("ls-files")]).toEqual([[], expect.stringContaining("made.txt")]);
  expect([(await p.work()).code, p.calls()]).toEqual([0, ["work 1"]]);
  expect(p.plan()).toBe(plan.replace("[ ]", "[x]").replace("[ ]", "[x]"));
});

test("a run says its terms first, and a dry run and status change nothing", async () => {
  const p = project({ plan: phases(2) });
  const dry = await p.work("--dry-run", "--max-cost", "5");
  expect(dry.stdout).toMatch(
    /plan\.md.*2 of 2 tasks open\nBranch +main\nAgent +agent.*\nChecks +task +test.*\nLimits +3 attempts/,
  );
  expect(dry.stdout).toMatch(/\$5\.00[\s\S]*reports no cost, so --max-cost cannot count/);
  expect(JSON.parse((await p.pawl("status", "plan.md", "--json")).stdout)).toMatchObject({
    verdict: "PENDING",
    tasks: [{ id: "P1-T1", state: "pending", attempts: 0, evidence: null }, {}],
  });
  expect(p.git("status", "--porcelain")).toBe("");
  expect(existsSync(join(p.root, ".git/pawl"))).toBe(false);
  expect(p.calls()).toEqual([]);
});

test("secrets are masked, and control characters stripped, in all that is printed or stored", async () => {
  const env = { DEPLOY_TOKEN: "hunter2-hunter2-hunter2" };
  const leak = 'echo "BROKEN $DEPLOY_TOKEN" > T1.txt; printf "\\033]0;title\\007 $DEPLOY_TOKEN\\n"';
  const p = project({ env, agent: { T1: leak } });
  const run = await p.work();
  const stored = p.git("grep", "--no-index", "-h", "", "--", ".claude") + p.prompt(3);
  const store = await p.sh("cat .git/pawl/plans/*/ledger.jsonl .git/pawl/plans/*/logs/*");
  const printed = run.output + (await p.pawl("diff", "T1")).stdout + (await p.pawl("report")).stdout;
  expect(printed).toContain("BROKEN");
  expect(printed + stored + store).not.toContain("hunter2");
  expect(printed).not.toContain("\x1b");
});
