import { describe, expect, test } from "vitest";
import { decideIssue } from "../../src/core/issue/decide.ts";
import { pathsLeftOut } from "../../src/core/issue/left-out.ts";
import { baseFor, branchNames } from "../../src/core/issue/plan-branch.ts";
import { nextInQueue } from "../../src/core/queue.ts";
import { withDelivery } from "../../src/core/run/delivery.ts";
import { titleOf, withReport } from "../../src/delivery/plan/description.ts";
import { COMMENT_LIMIT } from "../../src/forge/text.ts";

const rows = (table) => test.each(Object.entries(table));

describe("a plan's branch and base", () => {
  const on = (branch, more) => ({ here: branch, startedOn: branch, ...more });
  const shared = (branch, more) => on(branch, { pushed: ["main", branch], ...more });
  const first = { branch: "pawl/first", base: "develop" };
  rows({
    "from the default branch": [on("main"), "pawl/demo into main"],
    "from a detached HEAD": [on(null), "pawl/demo into main"],
    "a branch that origin has never seen is used as it is": [on("mine"), "mine into main"],
    "but not by a feature": [on("mine", { isFeature: true, usual: "feature/demo" }), "feature/demo into main"],
    "or from a worktree": [{ here: null, startedOn: "mine" }, "pawl/demo into main"],
    "one that origin has is never pushed, and is the base": [shared("develop"), "pawl/demo into develop"],
    "unless it already holds some of the work": [shared("mine", { isPartlyPushed: true }), "pawl/demo into main"],
    "--base decides": [shared("develop", { wantedBase: "release" }), "pawl/demo into release"],
    "the branch that the plan names": [on("main", { own: "ralph/demo" }), "ralph/demo into main"],
    "unless that is the default branch": [on("main", { own: "main" }), "pawl/demo into main"],
    "a name that is taken, there or here": [
      on("main", { pushed: ["main", "pawl/demo"], local: ["pawl/demo-2"] }),
      "pawl/demo-3 into main",
    ],
    "another clone goes on from the plan's branch": [shared("pawl/demo"), "pawl/demo into main"],
    "a plan stacks on the one before": [shared("pawl/first", { others: [first] }), "pawl/demo into pawl/first"],
    "not if that one pushed nothing": [on("pawl/first", { others: [first] }), "pawl/demo into develop"],
    "or is merged": [shared("pawl/first", { others: [{ ...first, isMerged: true }] }), "pawl/demo into develop"],
  })("%s", (_, [given, wanted]) => {
    const outset = { trunk: "main", usual: "pawl/demo", local: [], pushed: ["main"], others: [], ...given };
    const [branch] = branchNames(outset);
    expect(`${branch} into ${baseFor(branch, outset)}`).toBe(wanted);
  });

  test("a queue looks again at the pull request of a plan that is complete", () => {
    expect(nextInQueue(["COMPLETED", "BLOCKED"], (verdict) => verdict, true)).toEqual(["COMPLETED", "BLOCKED"]);
  });
});

describe("a delivery with no issue behind it", () => {
  const origin = { branch: "pawl/demo", base: "main", pushed: "head" };
  const [open, merged] = ["open", "merged"].map((state) => ({ number: 1, state, url: "URL" }));
  const ran = (verdict, more) => ({ approval: {}, status: { verdict, hints: [] }, isPublished: true, ...more });
  const work = (more) => ({ work: { uncommitted: [], hasCommits: true, ...more } });
  rows({
    "a plan that is complete gets its pull request": [ran("COMPLETED", work()), "open-pull"],
    "a blocked one gets none, and no reply is looked for": [ran("BLOCKED"), "post-summary, BLOCKED"],
    "nor does one whose commits lack work": [ran("COMPLETED", work({ uncommitted: ["a"] })), "post-summary, WAITING"],
    "or that has no commits": [ran("COMPLETED", work({ hasCommits: false })), "post-summary, WAITING"],
    "`pawl stop` ends the wait for CI": [ran("COMPLETED", { pull: open, isStopAsked: true }), "INCOMPLETE"],
    "a merge completes it": [{ pull: merged }, "COMPLETED"],
    "not if it has more work": [{ pull: merged, laterWork: { hasMerge: false } }, "WAITING"],
    "which starts from the merge": [{ pull: merged, laterWork: { hasMerge: true } }, "note, forget-branch, read-forge"],
  })("%s", (_, [round, wanted]) => {
    const actions = decideIssue({ now: 0, moves: 0, round: { origin, ...round } });
    expect(actions.map(({ type, ending }) => (type === "end" ? ending.verdict : type)).join(", ")).toBe(wanted);
  });
});

describe("honest verdict: what the branch lacks", () => {
  rows({
    "a file of the user's that no task touched does not count": [{}, [["notes"], ["notes"]], ["notes"], []],
    "one that a task changed does": [{ withheld: ["mine"] }, [["mine"]], ["mine"], ["mine"]],
    "until the user has committed it": [{ withheld: ["mine"] }, [["mine"], []], [], []],
    "an edit between two runs may be why the checks pass": [
      {},
      [["notes"], ["notes", "fix"]],
      ["notes", "fix"],
      ["fix"],
    ],
    "work that git ignores is in no status": [
      { leftOut: [{ path: "lib/a", why: "ignored" }] },
      [],
      [],
      ["lib/a (ignored)"],
    ],
  })("%s", (_, [status, userPaths, dirty, wanted]) => {
    expect(pathsLeftOut({ withheld: [], leftOut: [], ...status }, userPaths, dirty)).toEqual(wanted);
  });
});

describe("honest verdict: the status of a plan that runs with --pr", () => {
  const done = { verdict: "COMPLETED", reason: "Nothing was checked." };
  const ended = (verdict, reason) => ({ verdict, reason, hints: [] });
  rows({
    "a blocked plan is blocked": [{ verdict: "BLOCKED" }, undefined, { verdict: "BLOCKED" }],
    "while pawl waits for CI": [{ ...done, reserved: "delivery" }, undefined, { verdict: "RUNNING" }],
    "after a kill": [done, undefined, { verdict: "INTERRUPTED" }],
    "red CI": [done, ended("BLOCKED", "CI is red."), ended("BLOCKED", "CI is red.")],
    ready: [done, ended("COMPLETED", "Ready."), ended("COMPLETED", "Nothing was checked. Ready.")],
  })("%s", (_, [status, ending, wanted]) => {
    expect(withDelivery(status, { url: "URL", ending })).toMatchObject({ ...wanted, delivery: { url: "URL" } });
  });
});

describe("nothing lost: a pull request's description", () => {
  const first = withReport("", "First");

  test("only the report in it is replaced", () => {
    expect(withReport(`Closes #7\n${first}\nThanks!`, "Second")).toBe(
      `Closes #7\n${withReport("", "Second")}\nThanks!`,
    );
    expect(withReport(first, "First")).toBe(first);
    expect(withReport("Mine.", "First")).toBe(`Mine.\n\n${first}`);
  });

  test("a person who deletes one marker keeps their words", () => {
    const edited = `${first.replace(/<!--[^>]*>$/, "")}Mine.`;
    expect(withReport(withReport(edited, "Second"), "Third")).toMatch(/Mine\.[^S]*Third/);
  });

  test("a long report is cut to what the forge takes, with a person's words whole", () => {
    const cut = withReport(`${first}\n${"Mine.\n".repeat(5000)}`, "A task.\n".repeat(10_000));
    expect(cut.length).toBeLessThanOrEqual(COMMENT_LIMIT);
    expect([cut.includes("`pawl report` prints all"), cut.match(/Mine/g).length]).toEqual([true, 5000]);
  });

  test("a plan with no title is named by its tasks", () => {
    expect(titleOf({ title: "", tasks: [{ title: "One" }, { title: "Two" }] })).toBe("One, and 1 more");
  });
});
