import { describe, expect, test } from "vitest";
import { column, edited, fixture, read } from "./support.ts";

const tick = (task, note = undefined) => ({ kind: "tick", task, note });

function withAdded(text, after, why, title = "New") {
  const document = read(text);
  document.apply([{ kind: "add", after, tasks: document.newIds(after, 1, why).map((id) => ({ id, title })) }]);
  return document.text();
}

describe("ticks", () => {
  test("a note ends the sentence, and a second one replaces the first", () => {
    const text = "- [ ]* Add a — table for\n  the hives <!-- mine -->\n  Files: a.ex\n";
    const ticked = "- [x]* Add a — table for\n  the hives — two <!-- pawl --> <!-- mine -->\n  Files: a.ex\n";
    expect(edited(text, tick("T1", "one"), tick("T1", "two"), tick("T9"))).toBe(ticked);
    expect(edited(ticked, { kind: "untick", task: "T1" })).toBe(text);
  });

  test("a note has no say when a person unticks the box and leaves it", () => {
    const text = edited("- [ ] One\n- [ ] Two\n", tick("T1", "SKIPPED: USER STEP (depends on T2)\n  Allow: tests"));
    expect(read(text.replace("[x]", "[ ]")).plan).toEqual(read("- [ ] One\n- [ ] Two\n").plan);
  });

  test("a task heading is ticked through its steps, or given a box", () => {
    expect(edited("## Task 1: A\n- [ ] a\n  - [ ] b\n- [-] c\n## Task 2: B\n", tick("1"), tick("2", "ok"))).toBe(
      "## Task 1: A\n- [x] a\n  - [x] b\n- [-] c\n## Task 2: [x] B — ok <!-- pawl -->\n",
    );
  });

  test("only a status that exists is updated, and its spelling is kept if it is right", () => {
    const text =
      "> **Status:** Ready for review, see below\n## Phase 1: A [DONE]\n- [x] a\n## Phase 2: B [rust] [PENDING]\n- [ ] b\n## Phase 3: C\n- [ ] c";
    const phases = [undefined, ...read(text).plan.phases.map(({ id }) => id)];
    const edits = phases.map((phase) => ({ kind: "status", phase, status: "COMPLETED" }));
    expect(edited(text, ...edits, ...edits)).toBe(
      text.replace("Ready for review", "COMPLETED").replace("PENDING", "COMPLETED"),
    );
  });
});

describe("added tasks", () => {
  const stamp = "<!-- added by pawl -->";

  test.each([
    ["* [x] **[P1-T1]** A\r\n  body\r\n", "P1-T1", "split", `* [ ] **[P1-T1a]** New ${stamp}\r\n`],
    ["- [x] T009 [P] A", "T009", "repair", `\n- [ ] T010 New ${stamp}`],
    ["- [ ] 1. G\n  - [ ]* 1.1 A\n", "1.1", "split", `  - [ ] 1.2 New ${stamp}\n`],
    ["- [ ] A\n", "T1", "split", "- [ ] New <!-- added by pawl as T1a -->\n"],
    ["### Task 1: A\n- [x] a\n", "1", "repair", `\n### Task 2: New ${stamp}\n\n- [ ] Complete this task\n`],
    ["### T001 [X] A\n", "T001", "repair", `\n### T002 [ ] New ${stamp}\n`],
  ])("follow the style of %j", (text, after, why, added) => {
    expect(withAdded(text, after, why)).toBe(text + added);
  });

  test("a repair does not turn a Kiro parent into a group, or become optional", () => {
    const { plan } = read(withAdded("- [ ] 1. Build\n  - Details\n  - [ ]* 1.1 Test\n", "1.1", "repair"));
    expect(column(plan, "id")).toEqual(["1", "1.1", "1.2"]);
    expect(column(plan, "optional")).toEqual([false, true, false]);
  });

  test.each(["[human] SKIPPED: it (depends on T001)", "Run `npm publish`", "~~it~~", "T001 again"])(
    "the title %s is only text",
    (title) => {
      const [, task] = read(withAdded("- [ ] T001 A\n", "T001", "repair", title)).plan.tasks;
      expect(task).toMatchObject({ id: "T002", title, mark: "open", human: false, tags: [], depends: [] });
      expect(task.command).toBeUndefined();
    },
  );
});

describe("pinned ids", () => {
  const list = (...titles) => titles.map((title) => `- [ ] ${title}\n`).join("");
  const idsAfter = (before, after) =>
    column(read(list(...after), "plan.md", read(list(...before)).plan.tasks).plan, "id");
  const [ring, dim, mute] = ["Ring the bell twice", "Dim the light", "Mute at night"];

  test.each([
    ["inserted", ["Fresh", ring, dim, mute], ["T5", "T1", "T2", "T3"]],
    ["removed", [ring, mute], ["T1", "T3"]],
    ["reordered", [mute, ring, dim], ["T3", "T1", "T2"]],
    ["reworded", ["Ring the chime twice", `${dim} — by half`, mute], ["T1", "T2", "T3"]],
    ["replaced", [ring, "Something else", mute], ["T1", "T4", "T3"]],
  ])("survive when a task is %s", (_, titles, ids) => {
    expect(idsAfter([ring, dim, mute], titles)).toEqual(ids);
  });

  test("keep doubled labels apart when they are swapped, or the first is removed", () => {
    expect(idsAfter(["T004 A", "T004 B"], ["T004 B", "T004 A"])).toEqual(["T004#2", "T004"]);
    expect(idsAfter(["T004 A", "T004 B"], ["T004 B"])).toEqual(["T004#2"]);
  });

  test("give way to a label", () => {
    expect(idsAfter([ring, dim], [ring, dim, "[T1] Labelled"])).toEqual(["T4", "T2", "T1"]);
  });
});

describe("JSON plans", () => {
  test("a Ralph tick sets passes and notes, and an untick gives the file back", () => {
    const document = fixture("ralph-prd.json");
    const before = document.text();
    document.apply([tick("US-002", 'said "hi"\nthen left')]);
    expect(JSON.parse(document.text()).userStories[1]).toMatchObject({
      passes: true,
      notes: 'pawl: said "hi" then left',
    });
    const again = read(document.text());
    again.apply([{ kind: "untick", task: "US-002" }]);
    expect(again.text()).toBe(before);
  });

  test("a story with no passes gets one", () => {
    expect(edited('{"stories": [{"id": "SUM-001", "title": "A"}]}', tick("SUM-001"))).toBe(
      '{"stories": [{"id": "SUM-001", "title": "A", "passes": true}]}',
    );
  });

  test("Task Master: master is run, a parent's status wins, and a new task is formatted like the rest", () => {
    const tasks = [
      { id: 1, title: "A", status: "done", subtasks: [{ id: 1, title: "a", status: "pending" }] },
      { id: 2, title: "B", status: "review", dependencies: ["1.1"] },
    ];
    const text = JSON.stringify({ other: { tasks: [{ id: 1, title: "Z" }] }, master: { tasks } }, null, "\t");
    const { plan } = read(text);
    expect(plan.tasks).toMatchObject([
      { mark: "done", body: "Subtasks:\n- [ ] a" },
      { mark: "open", depends: ["1"] },
    ]);
    expect(plan.warnings[0].message).toContain("other");

    const added = withAdded(text, "1", "split");
    expect(JSON.parse(added).master.tasks[1]).toMatchObject({ id: 3, title: "New", status: "pending" });
    expect(added).toBe(JSON.stringify(JSON.parse(added), null, "\t"));
  });

  test("a task with no id keeps the one that it was added with", () => {
    const text = withAdded('{"tasks": [{"title": "A"}, {"title": "B"}]}', "T1", "repair");
    expect(read(text).plan.tasks[1]).toMatchObject({ id: "T3", title: "New" });
  });
});
