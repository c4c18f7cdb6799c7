import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bad, CHECK, checklist, good, phases, project, say } from "../support/project.ts";

test("a plan of phases ends with its boxes ticked and one commit a phase", async () => {
  const p = project({ plan: phases(2, 1), settings: { review: undefined } });
  const run = await p.work();
  expect(run.code, run.output).toBe(0);
  expect(p.calls()).toEqual(["work P1-T1", "work P1-T2", "review", "work P2-T1", "review"]);
  expect(p.commits()).toEqual(["Phase 1: Part 1", "Phase 2: Part 2"]);
  expect(p.plan()).toBe(phases(2, 1).replaceAll("[ ]", "[x]").replaceAll("PENDING", "COMPLETED"));
  expect(p.git("status", "--porcelain")).toBe("?? .claude/");

  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toHaveLength(5);
  expect(p.commits()).toHaveLength(2);
});

test("without phases each task is committed, the phase checks judge it, and one review comes at the end", async () => {
  const settings = { review: "phase", checks: { phase: { test: CHECK } } };
  const p = project({ plan: checklist("One", "Two"), settings, agent: { T1: [bad(), good] } });
  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toEqual(["work T1", "work T1", "work T2", "review"]);
  expect(p.commits()).toEqual(["One", "Two"]);
});

test.each([
  ["task", ["Write part 1.1", "Write part 1.2"]],
  ["never", []],
])("commit: %s", async (commit, subjects) => {
  const p = project({ plan: phases(2), settings: { commit } });
  expect((await p.work()).code).toBe(0);
  expect(p.commits()).toEqual(subjects);
});

test("the prompt has the task, the plan's context, earlier notes, dead ends, the checks and the signals", async () => {
  const p = project({
    planPath: ".claude/plans/shop/plan.md",
    plan: "# Shop\n\nPrices are in cents.\n\n- [ ] [T1] One\n- [ ] [T2] Two\n  Mind the rounding.\n",
    files: { ".claude/plans/shop/scratchpad.md": "DEAD-END: floats\n" },
    agent: { T1: `${good}; ${say("PAWL: DONE uses port 81")}` },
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
});

test("an agent gets its role, task and attempt, the user's keys, and no forge token", async () => {
  const report = 'echo "$PAWL_ROLE $PAWL_TASK $PAWL_ATTEMPT $SOME_API_KEY ${GH_TOKEN:-none}" >> "$BOX/env"';
  const env = { SOME_API_KEY: "a-dummy-key", GH_TOKEN: "a-dummy-token" };
  const p = project({ env, agent: { T1: [`${report}; ${bad()}`, `${report}; ${good}`] } });
  await p.work();
  expect(p.fromBox("env")).toBe("work T1 1 a-dummy-key none\nwork T1 2 a-dummy-key none\n");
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

test("a fix runs at no charge, and its edit is committed", async () => {
  const format = { run: "! grep -l ugly {files}", fix: 'for f in {files}; do echo neat > "$f"; done', when: "*.txt" };
  const p = project({ settings: { checks: { task: { format } } }, agent: { T1: "echo ugly > 'a $(b).txt'" } });
  expect((await p.work()).code).toBe(0);
  expect(await p.tasks()).toEqual({ T1: "done 1 checked" });
  expect(p.git("show", "HEAD:a $(b).txt")).toBe("neat");
});

test("what a check leaves behind is not committed, and is not an agent's change", async () => {
  const p = project({
    settings: { checks: { task: { test: "echo $$ > coverage.out" } } },
    agent: { T1: ["true", good] },
  });
  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toHaveLength(2);
  expect(p.git("show", "--name-only", "--format=", "HEAD")).toBe("T1.txt\nplan.md");
});

test("a task that is only a command needs no agent", async () => {
  const p = project({ plan: checklist("Run `./generate`"), files: { generate: "#!/bin/sh\ntouch made.txt\n" } });
  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toEqual([]);
  expect(p.git("ls-files")).toContain("made.txt");
});

test("a step for a person goes to no agent, and does not count toward the limit", async () => {
  const p = project({ plan: checklist("USER STEP: Sign the contract", "Write it") });
  expect((await p.work("--max-blockers", "1")).code).toBe(3);
  expect(await p.tasks()).toEqual({ T1: "blocked 0", T2: "done 1 checked" });
  p.write({ "plan.md": p.plan().replace("[ ]", "[x]") });
  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toEqual(["work T2"]);
});

test("boxes in a code block are no tasks, and an optional task is not required", async () => {
  const plan = "- [ ] 1. One\n- [ ]* 2. Two\n\n```md\n- [ ] An example\n```\n";
  const p = project({ plan });
  expect([(await p.work()).code, p.calls()]).toEqual([0, ["work 1"]]);
  expect(p.plan()).toBe(plan.replace("[ ]", "[x]"));
});

test("acceptance commands run at the final gate, and prose is reported as not verified", async () => {
  const plan = `${phases(1)}\n## Verification Checklist\n\n- [ ] \`test -f wired.txt\`\n- [ ] It feels fast\n`;
  const p = project({ plan, agent: { "P1-T1": good, work: "touch wired.txt" } });
  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toHaveLength(2);
  expect((await p.pawl("report")).stdout).toMatch(/Not verified[^#]*It feels fast/);
});

test("--from warns of earlier open tasks and leaves them", async () => {
  const p = project({ plan: checklist("One", "Two") });
  const run = await p.work("--from", "T2");
  expect(run.code).toBe(4);
  expect(run.stdout).toContain("leaves 1 earlier task open: T1");
  expect(p.calls()).toEqual(["work T2"]);
  expect((await p.work()).code).toBe(0);
});

test("a run says its terms first, and a dry run and status change nothing", async () => {
  const p = project({ plan: phases(2) });
  const dry = await p.work("--dry-run");
  expect(dry.stdout).toMatch(
    /plan\.md.*2 of 2 tasks open\nBranch +main\nAgent +agent.*\nChecks +task +test.*\nLimits +3 attempts/,
  );
  expect(await p.status()).toMatchObject({
    verdict: "PENDING",
    tasks: [{ id: "P1-T1", state: "pending", attempts: 0, evidence: null }, {}],
  });
  expect(p.git("status", "--porcelain")).toBe("");
  expect(existsSync(join(p.root, ".git/pawl"))).toBe(false);
  expect(p.calls()).toEqual([]);
});

test("an agent that reports no cost says so at the start, if there is a cost limit", async () => {
  const { stdout } = await project().work("--dry-run", "--max-cost", "5");
  expect(stdout).toMatch(/\$5\.00[\s\S]*reports no cost, so --max-cost cannot count/);
});

test("--json prints the ledger's events and nothing else", async () => {
  const p = project();
  const lines = (await p.work("--json")).stdout.trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(await p.events());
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
