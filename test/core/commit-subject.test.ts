import { expect, test } from "vitest";
import { commitSubjects } from "../../src/core/commit-subject.ts";

const CONVENTIONAL = ["feat(cart): add a total", "fix!: round", "Release 2.0"];
const topic = (title, more) => ({ title, id: "T1", ...more });

test.each([
  ["Add a cart", ["Start"], ["Add a cart", "feat: add a cart"]],
  ["Add a cart", [], ["Add a cart", "feat: add a cart"]],
  ["Add a cart.", CONVENTIONAL, ["feat: add a cart"]],
  ["Add a cart", ["feat: Add a total"], ["feat: Add a cart", "feat: add a cart"]],
  ["Fix the rounding", CONVENTIONAL, ["fix: fix the rounding"]],
  ["Add unit tests for totals", CONVENTIONAL, ["test: add unit tests for totals"]],
  ["API keys expire", CONVENTIONAL, ["feat: `API` keys expire"]],
  ["perf(cart): cache totals", CONVENTIONAL, ["perf(cart): cache totals"]],
])("the task %j, after %j, is offered as %j", (title, history, subjects) => {
  expect(commitSubjects(topic(title), { history })).toEqual(subjects);
});

test.each([
  ["feat: {title}", {}, ["feat: Pay $& {id}", "feat: pay $& {id}"]],
  ["[{id}] {phase}: {title} (#{issue})", { phase: "Cart", issue: "12" }, ["[T1] Cart: Pay $& {id} (#12)"]],
  ["{title} (#{issue})", {}, ["Pay $& {id}"]],
  ["{title} [SHOP-1]", { title: "long ".repeat(20) }, [`${"long ".repeat(12)}lo… [SHOP-1]`]],
])("commitMessage: %j", (template, more, subjects) => {
  expect(commitSubjects(topic("Pay $& {id}", more), { template, history: CONVENTIONAL })).toEqual(subjects);
});
