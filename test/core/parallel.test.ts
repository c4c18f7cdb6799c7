import { expect, test } from "vitest";
import { apply } from "../../src/core/run/apply.ts";
import { initialState } from "../../src/core/run/initial.ts";
import { parallelTasks } from "../../src/core/run/parallel.ts";
import { outlineOf } from "../../src/runner/start/plan-changes.ts";
import { read } from "../plan/support.ts";

const task = (id, title, ...lines) => `- [ ] [${id}] ${title}\n${lines.map((line) => `  ${line}\n`).join("")}`;
const marked = (id, ...lines) => task(id, "[P] Write it", ...lines);
const plain = (id, ...lines) => task(id, "Write it", ...lines);

test.each([
  ["tasks that say nothing keep their order", [plain("T1"), plain("T2")], "T1"],
  ["a parallel group runs together, up to the jobs", ["T1", "T2", "T3", "T4"].map((id) => marked(id)), "T1 T2 T3"],
  ["a task outside the group ends it", [marked("T1"), plain("T2"), marked("T3")], "T1"],
  ["so does another phase", ["## Phase 1: A\n\n", marked("T1"), "\n## Phase 2: B\n\n", marked("T2")], "T1"],
  ...["Depends: none", "**Depends on:** None.", "- Dependencies: n/a", "Depends: —"].map((line) => [
    `"${line}" frees a task`,
    [plain("T1", line), plain("T2", line)],
    "T1 T2",
  ]),
  [
    "one that depends on another waits",
    [plain("T1", "Depends: none"), plain("T2", "Depends: T1"), plain("T3", "Depends: none")],
    "T1 T3",
  ],
  [
    "one that shares a file or a folder waits",
    [marked("T1", "Files: `src/`"), marked("T2", "Files: `./src/a.ts`"), marked("T3")],
    "T1 T3",
  ],
  ["a migration joins none", [marked("T1"), task("T2", "[P] Add a migration"), marked("T3")], "T1 T3"],
  ["and none joins it", [task("T1", "[P] Add a migration"), marked("T2")], ""],
])("%s", (_, lines, together) => {
  const state = initialState();
  apply(state, { type: "plan-read", plan: outlineOf(read(lines.join("")).plan, String) }, 0);
  const group = parallelTasks(state, state.tasks.get("T1"), 3);
  expect(group.map(({ id }) => id).join(" ")).toBe(together);
});
