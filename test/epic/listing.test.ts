import { expect, test } from "vitest";
import { assertValidGraph, descendants, inOrder } from "../../src/core/epic/graph.ts";
import { dependenciesIn, storiesIn } from "../../src/core/epic/listing.ts";

const stories = (...lines) => storiesIn(lines.join("\n"), "acme/shop", "#1");
const deps = (text) => dependenciesIn(text, "acme/shop", "#2");

test("a task list names stories in each way that people link an issue", () => {
  expect(
    stories(
      "- [ ] #2",
      "* [x] Export to CSV (#3)",
      "  - [ ] acme/Shop#4 Import, depends on #2 and #3",
      "1. [ ] https://github.com/acme/shop/issues/5",
      "- [ ] [Search](https://git.example.test/forge/acme/shop/issues/6) (blocked by #5)",
      "- [ ] **#7**: Paging",
    ),
  ).toEqual({ 2: [], 3: [], 4: [2, 3], 5: [], 6: [5], 7: [] });
});

test("mentions, code and hidden comments are no stories", () => {
  expect(
    stories(
      "Follows #8.",
      "- #9",
      "- [ ] Check that #10 stays fixed",
      "- [ ] Tidy up, depends on #2",
      "- [ ] Use the colour `#123`",
      "```\n- [ ] #11\n```",
      "<!--\n- [ ] #12\n-->",
      "- [ ] #2",
      "~~~\n- [ ] #13",
    ),
  ).toEqual({ 2: [] });
});

test("maverick's table gives the same graph with CRLF, and with row numbers for dependencies", () => {
  const table = (last) => [
    "## Tasks",
    "| # | Issue | Title | Depends On |",
    "|---|:---|---|---|",
    "| 1 | #101 | Schema, as in #7 | — |",
    "| 2 | #102 | A \\| B | #101 |",
    `| 3 | #103 | Page | ${last} |`,
    "",
    "Bug | Status\n--- | ---\n#50 | open",
  ];
  const graph = { 101: [], 102: [101], 103: [101, 102] };
  expect(stories(...table("#101, #102"))).toEqual(graph);
  expect(stories(table("1, 2").join("\r\n"))).toEqual(graph);
});

test.each([
  ["Depends on #3", [3]],
  ["**Depends on:** #3, #4 and #5. See #6.", [3, 4, 5]],
  ["Blocked by:\r\n- #3 (schema)\r\n- #4\r\n\r\nSee #6", [3, 4]],
  ["## Depends on\n\n- [x] #3 Schema, as in #9\n- [ ] The API (#4)", [3, 4]],
  ["depends\u00a0on https://github.com/acme/shop/issues/3", [3]],
  ["This does not depend on #3. It depends on the weather, like #4. Parent: #1", []],
])("dependencies in %j", (text, expected) => expect(deps(text)).toEqual(expected));

test("an issue of another repository is refused, and never read as this one's", () => {
  expect(() => stories("- [ ] acme/site#4")).toThrow("#1 names an issue of another repository");
  expect(() => deps("Depends on https://github.com/acme/site/issues/4")).toThrow("#2 names an issue of another");
});

test("GitLab's links and subgroups are read", () => {
  const inSubgroup = (text) => dependenciesIn(`Depends on ${text}`, "acme/web/shop", "#2");
  const project = "https://git.example.test/gitlab/acme/web/shop";
  expect(inSubgroup(`${project}/-/issues/3, ${project}/-/work_items/4, acme/web/shop#5`)).toEqual([3, 4, 5]);
  expect(() => inSubgroup("acme/app/shop#5")).toThrow("another repository");
  expect(() => inSubgroup("https://gitlab.com/acme/app/shop/-/issues/3")).toThrow("another repository");
  expect(stories("- [ ] #2", "- [ ] Rewrite docs/api/cart.md#3")).toEqual({ 2: [] });
});

test("a cycle and an unknown story are named", () => {
  expect(() => assertValidGraph({ 2: [3], 3: [4], 4: [5], 5: [3], 6: [] }, "")).toThrow("cycle: #3 → #4 → #5 → #3.");
  expect(() => assertValidGraph({ 2: [2] }, "")).toThrow("cycle: #2 → #2.");
  expect(() => assertValidGraph({ 2: [], 3: [2, 9] }, "")).toThrow("#3 depends on #9, which is not a story");
});

test("order and descendants follow the dependencies", () => {
  const graph = { 2: [10], 3: [2, 4], 4: [10, 10], 10: [], 11: [] };
  expect(inOrder(graph)).toEqual([10, 11, 2, 4, 3]);
  expect(descendants(graph, 10)).toEqual([2, 3, 4]);
  expect(descendants(graph, 2)).toEqual([3]);
});
