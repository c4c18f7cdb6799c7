import { expect, test } from "vitest";
import { withinLimit } from "../../src/forge/text.ts";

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
