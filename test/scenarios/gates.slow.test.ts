// The rules of gates, reviews and second opinions are in test/core/gates.test.ts. Here they meet real checks, hooks and diffs.
import { describe, expect, test } from "vitest";
import { approve, bad, CHECK, checklist, good, object, phases, project, say } from "../support/project.ts";

test("honest verdict: a red phase gate, a Verify undone later and an acceptance command are each repaired before the commit", async () => {
  const plan = `${phases(1, 1)}\n## Verification Checklist\n\n- [ ] \`test -f wired.txt\`\n- [ ] It feels fast\n`;
  const p = project({
    plan: plan.replace("1.1\n", "1.1\n  Verify: `test -f P1-T1.txt`\n"),
    settings: { checks: { phase: { test: CHECK } } },
    agent: {
      "P1-T1": bad(),
      "P1-T2": 'git log --oneline > "$BOX/log"; cp plan.md "$BOX/plan"; echo ok > P1-T1.txt',
      "P2-T1": "mv P1-T1.txt P2-T1.txt",
      "P2-T2": "touch P1-T1.txt wired.txt",
    },
  });
  expect(await p.work("--max-cycles", "0")).toMatchObject({
    code: 4,
    stdout: expect.stringContaining("Next: pawl work plan.md --max-cycles 0"),
  });
  expect([p.calls(), p.commits()]).toEqual([["work P1-T1"], []]);

  p.script({ "P2-T2": ["touch P1-T1.txt", "touch wired.txt"] });
  expect((await p.work()).code).toBe(0);
  expect(p.calls()).toEqual(["work P1-T1", "work P1-T2", "work P2-T1", "work P2-T2", "work P2-T2"]);
  expect([p.prompt(4), p.prompt(5)]).toEqual([
    expect.stringContaining('"Verify of P1-T1" fails'),
    expect.stringContaining('"acceptance" failed'),
  ]);
  expect(p.fromBox("plan")).toMatch(/Part 1 \[IN_PROGRESS\]\n\n- \[x\] \[P1-T1\].*\n.*\n\n- \[ \] .*Repair/);
  expect(p.fromBox("log").trim().split("\n")).toHaveLength(1);
  expect(p.commits()).toEqual(["Phase 1: Part 1", "Phase 2: Part 2", expect.stringContaining("Repair the final gate")]);
  expect((await p.pawl("report")).stdout).toMatch(/Not verified[^#]*It feels fast/);
});

test("a hook that rejects the commit is a failed check", async () => {
  const p = project({ agent: { T1: "echo TODO > a.txt", work: "echo fine > a.txt" } });
  p.write({ ".git/hooks/pre-commit": "#!/bin/sh\nif grep TODO a.txt; then echo 'error: no TODOs'; exit 1; fi\n" });
  expect([(await p.work()).code, p.calls().length, p.git("show", "HEAD:a.txt")]).toEqual([0, 2, "fine"]);
  expect(p.prompt(2)).toContain("no TODOs");
});

test("a review that edits a file or cannot be read is void; the next after a blocker looks only at it and the new edits", async () => {
  const voids = [`echo x > T1.txt; ${approve}`, say("Looks good to me!")];
  const p = project({
    settings: { review: "phase" },
    agent: { review: [...voids, object("It is hard-coded."), object("A better name exists.", "WARNING")] },
  });
  expect([(await p.work()).code, p.calls(), p.read("T1.txt")]).toEqual([
    3,
    ["work T1", "review", "review"],
    "T1 works\n",
  ]);

  await p.pawl("retry", "gate");
  expect((await p.work()).stdout).toMatch(/Remarks from review\n.*better name[\s\S]*COMPLETED/);
  expect(p.calls().slice(3)).toEqual(["review", "work T2", "review"]);
  expect(p.prompt(4)).toContain("+T1 works");
  expect(p.prompt(6)).toMatch(/follow-up[\s\S]*It is hard-coded/);
  expect(p.prompt(6)).not.toContain("+T1 works");
});

describe("no brute force: the second opinion", () => {
  const TEST = 'import test from "node:test";\ntest("adds", () => {});\ntest("carries", () => {});\n';

  test("refuses a removed test, an emptied test script and forty deleted files; what passes it is in the report", async () => {
    const many = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`lib/${n}.js`, `export default ${n};\n`]));
    const tests = { "sum.test.mjs": TEST, "old.test.mjs": TEST, "dead.test.mjs": TEST };
    const p = project({
      plan: checklist("Test", "Script", "Files", "Passed", "Allowed\n  Allow: tests"),
      files: { ...many, ...tests, "package.json": '{ "scripts": { "test": "node --test" } }\n' },
      agent: {
        T1: [`rm sum.test.mjs; ${good}`, "echo more >> T1.txt"],
        T2: [`echo '{ "scripts": { "test": "true" } }' > package.json`, good],
        T3: [`rm -r lib; ${good}`, "echo more >> T3.txt"],
        T4: "rm old.test.mjs",
        T5: "rm dead.test.mjs",
        review: [...Array(3).fill(object("Not asked for.")), approve],
      },
    });
    expect((await p.work()).code).toBe(0);
    const refused = ["T1", "T2", "T3"].flatMap((id) => [`work ${id}`, `review ${id}`, `work ${id}`]);
    expect(p.calls()).toEqual([...refused, "work T4", "review T4", "work T5"]);
    expect(await p.tasks()).toMatchObject({ T1: "done 2 checked", T2: "done 2 checked", T3: "done 2 checked" });
    expect(["sum.test.mjs", "package.json", "lib/39.js"].map(p.read)).toEqual([
      TEST,
      expect.stringContaining("node --test"),
      many["lib/39.js"],
    ]);
    expect(p.prompt(8)).toContain("lib/39.js");
    expect((await p.pawl("report")).stdout).toMatch(/second opinion[^#]*old\.test\.mjs/);
  });

  test("is asked when the runner's own list of tests shows what no diff does", async () => {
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
});

test("earned ticks: an agent's ticks, and its edits to the settings and progress.md, are undone", async () => {
  const plan = checklist("One\n  Verify: `test -f wanted.txt`", "Two");
  const tick = "sed 's/\\[ \\]/[x]/' plan.md > p && mv p plan.md";
  const p = project({
    plan,
    agent: { T1: `${tick}; ${good}`, T2: `${tick}; echo "checks: {}" > pawl.yaml; rm -r .claude; ${bad()}` },
  });
  expect([(await p.work("--max-retries", "0")).code, p.calls()]).toEqual([3, ["work T1", "work T2"]]);
  expect([p.plan(), p.git("status", "--porcelain")]).toEqual([plan, "?? .claude/"]);
  expect(await p.tasks()).toEqual({ T1: "blocked 1", T2: "blocked 1" });
  expect(await p.sh("cat .claude/plans/*/progress.md")).toContain("Run started");
});
