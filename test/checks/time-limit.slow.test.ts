import { afterAll, expect, test, vi } from "vitest";
import { runPlan } from "../../src/runner/run-plan.ts";
import { project } from "../support/project.ts";

const MINUTE = 60_000;
const limits = vi.hoisted(() => []);

// Test files share their modules, and no other file may see this mock.
vi.hoisted(() => vi.resetModules());
afterAll(() => vi.resetModules());

// The checks really run. Only the time that one took is stretched, since the least default is half an hour.
vi.mock("../../src/checks/run-check.ts", async (original) => {
  const real = await original();
  const runCheck = async (check, context) => {
    limits.push([check.name, context.timeoutMs / MINUTE]);
    const ran = await real.runCheck(check, context);
    return check.name === "slow" ? { ...ran, result: { ...ran.result, ms: 20 * MINUTE } } : ran;
  };
  return { ...real, runCheck };
});

test.each([
  ["by default grows to five times its baseline", {}, { quick: [30], slow: [30, 100] }],
  ["that is set stays as it is", { check: "25m" }, { quick: [25], slow: [25] }],
])("a check's time limit %s", async (_, given, expected) => {
  limits.length = 0;
  const p = project({ settings: { limits: given, checks: { task: { quick: "true", slow: "test 1" } } } });
  expect((await runPlan({ plan: "plan.md", cwd: p.root, env: p.env })).verdict).toBe("COMPLETED");
  const minutesOf = (name) => [...new Set(limits.flatMap(([check, minutes]) => (check === name ? minutes : [])))];
  expect({ quick: minutesOf("quick"), slow: minutesOf("slow") }).toEqual(expected);
});
