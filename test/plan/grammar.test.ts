import { describe, expect, test } from "vitest";
import { column, fixture, planOf, read } from "./support.ts";

const taskOf = (...lines) => planOf(...lines).tasks[0];
const warned = (plan) => plan.warnings.map(({ line }) => line);

describe("a task's line", () => {
  test.each([
    ["[P1-T1][ecto][security] Add it", "P1-T1", ["ecto", "security"]],
    ["[oban] [C1] Add it", "C1", ["oban"]],
    ["**[SEC-2]** Add it", "SEC-2", []],
    ["**1.1: Add it**", "1.1", []],
    ["**3.2 [test]** Add it", "3.2", ["test"]],
    ["[W7D1-T1] Add it", "W7D1-T1", []],
    ["[V-T1] [python/elixir] Add it", "V-T1", ["python/elixir"]],
    ["P1.1: Add it", "P1.1", []],
    ["[P1-T3b] — Add it", "P1-T3b", []],
    ["[P1-T3-detail] Add it", "P1-T3-detail", []],
    ["T104A [P] [US1] Add it", "T104A", ["US1"]],
    ["T009.5 Add it", "T009.5", []],
    ["**T1**: Add it", "T1", []],
    ["3.6a Add it", "3.6a", []],
    ["1.10 Add it", "1.10", []],
    ["**A1.** Add it", "A1", []],
    ["**#7** Add it", "#7", []],
    ["Task 4: Add it", "4", []],
  ])("%s", (line, id, tags) => {
    expect(taskOf(`- [ ] ${line}`)).toMatchObject({ id, tags, title: "Add it" });
  });

  test.each([
    "[season.ex](lib/season.ex) gets a total",
    "3 cases need tests",
    "S3 uploads are retried",
    "UTF-8 names sort properly",
    "1.5 seconds is the new timeout",
    "~~Redis~~ Postgres holds the cache",
    "Add a SKIPPED state",
    "Match `**/*.ts` — and nothing else",
    "添加用户表——带索引",
    "Handle <!-- in a page",
  ])("%s is all title", (title) => {
    const [task] = planOf(`- [ ] ${title}`, "- [ ] Another").tasks;
    expect(task).toMatchObject({ id: "T1", title, mark: "open", tags: [] });
  });

  test.each([
    ["- [ ] ~~T018~~ Fax it", "skipped"],
    ["- [ ] T018 Fax it - SKIPPED", "skipped"],
    ["- [ ] SKIPPED: fax it", "skipped"],
    ["- [ ] Fax it, deferred until dawn", "open"],
    ["- [x] Fax it — SKIPPED", "done"],
    ["- [⏭️] Fax it", "skipped"],
    ["- [BLOCKED] Fax it", "blocked"],
    ["- [✓] Fax it", "done"],
    ["1. [X] Fax it", "done"],
    ["-[] Fax it", "open"],
    ["[x] Fax it", "done"],
    ["### 1. [ ] Fax it", "open"],
  ])("%s is %s", (line, mark) => {
    expect(column(planOf(line), "mark")).toEqual([mark]);
  });

  test("an unknown mark and a doubled id are warned of, with their lines", () => {
    const plan = planOf("- [v] T001 One", "- [~] T002 Two", "- [ ] T001 Three", "- [P] is no box");
    expect(column(plan, "id")).toEqual(["T001", "T002", "T001#2"]);
    expect(column(plan, "mark")).toEqual(["open", "open", "open"]);
    expect(warned(plan)).toEqual([1, 2, 3]);
  });

  test("optional tasks, and steps for a person", () => {
    const plan = planOf(
      "- [ ] Polish it (optional)",
      "- [ ] [manual] Make the field optional",
      "- [ ] **USER STEP**: rotate the key",
      "- [ ] [human] Sign it",
      "## Nice to have",
      "- [ ] Animate it",
    );
    expect(column(plan, "optional")).toEqual([true, false, false, false, true]);
    expect(column(plan, "human")).toEqual([false, false, true, true, false]);
  });

  test.each([
    ["Run `mix test`", "mix test"],
    ["`npm run lint` and `npm test` pass", "npm run lint && npm test"],
    ["Run `mix test` and fix what fails", undefined],
    ["Run `mix test <file>`", undefined],
    ["`lib/total.ex`", undefined],
    ["Run `mix test`\n  - then add the missing case", undefined],
  ])("the command of %j", (line, command) => {
    expect(taskOf(`- [ ] ${line}`).command).toBe(command);
  });
});

describe("fields", () => {
  test.each([
    ["  Verify: `npm test`", ["npm test"]],
    ["Verify: `npm test`", ["npm test"]],
    ["  - **Verify:** run `./check a` and `./check b`", ["./check a", "./check b"]],
    ["  **Verify**: `check-it --all` — prints `ok`", ["check-it --all"]],
    ["  Verify: ``echo `date` | wc``", ["echo `date` | wc"]],
    ["  Verify:\n  - `one`\n  - `two`", ["one", "two"]],
    ["  Verify:\n  ```sh\n  cd web\n  npm test\n  ```", ["set -e\ncd web\nnpm test"]],
    ["  ```\n  Verify: `quoted`\n  ```", []],
    ["  <!-- Verify: `hidden` -->", []],
  ])("%j", (body, verify) => {
    const plan = planOf("- [ ] Add it", body);
    expect(plan.tasks[0]).toMatchObject({ title: "Add it", verify });
    expect(plan.warnings).toEqual([]);
  });

  test.each([
    "Verify: that `total` is right",
    "Verify: `total/1` gives 3",
    "Verify: `README.md`",
    "Verify: `page_test` — still shows it",
    "Allow: no changes to tests",
    "Depends: T9",
  ])("%s has no effect, and says so", (field) => {
    const plan = planOf("- [ ] Add it", `  ${field}`);
    expect(plan.tasks[0]).toMatchObject({ verify: [], allow: [], depends: [] });
    expect(plan.warnings).toHaveLength(1);
  });

  test("Allow", () => {
    expect(taskOf("- [ ] Drop it", "  **Allow**: tests, checks — the feature is going").allow).toEqual([
      "tests",
      "checks",
    ]);
  });

  test("files may wrap, be listed or be linked", () => {
    expect(column(fixture("native-multiline-bodies.md").plan, "files")).toEqual([
      ["lib/apiary/inspection.ex", "priv/repo/migrations/"],
      ["lib/apiary/hives.ex"],
      ["lib/apiary/season.ex"],
    ]);
    expect(fixture("ralphex-task-headings.md").plan.tasks[0].files).toEqual(["timer/timer.go"]);
    expect(taskOf("- [ ] Add it", "  Files: a.js, Makefile, src/b.js (new), .env").files).toEqual([
      "a.js",
      "Makefile",
      "src/b.js",
      ".env",
    ]);
    expect(taskOf("- [ ] T001 Set up Node.js in src/app.ts and README.md").files).toEqual(["src/app.ts", "README.md"]);
  });

  test("a file that is listed to be looked over is not run", () => {
    const task = taskOf("### Task 1: A", "**Files:**", "- Verify: `bin/deploy.sh`", "- Verify: `make test`", "- [ ] a");
    expect(task).toMatchObject({ files: ["bin/deploy.sh"], verify: ["make test"] });
  });

  test("dependencies name tasks, ranges and groups", () => {
    const plan = planOf(
      "- [ ] 1. Group",
      "  - [ ] 1.1 One",
      "  - [ ] 1.2 Two",
      "- [ ] 2. Three",
      "  Depends: 1",
      "- [ ] 3. Four (depends on 1.2-2)",
      "- [ ] 4. Five",
      "  **Dependencies**: None (3 may go first)",
    );
    expect(column(plan, "depends")).toEqual([[], [], ["1.1", "1.2"], ["1.2", "2"], []]);
  });

  test("an aside that only looks like a dependency is none", () => {
    const plan = planOf("1. [ ] 1. Time out (after 2 seconds)", "2. [ ] 2. Retry (after 1 failure)");
    expect(column(plan, "depends")).toEqual([[], []]);
  });
});

describe("structure", () => {
  test("phases, statuses and parallel groups", () => {
    const { plan } = fixture("native-parallel-groups.md");
    expect(plan).toMatchObject({ dialect: "native", title: "Seed library loans", hasStatus: true });
    expect(plan.phases.map(({ title }) => title)).toEqual([
      "Phase 1: Storage",
      "Phase 2: Screens",
      "Phase 3: Reminders",
    ]);
    expect(column(plan, "parallel")).toEqual([undefined, undefined, "P2-T1", "P2-T1", undefined, undefined]);
  });

  test("Spec Kit's [P] holds within one list", () => {
    const { plan } = fixture("speckit-standard.md");
    expect(column(plan, "parallel")).toEqual([undefined, "T002", "T003", "T003", undefined, undefined]);
    expect(plan.tasks[4].depends).toEqual(["T003", "T004"]);
    expect(plan.phases[1].context).toContain("one toy can go out");
    expect(plan.context).toContain("never share a file");
  });

  test("tasks outside the phases get one too", () => {
    const plan = planOf(
      "# Phase 8B: Title",
      "- [ ] Zero",
      "### Phase A [5 tasks]",
      "- [ ] One",
      "### Later",
      "- [ ] Two",
    );
    expect(column(plan, "phase")).toEqual(["phase-8b-title", "phase-a-5-tasks", "later"]);
    expect(plan.phases.some(({ hasStatus }) => hasStatus)).toBe(false);
  });

  test("a plain list has no phases, whatever its headings are called", () => {
    const plan = planOf(
      "# Release checklist",
      "## Forms",
      "- [ ] One",
      "## Validation",
      "- [ ] Two",
      "## Success criteria",
      "- [ ] Fast",
    );
    expect(plan).toMatchObject({ dialect: "plain", phases: [], acceptance: [{ text: "Fast", line: 7 }] });
    expect(column(plan, "title")).toEqual(["One", "Two"]);
  });

  test("open boxes in a closing checklist are conditions, but one with a new id is a task", () => {
    const plan = planOf(
      "- [ ] [P1-T1] One",
      "## Verification",
      "- [ ] `mix test` passes",
      "- [ ] B1 → P1-T1",
      "- [x] Seen to work",
      "- [ ] [P1-T2] Two",
      "- [ ] [V1] Three",
    );
    expect(column(plan, "id")).toEqual(["P1-T1", "P1-T2", "V1"]);
    expect(plan.acceptance).toEqual([
      { text: "`mix test` passes", line: 3, command: "mix test" },
      { text: "B1 → P1-T1", line: 4 },
    ]);
  });

  test("a caption over a phase's conditions does not swallow the tasks after them", () => {
    const plan = planOf("## Phase 1: A", "- [ ] T001 One", "", "**Acceptance:**", "- [ ] Fast", "", "- [ ] T002 Two");
    expect(column(plan, "id")).toEqual(["T001", "T002"]);
    expect(plan.acceptance).toHaveLength(1);
  });

  test("validation commands and the branch", () => {
    expect(fixture("ralphex-task-headings.md").plan.validation).toEqual(["make check"]);
    expect(fixture("ralph-prd.json").plan.branch).toBe("ralph/use-by-dates");
    expect(planOf("**Branch**: `001-toys` | **Date**: today", "- [ ] One").branch).toBe("001-toys");
    expect(planOf("Branch: to be decided", "- [ ] One").branch).toBeUndefined();
    expect(planOf("Branch: --force", "- [ ] One").branch).toBeUndefined();
  });

  test("Kiro nests by number, and a child is told of its parent", () => {
    const plan = planOf(
      "- [ ] 1. Parent",
      "  - Use one table",
      "- [-] 1.1 Child",
      "- [ ] 1.2 (P) Other",
      "- [ ] 2. Alone",
    );
    expect(column(plan, "id")).toEqual(["1.1", "1.2", "2"]);
    expect(plan.tasks[0]).toMatchObject({ mark: "open", body: "Part of 1: Parent\n- Use one table" });
  });

  test("a Kiro parent with details, and only optional children, is a task", () => {
    const plan = planOf(
      "- [ ] 1. Build",
      "  - Write the model",
      "  - [ ]* 1.1 Test",
      "- [ ] 2. Group",
      "  - [ ]* 2.1 Test",
    );
    expect(column(plan, "id")).toEqual(["1", "1.1", "2.1"]);
    expect(column(plan, "optional")).toEqual([false, true, true]);
  });

  test("Kiro's waves are parallel groups", () => {
    const waves = '{"waves": [{"id": 0, "tasks": ["1", "3"]}, {"id": 1, "tasks": ["2"]}]}';
    const plan = planOf("- [ ] 1. A", "- [ ] 2. B", "- [ ] 3. C", "", "```json", waves, "```");
    expect(column(plan, "parallel")).toEqual(["1", "2", "1"]);
  });

  test("a task heading over lettered ones is a group", () => {
    const plan = planOf(
      "## Task Order",
      "### Task 10: All",
      "### Task 10a: A",
      "- [x] a",
      "### Task 10b: B",
      "- [ ] b",
    );
    expect(column(plan, "id")).toEqual(["10a", "10b"]);
  });

  test("colour codes and invisible marks from a paste hide no task", () => {
    const plan = planOf("- [ ] One", "\u001b[31m- [ ] Two\u001b[0m", "\u200f-\u00a0[\u00a0] Three\u0007");
    expect(column(plan, "title")).toEqual(["One", "Two", "Three"]);
  });

  test("a fence that is never closed hides nothing", () => {
    const plan = planOf("- [ ] One", "  ```js", "- [ ] Two");
    expect(column(plan, "title")).toEqual(["One", "Two"]);
    expect(warned(plan)).toEqual([2]);
  });

  test("no open box vanishes without a word", () => {
    const plan = planOf("- [ ] One", "## Open questions", "- [ ] Why?", "## More", "> - [ ] Quoted", "- [ ]");
    expect(column(plan, "title")).toEqual(["One"]);
    expect(warned(plan)).toEqual([3, 5]);
  });

  test.each([
    ["kiro-optional-star.md", "kiro"],
    ["openspec-commented-out.md", "openspec"],
    ["speckit-heading-tasks.md", "spec-kit"],
    ["superpowers-fence-inside-fence.md", "task-headings"],
    ["taskmaster-tagged.json", "task-master"],
  ])("%s is %s", (name, dialect) => {
    expect(fixture(name).plan.dialect).toBe(dialect);
  });
});

describe("words that only look like a rule's", () => {
  test.each(["Legend component", "Risks page", "Appendix generator", "Search criteria"])(
    "## %s holds tasks",
    (heading) => {
      expect(column(planOf("# P", "## Form", "- [x] One", `## ${heading}`, "- [ ] Two"), "title")).toEqual([
        "One",
        "Two",
      ]);
    },
  );

  test.each(["Risks and mitigations", "Appendix A: Ideas", "Legend", "Success Criteria"])(
    "## %s does not",
    (heading) => {
      expect(column(planOf("# P", "## Form", "- [x] One", `## ${heading}`, "- [ ] Two"), "title")).toEqual(["One"]);
    },
  );

  test("a title may speak of a manual step", () => {
    expect(taskOf("- [ ] Write the MANUAL STEP parser").human).toBe(false);
  });

  test("an escaped box gets a warning", () => {
    expect(warned(planOf("- [ ] One", "- \\[ \\] Two"))).toEqual([2]);
  });

  test("another task in the same place does not inherit the id", () => {
    const pins = [{ id: "T1", title: "Add logout page" }];
    expect(column(read("- [ ] Add profile page\n", "plan.md", pins).plan, "id")).toEqual(["T2"]);
  });
});
