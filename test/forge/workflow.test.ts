import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { branchFor } from "../../src/delivery/issue/branch-name.ts";
import { lacks } from "../support/programs.ts";
import { scratch } from "../support/scratch.ts";

const INSTALLED = join(homedir(), ".cache/pawl/actionlint/bin/actionlint");
const ACTIONLINT = existsSync(INSTALLED) ? INSTALLED : "actionlint";
const TEXT = readFileSync(fileURLToPath(new URL("../../examples/github-workflow.yml", import.meta.url)), "utf8");
const workflow = parse(TEXT);
const { find, work } = workflow.jobs;

test.skipIf(lacks(ACTIONLINT))("the example workflow passes actionlint, which would see a mistake in it", () => {
  const lint = (input) => spawnSync(ACTIONLINT, ["-"], { input, encoding: "utf8" });
  expect(lint(TEXT)).toMatchObject({ status: 0, stdout: "" });
  expect(lint(TEXT.replace("steps.app.", "steps.other.")).status).toBe(1);
});

/** The condition is near enough to JavaScript, once a missing field is no error and the one filter is spelled out. */
function isMeantForPawl(actor, event) {
  const condition = find.if.replace(".*.name", ".map(({ name }) => name)").replace(/\b\.(?=\w)/g, "?.");
  const contains = (list, item) => list?.includes(item);
  const holds = new Function("github", "vars", "contains", "fromJSON", `return ${condition}`);
  return Boolean(holds({ actor, event }, { PAWL_ACCOUNT: "app[bot]" }, contains, JSON.parse));
}

const issue = { labels: [{ name: "pawl" }] };
const by = (author_association) => ({ author_association });
const pullBy = (login) => ({ user: { login } });

test.each([
  ["the label", "ann", { issue, label: { name: "pawl" } }, true],
  ["another label", "ann", { issue, label: { name: "bug" } }, false],
  ["a maintainer's reply", "ann", { issue, comment: by("MEMBER") }, true],
  ["a reply on another issue", "ann", { issue: { labels: [] }, comment: by("MEMBER") }, false],
  ["a comment on a pull request", "ann", { issue: { ...issue, pull_request: {} }, comment: by("MEMBER") }, false],
  ["a stranger's reply", "eve", { issue, comment: by("NONE") }, false],
  ["pawl's own comment", "app[bot]", { issue, comment: by("COLLABORATOR") }, false],
  ["a maintainer's review", "ann", { pull_request: pullBy("app[bot]"), review: by("OWNER") }, true],
  ["a stranger's review", "eve", { pull_request: pullBy("app[bot]"), review: by("NONE") }, false],
  ["a review of a person's pull request", "ann", { pull_request: pullBy("bob"), review: by("OWNER") }, false],
])("the workflow, at %s", (_, actor, event, runs) => {
  expect(isMeantForPawl(actor, event)).toBe(runs);
});

test("a review finds its issue, and only an event that gets that far joins the issue's queue", () => {
  const found = (env) => {
    const GITHUB_OUTPUT = join(scratch(), "output");
    execFileSync("/bin/bash", ["--norc", "-ec", find.steps[0].run], {
      env: { ISSUE: "", BRANCH: "", ...env, GITHUB_OUTPUT },
    });
    return readFileSync(GITHUB_OUTPUT, "utf8").trim();
  };
  const BRANCH = branchFor({ key: 42, title: "7 faults", labels: ["bug"] });
  expect([{ ISSUE: "9" }, { BRANCH }, { BRANCH: "pawl/my-plan" }].map(found)).toEqual([
    "issue=9",
    "issue=42",
    "issue=",
  ]);
  expect(Object.keys(workflow.on)).toContain("pull_request_review");
  expect([workflow.concurrency, find.concurrency, work.needs]).toEqual([undefined, undefined, "find"]);
  expect(work.concurrency).toContain("needs.find.outputs.issue");
});
