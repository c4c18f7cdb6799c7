// When a staying epic runs again. A real run that stays is in test/issue/pull-request.slow.test.ts.
import { expect, test } from "vitest";
import { stayForIssues } from "../../src/commands/stay-for-issues.ts";
import { findRepository } from "../../src/workspace/repository.ts";
import { gitRepo } from "../support/scratch.ts";

test("an old reply causes one more run at most, a review causes the next, and neither repeats --skip-blockers", async () => {
  const { root, env } = gitRepo();
  const reviews = [];
  const runs = [];
  let polls = 0;
  const tracker = {
    issue: async () => ({ isOpen: true, labels: [] }),
    comments: async () => [{ id: 1, author: "owner", body: "An old reply" }],
  };
  const forge = {
    async reviews() {
      if (++polls === 20) reviews.push({ id: 1 });
      return reviews;
    },
  };
  const epic = {
    async run({ skipBlockers = true }) {
      runs.push(skipBlockers);
      return { verdict: reviews.length > 0 ? "COMPLETED" : "WAITING" };
    },
    issuesOf: (outcome) => (outcome ? [{ issue: 1, pull: { number: 3 } }] : []),
    onWait() {},
  };
  const connection = { forge, tracker, repository: await findRepository(root, env), timing: { poll: 1 } };
  const { verdict } = await stayForIssues(connection, epic, { signal: new AbortController().signal });
  expect([verdict, runs]).toEqual(["COMPLETED", [true, false, false]]);
});

test("a wait on a pull request ends when its CI is run again, and when someone pushes to it", async () => {
  const { root, env } = gitRepo();
  const shown = { head: "first", state: "stopped" };
  const changes = [{ state: "pending" }, { head: "second" }];
  const tracker = { issue: async () => ({}), comments: async () => [] };
  const forge = { pull: async () => ({ head: shown.head }), jobs: async () => [{ name: "test", state: shown.state }] };
  const issue = {
    run: async () => ({ verdict: changes.length > 0 ? "WAITING" : "COMPLETED" }),
    issuesOf: () => [{ issue: 1, awaitsPull: 2 }],
    onWait: () => Object.assign(shown, changes.shift()),
  };
  const connection = { forge, tracker, repository: await findRepository(root, env), timing: { poll: 1 } };
  expect(await stayForIssues(connection, issue, { signal: new AbortController().signal })).toEqual({
    verdict: "COMPLETED",
  });
});
