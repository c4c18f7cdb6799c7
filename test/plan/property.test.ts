import fc from "fast-check";
import { expect, test } from "vitest";
import { read } from "./support.ts";

const RUNS = { seed: 4, numRuns: Number(process.env.PAWL_PROPERTY_RUNS ?? 200) };
const oneOf = fc.constantFrom;
const joined = (pieces, glue) => fc.array(pieces, { minLength: 1, maxLength: 6 }).map((words) => words.join(glue));

const title = joined(
  oneOf("add", "Table", "—", "`a[0]`", "`<!--`", "用户", "שלום", "🎯", "**bold**", "(see", "x)", "$&"),
  " ",
).map((words) => `Do ${words}`);
const syntax = oneOf(
  "\n",
  "\r",
  " ",
  "- [ ] ",
  "[x]",
  "[ecto]",
  "<!--",
  "-->",
  "```",
  "`",
  " — ",
  "<!-- pawl -->",
  "## Phase 9: ",
);
const meaning = oneOf(
  "SKIPPED:",
  "Allow: tests",
  "Verify: `true`",
  "(after T1)",
  "[DONE]",
  "T001 ",
  "\\",
  "**",
  "#",
  "$1",
  "\u001b",
);
const agentWords = joined(fc.oneof(syntax, meaning, fc.string({ unit: "binary", maxLength: 4 })), "");

const BODIES = [
  "",
  "",
  "  wrapped on",
  "\tFiles: `a.ex`",
  "  - [ ] a step",
  "\n  ```\n  - [ ] code\n  ```",
  "<!--\n- [ ] hidden\n-->",
];
const STYLES = [
  (box, n, words) => `- ${box} [P1-T${n}][ecto] ${words}`,
  (box, n, words) => `* ${box} T00${n} [P] ${words}`,
  (box, n, words) => `-   ${box}* ${n}. ${words}`,
  (box, n, words) => `+ ${box} **1.${n}** ${words}  `,
  (box, _, words) => ` - ${box} ${words} <!-- mine -->`,
  (box, n, words) => `### - ${box} [P1-T${n}] ${words}`,
  (box, n, words) => `### T00${n} ${box} ${words}`,
];

/** A plan's lines, and the rows on which its tasks start. */
const markdown = fc
  .record({
    style: oneOf(...STYLES),
    top: oneOf("", "# Plan\n\n**Status**: PENDING\n", "## Phase 1: A [PENDING]\n"),
    tasks: fc.array(fc.tuple(oneOf("[ ]", "[ ]", "[X]", "[!]"), title, oneOf(...BODIES)), {
      minLength: 1,
      maxLength: 6,
    }),
    ending: oneOf("\n", "\r\n"),
    bom: oneOf("", "\ufeff"),
    last: oneOf("", "\n", "\n\n## Success criteria\n- [ ] Fast\n"),
  })
  .map(({ style, top, tasks, ending, bom, last }) => {
    const indented = (body) => (style === STYLES[4] ? body.replace(/^ {2}/gm, "   ") : body);
    const lines = tasks.map(
      ([box, words, body], index) => style(box, index + 1, words) + (body && `\n${indented(body)}`),
    );
    return { text: bom + (top + lines.join("\n") + last).replaceAll("\n", ending), count: tasks.length };
  });

const stepped = fc
  .array(fc.tuple(title, fc.integer({ min: 1, max: 3 })), { minLength: 1, maxLength: 4 })
  .map((tasks) => ({
    text: tasks
      .map(([words, steps], index) => `### Task ${index + 1}: ${words}\n${"- [ ] step\n".repeat(steps)}`)
      .join("\n"),
    count: tasks.length,
  }));

const json = fc
  .tuple(fc.array(fc.tuple(title, fc.boolean()), { minLength: 1, maxLength: 4 }), fc.boolean(), oneOf("", "  ", "\t"))
  .map(([tasks, isRalph, indent]) => {
    const userStories = tasks.map(([title, passes], index) => ({ id: `US-${index}`, title, passes, notes: "" }));
    const master = { tasks: tasks.map(([title, isDone], id) => ({ id, title, status: isDone ? "done" : "pending" })) };
    return { text: JSON.stringify(isRalph ? { userStories } : { master }, null, indent), count: tasks.length };
  });

const plans = fc.oneof({ arbitrary: markdown, weight: 4 }, stepped, json);

/** The text with every mark and note of pawl's taken out. */
const skeleton = (text) =>
  text
    .replace(/ — [^—\r\n]* <!-- pawl -->/g, "")
    .replace(/"pawl: (?:[^"\\]|\\.)*"/g, '""')
    .replace(/\[[ xX!]\]|true|false|"done"|"pending"/g, "□");

test("ticking any task of any plan changes only that task's mark and note", () => {
  const property = fc.property(plans, fc.nat(), agentWords, ({ text, count }, pick, note) => {
    const before = read(text).plan;
    expect(before.tasks).toHaveLength(count);
    const index = pick % count;
    const { id, line } = before.tasks[index];
    const document = read(text);
    document.apply([{ kind: "tick", task: id, note }]);
    const ticked = document.text();

    expect(skeleton(ticked)).toBe(skeleton(text));
    const outside = (whole) =>
      whole.split("\n").toSpliced(line - 1, (before.tasks[index + 1]?.line ?? 999) - line || 1);
    expect(outside(ticked)).toEqual(outside(text));

    const again = read(ticked);
    const task = { ...before.tasks[index], mark: "done", body: expect.any(String) };
    expect(again.plan).toEqual({ ...before, tasks: before.tasks.with(index, task) });
    expect(again.plan).toEqual(document.plan);
    for (const each of [document, again]) {
      each.apply([{ kind: "tick", task: id, note }]);
      expect(each.text()).toBe(ticked);
    }
    again.apply([{ kind: "untick", task: id, note }]);
    if (before.tasks[index].mark === "open") expect(again.text()).toBe(text);
  });
  fc.assert(property, RUNS);
});

test("tasks added to any plan, with any title, read back as plain open tasks and disturb no other", () => {
  const additions = fc.array(fc.tuple(fc.nat(), agentWords, oneOf("split", "repair")), { minLength: 1, maxLength: 3 });
  const property = fc.property(plans, additions, ({ text }, steps) => {
    const document = read(text);
    for (const [pick, title, why] of steps) {
      const before = document.plan.tasks.map(({ line, ...task }) => expect.objectContaining(task));
      const index = pick % before.length;
      const { id: after, phase } = document.plan.tasks[index];
      const [id] = document.newIds(after, 1, why);
      document.apply([{ kind: "add", after, tasks: [{ id, title }] }]);

      const { plan } = read(document.text());
      const plain = { mark: "open", optional: false, human: false, tags: [], depends: [], verify: [], allow: [] };
      expect(plan.tasks).toEqual(before.toSpliced(index + 1, 0, expect.objectContaining({ id, ...plain })));
      expect(plan.tasks[index + 1].phase).toBe(phase);
    }
  });
  fc.assert(property, RUNS);
});
