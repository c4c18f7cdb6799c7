import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { issueKey } from "../../src/cli/usage/define.ts";
import { epicKey } from "../../src/cli/usage/forge.ts";
import { decideEpic } from "../../src/core/epic/decide.ts";
import { inOrder } from "../../src/core/epic/graph.ts";
import { listingOn } from "../../src/core/epic/keyed-listing.ts";
import { labelEpic, labelOf } from "../../src/core/epic/label-epic.ts";
import { blockedBy, blockersIn } from "../../src/core/epic/labels.ts";
import { decideIssue } from "../../src/core/issue/decide.ts";
import { labelGraph } from "../../src/delivery/epic/label-graph.ts";

test("a key of digits is a number, and any other is in capitals", () => {
  expect(["12", "#12", "eng-12", "A1_B-7"].map(issueKey)).toEqual([12, 12, "ENG-12", "A1_B-7"]);
  for (const text of ["0", "ENG", "ENG-0", "../ENG-1", "-1", "label=x"]) expect(() => issueKey(text)).toThrow(text);
  expect([7, "ENG-7"].map(blockedBy)).toEqual(["blocked-by:#7", "blocked-by:ENG-7"]);
  expect(blockersIn(["blocked-by:#7", "blocked-by:ENG-7", "blocked-by:legal"])).toEqual([7, "ENG-7"]);
});

test("stories go by their numbers, and a marker that has them in another order is not written again", () => {
  const graph = { "ENG-10": [], "ENG-9": [] };
  expect(inOrder(graph)).toEqual(["ENG-9", "ENG-10"]);
  const story = { title: "", isOpen: true, labels: [], usd: 0 };
  const record = { stories: { "ENG-10": "pending", "ENG-9": "pending" }, labelled: {}, spent: {} };
  const view = { epic: "ENG-1", trunk: "main", graph, stories: { "ENG-10": story, "ENG-9": story }, record };
  expect(decideEpic(view, { jobs: 1, running: [], turns: {} })).toMatchObject([
    { type: "start", story: "ENG-9" },
    { type: "wait" },
  ]);
});

test("the text of an issue names others by the keys of its own project", () => {
  const { storiesIn, dependenciesIn } = listingOn("ENG-40", "Linear");
  const text = [
    "- [ ] ENG-1 Support UTF-8",
    "- [ ] [ENG-2](https://linear.app/acme/issue/ENG-2/the-title) (depends on ENG-1)",
    "- [x] https://acme.atlassian.net/browse/ENG-3",
    "- [ ] Support UTF-8",
    "- [ ] #7",
    "- [ ] OPS-ENG-8",
  ].join("\n");
  expect(storiesIn(text)).toEqual({ "ENG-1": [], "ENG-2": ["ENG-1"], "ENG-3": [] });
  expect(dependenciesIn("Blocked by ENG-4, ENG-5, ENG-6 and ENG-7. See ENG-9.")).toEqual(
    [4, 5, 6, 7].map((number) => `ENG-${number}`),
  );
  expect(listingOn(40, "acme/shop").dependenciesIn("Depends on #4. Depends on ENG-5.")).toEqual([4]);
});

test.each([
  ["open, on a tracker", { isOpen: true }, true, "close-issue"],
  ["closed", { isOpen: false }, true, "end"],
  ["open, on the forge", { isOpen: true }, false, "end"],
])("with its pull request merged and the issue %s", (_, issue, mustCloseIssue, type) => {
  const round = { issue, origin: {}, pull: { state: "merged" } };
  expect(decideIssue({ mustCloseIssue, moves: 0, round })[0].type).toBe(type);
});

describe("the epic of a label", () => {
  test.each(["ready", "a b+c/../d.lock", "100% ~é*'"])("%s has a key that git takes in a ref", (label) => {
    const key = labelEpic(label);
    expect([labelOf(key), epicKey(key)]).toEqual([label, key]);
    expect(key).toMatch(/^label=[\w+-]+$/);
    expect(spawnSync("git", ["check-ref-format", `refs/pawl/epics/${key}`]).status).toBe(0);
  });

  /** Issue 2 depends on issue 1. */
  const graphOf = (labelled, closed, stored) => {
    const tracker = {
      name: "acme/shop",
      issuesLabelled: async () => labelled,
      issue: async (key) => ({ key, isOpen: !closed.includes(key), body: key === 2 ? "Depends on #1" : "" }),
      blockedBy: async () => [],
    };
    return labelGraph(tracker, { epic: "label=ready", label: "ready", stored });
  };

  test.each([
    ["begins with the open issues", [1, 2], [], undefined, { 1: [], 2: [1] }, true],
    ["takes in new ones, and keeps the closed", [2, 3], [1], { 1: [], 2: [1] }, { 1: [], 2: [1], 3: [] }, false],
    ["drops one that lost the label", [1], [], { 1: [], 2: [1] }, { 1: [] }, false],
    ["stays as it ended", [], [1, 2], { 1: [], 2: [1] }, { 1: [], 2: [1] }, false],
    ["begins anew after it has ended", [2], [1], { 1: [] }, { 2: [] }, true],
  ])("%s", async (_, labelled, closed, stored, graph, isNew) => {
    expect(await graphOf(labelled, closed, stored)).toEqual({ graph, isNew });
  });

  test("needs an issue, and each open issue that one depends on", async () => {
    await expect(graphOf([], [])).rejects.toThrow('acme/shop has no open issue with the label "ready".');
    await expect(graphOf([2], [])).rejects.toThrow("#2 depends on #1, which is not a story");
  });
});
