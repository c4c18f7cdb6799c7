import { expect, test } from "vitest";
import { checklist, project, say } from "../support/project.ts";
import { hooked, runHook } from "./hooked.ts";

test.each(["startup", "compact"])("a run's agent is told where it stands at %s", (source) => {
  expect(hooked().send("SessionStart", { source })).toBe("Task T2 is open.");
});

test("a repository that never ran a plan hears nothing", () => {
  expect(hooked({ context: null }).send("SessionStart", {})).toBeUndefined();
});

test("an ordinary session hears of the unfinished plan and its dead ends, until it is finished", async () => {
  const repo = project({
    plan: checklist("Write it", "Ship it"),
    agent: { T2: say("PAWL: BLOCKED The port is closed") },
  });
  const start = () => runHook("SessionStart", JSON.stringify({ cwd: repo.root }), repo).stdout;
  await repo.work();
  expect(start()).toMatch(
    /plan\.md is BLOCKED, with 1 of 2 tasks done.*Blocked: T2 Ship it.*DEAD-END.*The port is closed/,
  );
  repo.script({ T2: "echo shipped > b.txt" });
  await repo.pawl("retry", "T2");
  await repo.work();
  expect(start()).toBe("");
});
