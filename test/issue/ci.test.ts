import { expect, test } from "vitest";
import { ciOf } from "../../src/core/issue/ci.ts";
import { mergeRulesIn } from "../../src/forge/github-rules.ts";

const status = (name, state) => ({ name, state });
const job = (run, state, more) => ({ name: "test", state, source: "ci", run, trigger: "push", ...more });
const onPull = { trigger: "pull_request" };
const onReview = { name: "work", source: "pawl", trigger: "pull_request_review" };

/** A row is `name: [jobs, the state and the jobs that fail, the required checks]`. */
test.each(
  Object.entries({
    "no job is no CI": [[], "none"],
    "red waits for the rest, so that one repair gets all": [[job(1, "red"), status("other", "pending")], "pending"],
    "a failure outranks the jobs that it cancelled": [[job(1, "red"), job(1, "stopped", { name: "b" })], "red test"],
    "a cancelled job alone is no failure": [[job(1, "stopped"), status("cla", "green")], "stopped test"],
    "a newer run replaces a cancelled one": [[job(2, "green"), job(1, "stopped")], "green"],
    "and a red one": [[job(1, "red"), job(2, "green")], "green"],
    "and a green one": [[job(1, "green"), job(2, "stopped")], "stopped test"],
    "with all its jobs, whatever their names": [
      [job(1, "stopped", { name: "test (${{ os }})" }), job(2, "green")],
      "green",
    ],
    "a job of the same name in another workflow replaces nothing": [
      [job(1, "red"), job(2, "green", { source: "docs" })],
      "red test",
    ],
    "a run for a pull request does not hide a push's failure": [[job(1, "red"), job(2, "green", onPull)], "red test"],
    "but replaces the one that it cancelled": [[job(1, "stopped"), job(2, "green", onPull)], "green"],
    "pawl does not wait for the workflow that it runs in": [[job(1, "green"), job(2, "pending", onReview)], "green"],
    "nor repair it": [[job(1, "red", onReview)], "none"],
    "a workflow that a review begins counts if it is required": [[job(1, "red", onReview)], "red work", ["work"]],
    "a required check is awaited": [[status("cla", "green")], "pending", ["test"]],
    "also if only a replaced run had it": [[job(1, "green"), job(2, "green", { name: "lint" })], "pending", ["test"]],
    "but not before a failure is repaired": [[status("lint", "red")], "red lint", ["test"]],
    "one that is not required counts too": [[job(1, "green"), status("lint", "red")], "red lint", ["test"]],
    "a required name is text": [[status("test (a+b)", "green")], "green", ["test (a+b)"]],
    "and matches whole": [[status("unit test", "green")], "pending", ["test"]],
    "apart from a star": [[status("CI / test (push)", "green")], "green", ["CI / *", "*"]],
  }),
)("%s", (_, [jobs, expected, required]) => {
  const { state, failures } = ciOf(jobs, required);
  expect([state, ...failures.map(({ name }) => name)].join(" ")).toBe(expected);
});

const only = (...allowed_merge_methods) => ({ type: "pull_request", parameters: { allowed_merge_methods } });

test.each([
  [{}, [], "merge squash rebase"],
  [{ allow_merge_commit: false, allow_squash_merge: true }, [], "squash rebase"],
  [{ allow_merge_commit: true }, [{ type: "required_linear_history" }], "squash rebase"],
  [{}, [only("merge", "rebase"), only("squash", "rebase"), { type: "deletion" }], "rebase"],
])("a GitHub repository with %j and the rules %j allows: %s", (repository, rules, methods) => {
  expect(mergeRulesIn(repository, rules)).toEqual({ methods: methods.split(" "), hasQueue: false });
});
