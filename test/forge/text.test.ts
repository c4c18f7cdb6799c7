import { expect, test } from "vitest";
import { inert, withinLimit } from "../../src/forge/text.ts";

const LIMIT = 65_536;
const cut = (body) => withinLimit(body, "The rest is in the log.");
const POINTER = "\n\n*Cut to fit. The rest is in the log.*";

test("a comment at the limit is left whole", () => {
  expect(cut("x".repeat(LIMIT))).toBe("x".repeat(LIMIT));
});

test.each([
  ["at the end of a line", "a whole line\n".repeat(9_000), "\na whole line"],
  ["inside a line that has no end", "x".repeat(LIMIT + 1), "xxx"],
  ["between characters", "🙂".repeat(LIMIT), "🙂"],
  ["between characters at an odd place", `x${"🙂".repeat(LIMIT)}`, "🙂"],
  ["with its block of code closed", `\`\`\`\`text\n${"```\nlog\n".repeat(9_000)}`, "\n````"],
])("a longer comment is cut %s, and points to the rest", (_, body, end) => {
  const comment = cut(body);
  expect(comment.length).toBeLessThanOrEqual(LIMIT);
  expect(comment.slice(0, 65_000)).toBe(body.slice(0, 65_000));
  expect(comment.slice(-(end + POINTER).length)).toBe(end + POINTER);
});

test.each([
  ...["closes #7", "FIX: **#7**", "resolved acme/shop#7", "reopens GH-7", "Fixes https://host/acme/shop/issues/7"],
  ...["Closing #7", "fixing issue #7", "Resolving acme/web/shop#7", "implements GL-7", "Implemented [issue:7]"],
  "Fixes ENG-7",
])("%s closes nothing, and reads the same", (text) => {
  expect(inert(text)).toMatch(/^\w+\u2060\w/);
  expect(inert(text).replaceAll("\u2060", "")).toBe(text);
});

test.each(["Fix utf-8 names", "a prefix #7", "Implement the export, as in #7"])("%s is left as it is", (text) =>
  expect(inert(text)).toBe(text),
);
