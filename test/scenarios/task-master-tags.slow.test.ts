import { expect, test } from "vitest";
import { project } from "../support/project.ts";

const TASKS = ".taskmaster/tasks/tasks.json";
const tag = (title) => ({ tasks: [{ id: 1, title, status: "pending" }] });

test("Task Master's current tag is run, and a named one has a history of its own", async () => {
  const p = project({
    planPath: TASKS,
    plan: JSON.stringify({ master: tag("Old"), billing: tag("Invoice"), search: tag("Find") }),
    files: { ".taskmaster/state.json": '{ "currentTag": "billing" }' },
    agent: { work: "echo more >> work.txt" },
  });
  expect((await p.pawl("work")).code).toBe(0);
  expect((await p.pawl("work", `${TASKS}#search`)).code).toBe(0);
  expect([p.commits(), await p.tasks()]).toEqual([["Invoice", "Find"], { 1: "done 1 checked" }]);
  expect(Object.values(JSON.parse(p.plan())).map(({ tasks }) => tasks[0].status)).toEqual(["pending", "done", "done"]);
});
