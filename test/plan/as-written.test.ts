import { expect, test } from "vitest";
import { addressOfTag } from "../../src/plan/json/tags.ts";
import { table } from "../core/scripted/table.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { column, failure, planOf, read } from "./support.ts";

const idsAfter = (before, after) => column(read(after, "plan.md", read(before).plan.tasks).plan, "id");

test("finished tasks keep their ids when they are retitled", () => {
  const before = "- [x] Add a cart\n- [x] Sum it\n- [x] Round it\n- [ ] Ship\n";
  expect(idsAfter(before, "- [x] Basket\n- [x] Totals\n- [x] Cents\n- [ ] Ship\n")).toEqual(["T1", "T2", "T3", "T4"]);
  expect(idsAfter(before, "- [ ] Plan\n- [x] Basket\n- [x] Sum it\n- [x] Cents\n")).toEqual(["T5", "T1", "T2", "T3"]);
});

test("a task that is ticked in the place of two, or open in the place of one, inherits nothing", () => {
  const before = "- [x] Add a cart\n- [x] Sum it\n- [ ] Ship\n";
  expect(idsAfter(before, "- [x] Basket\n- [ ] Ship\n")).toEqual(["T4", "T3"]);
  expect(idsAfter(before, "- [ ] Basket\n- [x] Sum it\n- [ ] Ship\n")).toEqual(["T4", "T2", "T3"]);
});

const FOUR = ["T028", "T029", "T030", "T031"];

test.each(["T028-T031", "T028–T031", "T028 - T031", "T028-031", "**T028 to T031**", "T028, T029"])(
  "the heading %s is no task of its own above those tasks",
  (range) => {
    for (const line of [
      (id) => `- [ ] **${id}** [P] Model`,
      (id) => `#### ${id}: Model\n- [ ] Do it`,
      (id) => `### ${id}: Model\n- [ ] Do it`,
    ])
      expect(column(planOf("# Tasks", `### ${range}: Models`, "All four.", ...FOUR.map(line)), "id")).toEqual(FOUR);
  },
);

test("a range with no tasks below it is one task", () => {
  const plan = planOf("# Tasks", "### T028-T031: Models", "- [ ] User", "### T032: Ship");
  expect(column(plan, "id")).toEqual(["T028-T031", "T032"]);
});

test.each([
  ["bash", ["set -euo pipefail", "[[ -f a ]]"], "#!/usr/bin/env bash\nset -e\nset -euo pipefail\n[[ -f a ]]"],
  ["", ["#!/bin/bash", "source env.sh"], "#!/usr/bin/env bash\nset -e\nsource env.sh"],
  ["bash", ["npm test"], "npm test"],
  ["sh", ["python - <<E", "if 1:", "  pass", "E"], "set -e\npython - <<E\nif 1:\n  pass\nE"],
])("a Verify in a `%s` fence keeps its shell and its indents: %j", (language, lines, script) => {
  const fenced = ["Verify:", `\`\`\`${language}`, ...lines, "```"].map((line) => `  ${line}`);
  expect(column(planOf("- [ ] Do it", ...fenced), "verify")).toEqual([[script]]);
});

const stories = [3, "1", undefined, 1].map((priority, at) => ({ id: `US-${at + 1}`, title: "Do it", priority }));
const prd = { path: "prd.json", plan: JSON.stringify({ userStories: stories }) };

table({
  "Ralph's stories are worked by priority, and listed as in the file": {
    ...prd,
    outcome: { calls: ["work US-2", "work US-4", "work US-1", "work US-3"], ticks: ["US-1", "US-2", "US-3", "US-4"] },
  },
  "--from leaves behind the stories that would have come first": {
    ...prd,
    flags: { from: "US-1" },
    outcome: { calls: ["work US-1", "work US-3"] },
  },
});

const TASKS = ".taskmaster/tasks/tasks.json";
const TAGGED = JSON.stringify({
  master: { tasks: [{ id: 1, title: "Old" }] },
  billing: { tasks: [{ id: 1, title: "Invoice" }] },
});

test.each([
  ["billing", TASKS, `${TASKS}#billing`],
  ["billing", `${TASKS}#master`, TASKS],
  ["master", TASKS, TASKS],
  ["master", `${TASKS}#billing`, `${TASKS}#billing`],
  ["deleted", TASKS, TASKS],
])("with Task Master on the tag %s, %s is %s", (currentTag, given, address) => {
  const root = scratch();
  writeFiles(root, { [TASKS]: TAGGED, ".taskmaster/state.json": JSON.stringify({ currentTag }) });
  expect(addressOfTag(root, given)).toBe(address);
});

test("a tag is read and ticked by itself, and one that is not there is refused", () => {
  const document = read(TAGGED, `${TASKS}#billing`);
  document.apply([{ kind: "tick", task: "1" }]);
  expect(JSON.parse(document.text())).toEqual({
    master: { tasks: [{ id: 1, title: "Old" }] },
    billing: { tasks: [{ id: 1, title: "Invoice", status: "done" }] },
  });
  expect(failure(() => read(TAGGED, `${TASKS}#bill`)).message).toBe(
    `${TASKS} has no tag "bill". Its tags are master, billing.`,
  );
});

test("a story's title and priority are read as they were pasted or typed", () => {
  const userStories = ["High", "P2", "n/a"].map((priority) => ({
    title: "\u001b[32mAdd\na cart\u001b[0m\0",
    priority,
  }));
  const { plan } = read(JSON.stringify({ userStories }), "prd.json");
  expect([plan.tasks[0].title, column(plan, "priority")]).toEqual(["Add a cart", [1, 2, undefined]]);
  expect(plan.warnings).toEqual([{ line: 1, message: '"priority": "n/a" is not a number, so this task goes last.' }]);
});

test.each([
  ["```json\n{}\n```", "it holds a Markdown fence"],
  ['{ "priority": NaN }', "invalid symbol at `NaN`"],
  ["", "the file is empty"],
])("JSON such as %j is refused with its cause", (text, cause) => {
  expect(failure(() => read(text, "prd.json")).message).toBe(`prd.json:1: This is not valid JSON: ${cause}.`);
});
