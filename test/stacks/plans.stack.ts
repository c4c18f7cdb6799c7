import { expect, test } from "vitest";
import { writing } from "../profiles/detecting.ts";
import { checklist, project } from "../support/project.ts";
import { filesOf, STACKS } from "./projects.ts";
import { toolchain } from "./toolchains.ts";

test.for(Object.keys(STACKS))("%s: a failing task, a passing one and a proven tick", async (name) => {
  const stack = STACKS[name];
  const { code, tests, path = [] } = stack;
  const p = project({
    plan: checklist("Tidy the total", "Wrap the first price at 100"),
    files: filesOf(stack),
    env: toolchain(...[path].flat()),
    settings: { checks: undefined, limits: { proof: "10m" } },
    agent: {
      T1: ["a + c", "a - b", "b + a"].map((body) => writing(code(body))),
      T2: writing({ ...code("a % 100 + b"), ...tests({ adds: 2, wraps: 102 }) }),
    },
  });
  const run = await p.work();
  expect(run.code, run.output).toBe(0);
  expect(p.calls(), run.output).toEqual(["work T1", "work T1", "work T1", "work T2"]);
  expect(p.prompt(2)).toMatch(stack.broken);
  expect(p.prompt(3)).toMatch(stack.wrong);
  expect(p.prompt(3)).toMatch(/1 test failed:\n- .*adds\n/);
  expect(await p.tasks(), run.output).toEqual({ T1: "done 3 checked", T2: "done 1 proven" });
  expect((await p.status()).tasks[1].proof.tests).toEqual([expect.stringMatching(/wraps$/)]);
  expect(p.git("status", "--porcelain", "--", ":!.claude")).toBe("");
});
