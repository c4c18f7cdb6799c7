import { describe, expect, test } from "vitest";
import { fixtures, read } from "./support.ts";

const states = { open: "pending", done: "done", skipped: "skipped", blocked: "blocked" };

/** The ways in which editors save the same plan. */
const SAVED = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "a byte-order mark": (text) => `\ufeff${text}`,
  "no final newline": (text) => text.trimEnd(),
  "trailing spaces": (text) => text.replaceAll("\n", "  \n"),
  tabs: (text) => text.replace(/^(?: {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2)),
  "star bullets": (text) => text.replace(/^( *)- /gm, "$1* "),
};

const withoutProse = ({ context, phases, tasks, ...plan }) => ({
  ...plan,
  phases: phases.map(({ context, ...phase }) => phase),
  tasks: tasks.map(({ body, ...task }) => task),
});

describe.each(fixtures)("$name", ({ name, text, expected }) => {
  test("reads as labelled", () => {
    const tasks = read(text, name).plan.tasks.map(({ id, mark }) => ({
      id: id.replace(/#2$/, ""),
      state: states[mark],
    }));
    expect(tasks).toMatchObject(expected.tasks);
  });

  test.each(Object.entries(SAVED))("reads the same with %s, which a tick keeps", (_, save) => {
    const document = read(save(text), name);
    const clean = read(text, name);
    expect(withoutProse(document.plan)).toEqual(withoutProse(clean.plan));
    const edits = clean.plan.tasks.map(({ id }) => ({ kind: "tick", task: id, note: "went well" }));
    document.apply(edits);
    clean.apply(edits);
    expect(document.text()).toBe(save(clean.text()));
    expect(read(document.text(), name).plan).toEqual(document.plan);
    expect(document.plan.tasks.filter(({ mark }) => mark !== "done")).toEqual([]);
  });

  test.each(["split", "repair"])("takes a %s after any task, and reads it back", (why) => {
    const before = read(text, name).plan;
    for (const [index, after] of before.tasks.entries()) {
      const document = read(text, name);
      const tasks = document.newIds(after.id, 2, why).map((id) => ({ id, title: `Part ${id}` }));
      const edit = { kind: "add", after: after.id, tasks };
      document.apply([edit, edit]);

      const again = read(document.text(), name).plan;
      const added = tasks.map((task) => expect.objectContaining({ ...task, mark: "open", optional: false }));
      const others = before.tasks.map(({ line, ...task }) => expect.objectContaining(task));
      expect(again.tasks).toEqual(others.toSpliced(index + 1, 0, ...added));
      expect(again.tasks[index + 1].phase).toBe(after.phase);
      expect(again).toEqual(document.plan);
      if (name.endsWith(".json")) expect(() => JSON.parse(document.text())).not.toThrow();
    }
  });
});
