import { describe, expect, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { checklist, phases } from "../support/project.ts";
import { detecting, writing } from "./detecting.ts";
import { STACKS, under } from "./projects.ts";

// What a test prints when `total` subtracts, and what is said of a call to a function that does not exist.
const ERRORS = {
  elixir: [
    /1\) test adds prices.*left: {2}-1/s,
    /lib\/cart.ex:3.*undefined function plus\/2|undefined function plus.*cart.ex:3/s,
  ],
  node: [/adds prices.*-1 !== 5/s, /plus is not defined.*src\/cart.js:2/s],
  python: [/test_adds_prices.*assert -1 == 5/s, /name 'plus' is not defined\ncart.py:2/],
  rust: [/adds_prices.*left: -1/s, /cannot find function `plus`.*\n --> src\/lib.rs:2/],
  go: [/cart_test.go:7: got -1, want 5/, /cart.go:4:9: undefined: plus/],
};

for (const [name, stack] of Object.entries(STACKS)) {
  const [wrongResult, undefinedName] = ERRORS[name];

  describe.skipIf(lacks(...stack.needs))(`with no checks set, on ${name}`, () => {
    test("a broken change is caught, the agent is told its first error, and the plan runs to the end", async () => {
      const p = detecting({
        plan: phases(2),
        files: stack.files,
        agent: {
          "P1-T1": ["plus(a, b)", "a - b", "b+a"].map((body) => writing(stack.code(body))),
          "P1-T2": writing({ "NOTES.md": "Words" }),
        },
      });
      const run = await p.work();
      expect(run.code, run.output).toBe(0);
      expect(p.calls()).toEqual(["work P1-T1", "work P1-T1", "work P1-T1", "work P1-T2"]);
      expect(p.prompt(2)).toMatch(undefinedName);
      expect(p.prompt(2)).not.toMatch(wrongResult);
      expect(p.prompt(3)).toMatch(wrongResult);
      expect(await p.tasks()).toEqual({ "P1-T1": "done 3 checked", "P1-T2": "done 1 unchecked" });
      // A formatter's fix is free, and the checks leave nothing behind.
      expect(p.read(stack.source)).toContain(["node", "python"].includes(name) ? "b+a" : "b + a");
      expect(p.git("diff", "--name-only", "HEAD~").split("\n").sort()).toEqual(
        ["NOTES.md", stack.source, "plan.md"].sort(),
      );
      expect(p.git("status", "--porcelain")).toBe("");
    });

    test("a project that the first task creates is checked from that task on", async () => {
      const p = detecting({
        agent: { T1: [writing({ ...stack.files, ...stack.code("a - b") }), writing(stack.code("a + b"))] },
      });
      const run = await p.work();
      expect(run.code, run.output).toBe(0);
      expect(p.prompt(2)).toMatch(wrongResult);
      expect(await p.tasks()).toEqual({ T1: "done 2 proven" });
    });
  });
}

test.skipIf(lacks("npm"))(
  "a suite that outlasts `limits.quick` waits for its gate, where a repair follows",
  async () => {
    const { files, code } = STACKS.node;
    const p = detecting({
      plan: phases(1),
      files,
      settings: { limits: { quick: "1ms" } },
      agent: { "P1-T1": writing(code("a - b")), work: writing(code("b + a")) },
    });
    const run = await p.work();
    expect(run.code, run.output).toBe(0);
    expect(p.calls()).toEqual(["work P1-T1", "work P1-T2"]);
    expect(p.prompt(2)).toMatch(/Repair the \w+ gate.*-1 !== 5/s);
  },
);

test.skipIf(lacks("go"))("in a monorepo, each task is judged by the project that it changes", async () => {
  const { node, go } = STACKS;
  const attempts = (dir, stack) => ["a - b", "b + a"].map((body) => writing(under(dir, stack.code(body))));
  const p = detecting({
    plan: checklist("Change the page", "Change the service"),
    files: { ...under("web", node.files), ...under("services/api", go.files) },
    agent: { T1: attempts("web", node), T2: attempts("services/api", go) },
  });
  const run = await p.work();
  expect(run.code, run.output).toBe(0);
  expect(p.prompt(2)).toMatch(/"web:test" failed.*-1 !== 5/s);
  expect(p.prompt(4)).toMatch(/"services\/api:test" failed.*got -1, want 5/s);
  expect(await p.tasks()).toEqual({ T1: "done 2 checked", T2: "done 2 checked" });
});
