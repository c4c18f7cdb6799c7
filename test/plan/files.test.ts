import { execFileSync } from "node:child_process";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { addBoxes, NoBoxesError } from "../../src/plan/add-boxes.ts";
import { readChecklist } from "../../src/plan/checklist.ts";
import { loadPlanText } from "../../src/plan/load.ts";
import { companions, findPlans, planSlug } from "../../src/plan/locate.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { column, failure, read } from "./support.ts";

const refusal = (message) => ({ kind: "usage", message: expect.stringMatching(message), hints: [expect.any(String)] });

function folderWith(paths) {
  const root = scratch();
  writeFiles(root, Object.fromEntries(paths.map((path) => [path, ""])));
  return root;
}

describe("a plan that cannot be used", () => {
  test.each([
    ["empty", "", /plan.md: .*no tasks/],
    ["all in a fence", "```\n- [ ] One\n```\n", /plan.md:2: .*no tasks/],
    ["circular", "- [ ] A\n- [ ] B\n  Depends: T3\n- [ ] C\n  Depends: T2\n", /plan.md:2: .*T2 → T3 → T2/],
    ["damaged JSON", '{\n"userStories": [\n{"id": 1 "title": "A"}]}', /plan.md:3: .*comma expected/],
    ["other JSON", '{"name": "a"}', /no tasks/],
    ["JSON without titles", '{"tasks": [\n3]}', /plan.md:2: .*no title/],
    ["endlessly nested JSON", `{"a": ${"[".repeat(200_000)}`, /nested too deeply/],
    [
      "in the middle of a merge",
      "<<<<<<< HEAD\n- [x] A\n=======\n- [ ] A\n>>>>>>> other\n",
      /plan.md:1: .*merge conflict/,
    ],
    ["over 20,000 tasks", "- [ ] A\n".repeat(20_001), /20,000 tasks/],
    ["over 100,000 boxes", "[ ] ".repeat(100_001), /100,000 boxes/],
    ["over 500,000 lines", "\n".repeat(500_001), /500,000 lines/],
    ["with an endless line", `## ${" — ".repeat(1_900_000)}`, /characters in a line/],
    ["over 10 MB", "é".repeat(5_300_000), /10 MB/],
  ])("%s", (_, text, message) => {
    expect(failure(() => read(text))).toMatchObject(refusal(message));
  });

  test.each([
    ["missing", () => {}, /no plan at/],
    ["a folder", (path) => writeFiles(path, { a: "" }), /a folder/],
    ["a pipe", (path) => execFileSync("mkfifo", [path]), /not a regular file/],
    ["a link to itself", (path) => execFileSync("ln", ["-s", path, path]), /cannot be read/],
    ["UTF-16", (path) => writeFileSync(path, "\ufeff- [ ] A", "utf16le"), /not UTF-8/],
    ["UTF-16 with no mark", (path) => writeFileSync(path, "- [ ] A", "utf16le"), /not UTF-8/],
    ["Latin-1", (path) => writeFileSync(path, "- [ ] Café", "latin1"), /not UTF-8/],
    ["too big", (path) => [writeFileSync(path, ""), truncateSync(path, 11 << 20)], /10 MB/],
  ])("a file that is %s", (_, make, message) => {
    const path = join(scratch(), "plan.md");
    make(path);
    expect(failure(() => loadPlanText(path))).toMatchObject(refusal(message));
  });
});

test("loading keeps a byte-order mark", () => {
  const root = scratch();
  writeFiles(root, { "plan.md": "\ufeff- [ ] A" });
  expect(loadPlanText(join(root, "plan.md"))).toBe("\ufeff- [ ] A");
});

test.each([
  ["### Task 1: A\r\n- detail\r\n### T002 [P] B", "### Task 1: [ ] A\r\n- detail\r\n### T002 [P] [ ] B"],
  [
    "## Goals\n- Speed\n## Phase 1\n1. A\n   - detail\n2. B\n",
    "## Goals\n- Speed\n## Phase 1\n1. [ ] A\n   - detail\n2. [ ] B\n",
  ],
  ["\ufeff* A\n* B\n## Notes\n* Why\n", "\ufeff* [ ] A\n* [ ] B\n## Notes\n* Why\n"],
  [
    "## Steps\n- A\n- B\n## Success criteria\n- [x] Fast\n",
    "## Steps\n- [ ] A\n- [ ] B\n## Success criteria\n- [x] Fast\n",
  ],
])("a plan with no boxes is offered them: %j", (text, boxed) => {
  const error = failure(() => read(text, "my plan.md"));
  expect(error).toBeInstanceOf(NoBoxesError);
  expect(error.hints).toEqual(["pawl init --add-boxes 'my plan.md'"]);
  expect(addBoxes(text)).toBe(boxed);
  expect(addBoxes(boxed)).toBe(boxed);
  expect(column(read(boxed).plan, "title")).toEqual(["A", "B"]);
});

test("plans are found in each dialect's place, and not in its archive", () => {
  const plans = [
    ".claude/plans/a/plan.md",
    "specs/001-a/tasks.md",
    ".kiro/specs/a/tasks.md",
    "openspec/changes/a/tasks.md",
    "docs/plans/a.md",
    ".taskmaster/tasks/tasks.json",
    "prd.json",
    "TODO.md",
  ];
  const others = [
    ".claude/plans/a/progress.md",
    "openspec/changes/archive/b/tasks.md",
    "docs/plans/completed/b.md",
    "plan.md/a",
  ];
  expect(findPlans(folderWith([...plans, ...others]))).toEqual(plans);
});

test("the companions of a plan", () => {
  const root = folderWith([
    "s/tasks.md",
    "s/spec.md",
    "s/plan.md",
    "s/other.md",
    "d/a.md",
    "d/a-design.md",
    "d/b-design.md",
  ]);
  expect(companions(root, "s/tasks.md")).toEqual(["s/spec.md", "s/plan.md"]);
  expect(companions(root, "d/a.md")).toEqual(["d/a-design.md"]);
});

test("slugs are distinct, and git takes them", () => {
  expect(planSlug(".claude/plans/user-auth/plan.md")).toBe("user-auth");
  const odd = ["a b", "a..b", "a.lock", "-a", "@{a}"].map((name) => `.claude/plans/${name}/plan.md`);
  const slugs = ["a/b.md", "a-b.md", "A-b.md", "计划.md", "任务.md", "../a.md", `${"a/".repeat(200)}b.md`, ...odd].map(
    planSlug,
  );
  expect(new Set(slugs).size).toBe(slugs.length);
  for (const slug of slugs) {
    expect(slug).toMatch(/^\w[\w-]{1,80}$/);
    execFileSync("git", ["check-ref-format", `refs/pawl/${slug}/x`]);
  }
});

test.each([
  "Here:\n- [ ] [P1-T1a][ecto] Add the table\n  - [ ] detail\n- [ ] 2. Fill it\n\nNotes:\n- none",
  "```markdown\n1. **Add the table**\n   - detail\n2. Fill it\n```",
  "- [ ] Add the\r\n  table\r\n- [ ] Fill it\r\n",
])("the checklist in %j", (reply) => {
  expect(readChecklist(reply)).toEqual(["Add the table", "Fill it"]);
});
