import { expect, test } from "vitest";
import { apply } from "../../src/core/run/apply.ts";
import { initialState } from "../../src/core/run/initial.ts";
import { parallelTasks } from "../../src/core/run/parallel.ts";
import { outlineOf } from "./world.ts";

const P = { parallel: "P" };
const FREE = { dependsStated: true };

test.each([
  ["tasks that say nothing keep their order", [{}, {}], "A"],
  ["a parallel group runs together, up to the jobs", [P, P, P, P], "ABC"],
  ["a task outside the group ends it", [P, {}, P], "A"],
  ["so does another phase", [P, { ...P, phase: "2" }], "A"],
  ["stated dependencies free a task", [FREE, { ...FREE, depends: ["A"] }, FREE], "AC"],
  ["one that shares a file or a folder waits", [{ ...P, files: ["src/"] }, { ...P, files: ["./src/a.ts"] }, P], "AC"],
  ["a delicate one joins none", [P, { ...P, isDelicate: true }, P], "AC"],
  ["and none joins it", [{ ...P, isDelicate: true }, P], ""],
])("%s", (_, tasks, together) => {
  const state = initialState();
  apply(state, { type: "plan-read", plan: outlineOf(tasks.map((task, at) => ({ ...task, id: "ABCD"[at] }))) }, 0);
  const company = parallelTasks(state, state.tasks.get("A"), 3);
  expect(company.map(({ id }) => id).join("")).toBe(together);
});
