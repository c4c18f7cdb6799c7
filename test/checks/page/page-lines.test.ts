import { expect, test } from "vitest";
import { readPageLine } from "../../../src/core/page.ts";
import { planOf } from "../../plan/support.ts";

const read = (line) => planOf("- [ ] Show the cart", `  ${line}`);

test.each([
  ['Page: /cart shows "Total: 12"', "/cart", ["Total: 12"]],
  ['- **Page:** `/cart?id=1` shows “Total: 12” and `Say "pay"`.', "/cart?id=1", ["Total: 12", 'Say "pay"']],
  ["page: http://localhost:4000/ contains 'a, b'", "/", ["a, b"]],
  ["Page: /cart.", "/cart", []],
])("%s", (line, path, texts) => {
  const { tasks, warnings } = read(line);
  expect([tasks[0].verify.map(readPageLine), warnings]).toEqual([[{ path, texts, rest: "" }], []]);
});

test.each(['Page: /cart does not show "Error"', "Page: /cart shows the total"])(
  "%s is only opened, with a warning",
  (line) => {
    const { tasks, warnings } = read(line);
    expect([tasks[0].verify, warnings[0].message]).toEqual([
      ["Page: /cart"],
      expect.stringContaining('shows "the text"'),
    ]);
  },
);

test("a page with no address is prose", () => {
  expect(read("Page: Checkout")).toMatchObject({ tasks: [{ verify: [], body: "Page: Checkout" }], warnings: [] });
});
