import { expect, test } from "vitest";
import { detecting } from "../profiles/detecting.ts";
import { checklist, good, project } from "../support/project.ts";

const SUITE = `const assert = require("node:assert");
const fs = require("node:fs");
const { test } = require("node:test");
test("is old", () => assert.fail("connect ECONNREFUSED, as ever"));
test("is flaky", () => {
  fs.appendFileSync(process.env.BOX + "/runs", ".");
  assert.notEqual(fs.statSync(process.env.BOX + "/runs").size % 3, 1);
});
test("totals", () => assert.equal(require("./cart.js").total, 5));
`;

test("with an old failure and a flaky test, ten honest tasks take ten calls, and one that breaks a test is charged", async () => {
  const p = project({
    plan: checklist(...Array(11).fill("Write a part")),
    files: { "cart.test.js": SUITE, "cart.js": "exports.total = 5;\n", "AGENTS.md": "Be brief." },
    settings: { checks: { task: { test: "node --test" } }, commit: "never" },
    agent: { T11: ["echo 'exports.total = 6;' > cart.js", `git checkout -q cart.js; ${good}`] },
  });
  const run = await p.work("--known-red");
  expect(run.code, run.output).toBe(0);
  expect(p.calls()).toEqual([...Array.from({ length: 11 }, (_, at) => `work T${at + 1}`), "work T11"]);
  expect(await p.tasks()).toMatchObject({ T1: "done 1 checked", T10: "done 1 checked", T11: "done 2 checked" });

  const retry = p.prompt(12);
  expect(retry).toMatch(/first error:.*6 == 5.*1 test failed:\n- cart.test.js: totals\n/s);
  expect(retry).not.toContain("ECONNREFUSED");
  expect(retry).toMatch(/That attempt changed:\n- cart.js\n.*earlier tasks changed\n\n- T1.txt\n/s);
  expect(retry).toContain("Read AGENTS.md first");
  const { stdout: report } = await p.pawl("report", "plan.md");
  expect(report).toMatch(/apart from 1 old failure.*Old failures.*is old.*Flaky.*is flaky/s);
});

test("a linter's old error may move, and a new one is the task's; CI's other steps are listed and not run", async () => {
  const lint = `! grep -rn --include='*.js' var . | sed 's/:var/:1: error: no var/' | grep .`;
  const p = detecting({
    files: {
      "a.js": "var old;\n",
      Makefile: "test:\n\t@true\n",
      ".github/workflows/ci.yml": "on: push\njobs: { ci: { steps: [{ run: make test }, { run: ./check.sh }] } }\n",
      "check.sh": '#!/bin/sh\necho > "$BOX/ci"',
    },
    settings: { checks: { detected: true, task: { lint } }, knownRed: true },
    agent: { T1: ["printf 'f();\\nvar old;\\nvar added;\\n' > a.js", "printf 'f();\\nvar old;\\n' > a.js"] },
  });
  const run = await p.work();
  expect(run.code, run.output).toBe(0);
  expect(await p.tasks()).toEqual({ T1: "done 2 checked" });
  expect(p.prompt(2)).toMatch(/test: make test.*no var added/s);
  expect(p.prompt(2)).not.toContain("no var old");
  expect((await p.pawl("report", "plan.md")).stdout).toMatch(
    /lint: 1 error.*CI runs these, and pawl did not\n\n- \.\/check\.sh \S+\n/s,
  );
  expect((await p.pawl("doctor", "--no-checks")).stdout).toContain("CI runs `./check.sh`, and pawl does not");
  expect(p.fromBox("ci")).toBe("");
});

test("with no check found, neither the run nor doctor says that all is well", async () => {
  const p = detecting({ files: { "a.c": "int a;\n" }, agent: { T1: "echo 'this is not C' >> a.c" } });
  expect((await p.pawl("doctor", "plan.md")).stdout).toMatch(/nothing would check its work\.\n$/);
  const { output } = await p.work();
  expect(output).toMatch(/COMPLETED.*nothing was checked/s);
  expect(output).not.toMatch(/gate passed/i);
});
