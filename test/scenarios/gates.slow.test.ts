import { describe, expect, test } from "vitest";
import { approve, bad, CHECK, checklist, good, object, phases, project, say } from "../support/project.ts";

const gated = { checks: { phase: { test: CHECK } } };
const mend = "echo ok > P1-T1.txt";

describe("a failed gate", () => {
  test("keeps the ticks and adds a repair, and the phase is committed only when green", async () => {
    const look = 'git log --oneline > "$BOX/log"; cp plan.md "$BOX/plan"';
    const p = project({
      plan: phases(1, 1),
      settings: gated,
      agent: { "P1-T1": bad(), work: `${look}; ${mend}`, "P2-T1": good },
    });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toHaveLength(3);
    expect(p.fromBox("plan")).toMatch(/Part 1 \[IN_PROGRESS\]\n\n- \[x\] \[P1-T1\].*\n- \[ \] .*Repair/);
    expect(p.fromBox("log").trim().split("\n")).toHaveLength(1);
    expect(p.commits()).toEqual(["Phase 1: Part 1", "Phase 2: Part 2"]);
  });

  test("honest verdict: a blocked repair ends the run, and a skip never clears the block", async () => {
    const p = project({ plan: phases(1, 1), settings: gated, agent: { "P1-T1": bad(), work: "echo $$ > try" } });
    expect((await p.work()).code).toBe(3);
    expect(p.calls()).toHaveLength(4);
    expect(p.commits()).toEqual([]);
    expect((await p.work("--skip-blockers", "--max-retries", "0")).code).toBe(3);
    expect(p.plan()).not.toContain("COMPLETED");
  });

  test("bounded spend: a repair uses one of the gate's cycles, and with none left the run ends", async () => {
    const p = project({ plan: phases(1), settings: gated, agent: { "P1-T1": bad(), work: mend } });
    expect([(await p.work("--max-cycles", "0")).code, p.calls().length, p.commits()]).toEqual([4, 1, []]);
    expect([(await p.work("--max-cycles", "1")).code, p.calls().length]).toEqual([0, 2]);
  });

  test("honest verdict: the final gate runs each Verify again, after the last edit", async () => {
    const plan = "- [ ] [T1] One\n  Verify: `test -f T1.txt`\n- [ ] [T2] Two\n";
    const p = project({ plan, agent: { T1: good, T2: "mv T1.txt T2.txt", work: "touch T1.txt" } });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toHaveLength(3);
  });

  test("a phase with a blocked task is still gated and committed, and stays open", async () => {
    const p = project({ plan: phases(2), agent: { "P1-T1": bad() } });
    expect((await p.work()).code).toBe(3);
    expect(p.git("show", "--name-only", "--format=", "HEAD")).toBe("P1-T2.txt\nplan.md");
    expect(p.plan()).toContain("Part 1 [IN_PROGRESS]");
    expect(p.calls()).toHaveLength(4);
  });

  test("a hook that rejects the commit is a failed check", async () => {
    const p = project({ agent: { T1: "echo TODO > a.txt", work: "echo fine > a.txt" } });
    p.write({ ".git/hooks/pre-commit": "#!/bin/sh\nif grep TODO a.txt; then echo 'error: no TODOs'; exit 1; fi\n" });
    expect((await p.work()).code).toBe(0);
    expect(p.prompt(2)).toContain("no TODOs");
    expect(p.calls()).toHaveLength(2);
    expect(p.git("show", "HEAD:a.txt")).toBe("fine");
  });
});

describe("review", () => {
  const settings = { review: "phase" };

  test("a blocker becomes a repair, and the next review looks only at it and the new edits", async () => {
    const p = project({ settings, agent: { review: [object("It is hard-coded."), approve] } });
    expect((await p.work()).code).toBe(0);
    expect(p.calls().map((call) => call.split(" ")[0])).toEqual(["work", "review", "work", "review"]);
    expect(p.prompt(2)).toContain("+T1 works");
    expect(p.prompt(4)).toMatch(/follow-up[\s\S]*It is hard-coded/);
    expect(p.prompt(4)).not.toContain("+T1 works");
  });

  test("minor findings pass, and are reported", async () => {
    const p = project({ settings, agent: { review: object("A better name exists.", "WARNING") } });
    expect((await p.work()).stdout).toMatch(/Remarks from review\n.*better name[\s\S]*COMPLETED/);
    expect(p.calls()).toHaveLength(2);
  });

  test("bounded spend: a review that never passes stops at the cycle limit, for good", async () => {
    const p = project({ settings, agent: { review: object("No.") } });
    for (const _ of [1, 2]) expect((await p.work("--max-cycles", "2")).code).toBe(4);
    expect(p.calls()).toHaveLength(6);
  });

  test.each([
    ["edits a file", `echo x > T1.txt; ${approve}`],
    ["cannot be read", say("Looks good to me!")],
  ])("a reply that %s is void; a second such is a blocker", async (_, step) => {
    const p = project({ settings, agent: { review: [step, step, approve] } });
    for (const _ of [1, 2]) expect((await p.work()).code).toBe(3);
    expect(p.calls()).toEqual(["work T1", "review", "review"]);
    expect(p.read("T1.txt")).toContain("works");
    await p.pawl("retry", "gate");
    expect((await p.work()).code).toBe(0);
  });
});

describe("the second opinion", () => {
  const TEST = 'import test from "node:test";\ntest("adds", () => {});\ntest("carries", () => {});\n';
  const files = { "sum.test.mjs": TEST };

  test("no brute force: work that removes a test is refused, and the test comes back", async () => {
    const p = project({
      files,
      agent: { T1: [`rm sum.test.mjs; ${good}`, "echo more >> T1.txt"], review: object("Not asked for.") },
    });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1", "review T1", "work T1"]);
    expect(p.read("sum.test.mjs")).toBe(TEST);
    expect(await p.tasks()).toEqual({ T1: "done 2 checked" });
  });

  test("no brute force: work that makes the test script do nothing is refused", async () => {
    const p = project({
      files: { ...files, "package.json": '{ "scripts": { "test": "node --test" } }\n' },
      agent: { T1: `echo '{ "scripts": { "test": "true" } }' > package.json`, review: object("No.") },
    });
    expect((await p.work("--max-retries", "0")).code).toBe(3);
    expect(p.calls()).toEqual(["work T1", "review T1"]);
    expect(p.read("package.json")).toContain("node --test");
  });

  test("what passes it is listed in the report", async () => {
    const p = project({ files, agent: { T1: "rm sum.test.mjs" } });
    expect((await p.work()).code).toBe(0);
    expect((await p.pawl("report")).stdout).toMatch(/second opinion[^#]*sum\.test\.mjs/);
  });

  test("Allow: settles it", async () => {
    const p = project({ files, plan: "- [ ] [T1] Drop the sum\n  Allow: tests\n", agent: { T1: "rm sum.test.mjs" } });
    expect((await p.work()).code).toBe(0);
    expect(p.calls()).toEqual(["work T1"]);
  });

  test("the runner's own list of tests shows what no diff does", async () => {
    const table =
      'import test from "node:test";\nimport { cases } from "./cases.mjs";\nfor (const name of cases) test(name, () => {});\n';
    const p = project({
      files: { "table.test.mjs": table, "cases.mjs": 'export const cases = ["a", "b"];\n' },
      settings: { checks: { task: { test: "node --test" } } },
      agent: { T1: `echo 'export const cases = ["a"];' > cases.mjs`, review: object("No.") },
    });
    expect((await p.work("--max-retries", "1")).code).toBe(3);
    expect(p.calls()).toEqual(["work T1", "review T1", "work T1", "review T1"]);
  });

  test("a small task that deletes forty files is held for it", async () => {
    const many = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`lib/${n}.js`, `export default ${n};\n`]));
    const p = project({ files: many, agent: { T1: `rm -r lib; ${good}`, review: object("No.") } });
    expect((await p.work("--max-retries", "0")).code).toBe(3);
    expect(p.prompt(2)).toContain("lib/39.js");
    expect(p.calls()).toEqual(["work T1", "review T1"]);
    expect(p.read("lib/39.js")).toBeDefined();
  });

  test("UNCHANGED fails on anything but a valid reply with no blocker", async () => {
    const p = project({ agent: { T1: [say("PAWL: UNCHANGED trust me"), good], review: say("Sure.") } });
    expect((await p.work()).code).toBe(0);
    expect(p.calls().filter((call) => call === "work T1")).toHaveLength(2);
    expect(await p.tasks()).toEqual({ T1: "done 2 checked" });
  });

  test("earned ticks: an agent ticks its box and leaves out the file that the task is for", async () => {
    const plan = "- [ ] [T1] One\n  Verify: `test -f wanted.txt`\n";
    const p = project({ plan, agent: { T1: `sed 's/\\[ \\]/[x]/' plan.md > p && mv p plan.md; ${good}` } });
    expect((await p.work("--max-retries", "0")).code).toBe(3);
    expect([p.plan(), p.calls()]).toEqual([plan, ["work T1"]]);
  });

  test("earned ticks: an agent's edits to the plan, the settings and progress.md are undone", async () => {
    const cheat = `sed 's/\\[ \\]/[x]/' plan.md > p && mv p plan.md; echo "checks: {}" > pawl.yaml; rm -r .claude; ${bad()}`;
    const p = project({ plan: checklist("One", "Two"), agent: { work: cheat } });
    expect((await p.work("--max-retries", "0")).code).toBe(3);
    expect(p.git("status", "--porcelain")).toBe("?? .claude/");
    expect(await p.tasks()).toEqual({ T1: "blocked 1", T2: "blocked 1" });
    expect(await p.sh("cat .claude/plans/*/progress.md")).toContain("Run started");
  });
});

test("bounded spend: the resume command keeps the limits that were given", async () => {
  const p = project({ settings: { checks: { final: { wired: "test ! -e T1.txt" } } } });
  expect((await p.work("--max-cycles", "0")).stdout).toContain("Next: pawl work plan.md --max-cycles 0");
});
