// What only GitLab does. The contract suite has the rest.
import { beforeEach, describe, expect, test } from "vitest";
import { ciOf } from "../../../src/core/issue/ci.ts";
import { forgeAddress } from "../../../src/forge/address.ts";
import { ForgeDown } from "../../../src/forge/forge.ts";
import { openForge } from "../../../src/forge/open-forge.ts";
import { mergedOn, writeStory } from "../../epic/support.ts";
import { exited } from "../../issue/support.ts";
import { say } from "../../support/project.ts";
import { useForge } from "../forges.ts";
import { serve } from "../front.ts";
import { addItem } from "./project.ts";

const newHub = useForge("gitlab");
const json = (status, value, headers) => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(value),
});

/** As a runner writes it, with its sections and time stamps. */
const LOG = [
  "2026-01-01T00:00:00.1Z 00O section_start:1:step_script\r\x1b[0K\x1b[32;1m$ npm test\x1b[0;m",
  "2026-01-01T00:00:00.2Z 01E 1 test failed",
  "2026-01-01T00:00:00.3Z 00O section_end:2:step_script\r\x1b[0K",
  "2026-01-01T00:00:00.4Z 00O Cleaning up",
].join("\n");

describe("GitLab's API", () => {
  let hub, forge, tracker;
  const open = (as = "robot", settings = {}) =>
    openForge(forgeAddress({ kind: "gitlab", url: hub.url, repo: hub.repo, ...settings }, ""), {
      token: hub.tokens[as],
      backoffMs: 1,
    });
  beforeEach(async () => {
    hub = await newHub();
    ({ forge, tracker } = await open());
  });
  async function newRequest(branch = "feat", body = "Text") {
    await hub.commit(branch, { [`${branch}.txt`]: "a\n" });
    const pull = await forge.openPull({ branch, base: "main", title: "Title", body });
    return { ...pull, request: hub.project.mergeRequests.at(-1) };
  }

  test("a quick action stays text and comes back the same, and an issue's thread is not its merge request's", async () => {
    const text = "note\n/close\n```\n/merge now\n/usr/bin/env\n```\n/Label ~x";
    const [one, { number }] = [await hub.newIssue("One"), await newRequest("feat", text)];
    expect(number).toBe(one);
    await tracker.putComment(one, () => true, "/\rclose");
    for (const _ of [1, 2]) await tracker.putComment(one, () => true, text);
    await forge.putComment(number, () => true, "/approve");
    await forge.describePull(number, `${await forge.description(number)}\n/draft`);
    await forge.addLabel(number, "needs-human");
    await hub.review(number, "COMMENT", "", [{ path: "feat.txt", line: 1, body: "On the diff" }]);

    expect(await tracker.comments(one)).toMatchObject([{ body: text }]);
    expect((await hub.comments(one))[0].body).toContain("\n/usr/bin/env\n");
    expect(hub.writes.filter((write) => write.startsWith("PUT /issues"))).toHaveLength(1);
    expect(await forge.comments(number)).toMatchObject([{ body: "/approve" }]);
    expect(await forge.description(number)).toBe(`${text}\n/draft`);
    expect([(await forge.pull(number)).labels, (await tracker.issue(one)).labels]).toEqual([["needs-human"], []]);
  });

  test("later pages are read, without what is internal or another project's", async () => {
    const [one, two, three] = [await hub.newIssue("One"), await hub.newIssue("Two"), await hub.newIssue("Three")];
    for (let count = 0; count < 205; count++) await hub.say(one, `Comment ${count}`);
    await hub.say(one, "A secret", "owner", { internal: true });
    await hub.say(one, "Coverage is down", "project_1_bot_1f");
    const comments = await tracker.comments(one);
    expect(comments).toHaveLength(206);
    expect(comments.slice(-2)).toMatchObject([{ body: "Comment 204" }, { author: "project_1_bot_1f[bot]" }]);

    for (const child of [[two], [9, "group/other"], [three]]) await hub.addSubIssue(one, ...child);
    await hub.blockBy(two, one);
    await hub.blockBy(two, three, 7);
    expect(await tracker.subIssues(one)).toEqual([two, three]);
    expect([await tracker.blockedBy(two), await tracker.blockedBy(one)]).toEqual([[one], []]);

    addItem(hub.project.mergeRequests, "stranger", { source_branch: "main", source_project_id: 7 });
    expect(await forge.pullFrom("main")).toBeUndefined();
  });

  test("limits, outages, refusals and a wrong address are told apart", async () => {
    const one = await hub.newIssue("One");
    const faults = [json(429, "Retry later", { "retry-after": "0" }), json(502, "Bad gateway")];
    hub.intercept = (_, pass) => faults.shift() ?? pass();
    expect((await tracker.issue(one)).title).toBe("One");
    hub.intercept = () => json(429, "Retry later", { "retry-after": "3000" });
    await expect(tracker.issue(one)).rejects.toBeInstanceOf(ForgeDown);
    hub.intercept = async (_, pass) => ({ ...(await pass()), breaksOff: true });
    await expect(tracker.comments(one)).rejects.toBeInstanceOf(ForgeDown);
    hub.intercept = ({ write, url }, pass) => (write ? json(301, "Moved", { location: url }) : pass());
    await expect(tracker.putComment(one, () => true, "Hello")).rejects.toThrow("301 to POST");
    hub.intercept = undefined;
    const draft = { branch: "gone", base: "main", title: "Title", body: "" };
    await expect(forge.openPull(draft)).rejects.toThrow(/400 to POST .*source_branch.*does not exist/);

    const accessOf = async (...how) => (await open(...how)).forge.checkAccess("main");
    expect(await accessOf()).toBeUndefined();
    await expect(accessOf("stranger")).rejects.toThrow("stranger may not push");
    await expect(accessOf("robot", { repo: "gitlab/group/r" })).rejects.toThrow("no project gitlab/group/r");
    await expect(accessOf("robot", { url: new URL(hub.url).origin })).rejects.toThrow("is not GitLab's API");
    hub.scopes.owner = ["read_api", "write_repository"];
    await expect(accessOf("owner")).rejects.toThrow("may only read");
    delete hub.scopes.owner;
  });

  test("the newest pipeline counts, with the logs of its failures and of the pipelines that it started", async () => {
    const { head: sha, request } = await newRequest();
    const ciAfter = async (pipeline) => hub.addPipeline({ sha, ...pipeline }) && ciOf(await forge.jobs(sha));
    const failed = (name, more) => ({ name, status: "failed", ...more });
    const downstream = hub.addPipeline({ sha, source: "parent_pipeline", jobs: [failed("lint", { log: "Bad\n" })] });
    const jobs = [
      ...[failed("test", { log: LOG }), failed("flaky", { allow_failure: true }), failed("web", { downstream })],
      failed("scan", { external: true, description: "A leak" }),
    ];
    expect((await ciAfter({ jobs })).failures).toMatchObject([
      { name: "test", detail: "$ npm test\n1 test failed" },
      { name: "web: lint", detail: "Bad" },
      { name: "scan", detail: "A leak" },
    ]);
    expect(await ciAfter({ status: "failed", yaml_errors: "No jobs" })).toMatchObject({
      failures: [{ detail: "No jobs" }],
    });
    for (const [pipeline, state] of [
      [{ status: "waiting_for_resource" }, "pending"],
      [{ status: "canceled" }, "stopped"],
      [{ status: "manual" }, "stopped"],
      [{ jobs: [failed("test", { failure_reason: "ci_quota_exceeded" })] }, "stopped"],
      [{ source: "web" }, "green"],
    ]) {
      expect((await ciAfter(pipeline)).state).toBe(state);
    }

    const merged = hub.git("commit-tree", `${sha}^{tree}`, "-p", "main", "-p", sha, "-m", "Merged results");
    request.pipeline = hub.addPipeline({ sha: merged, ref: "refs/merge-requests/1/merge", jobs: [failed("test")] });
    expect(ciOf(await forge.jobs(sha)).state).toBe("red");
    expect(ciOf(await forge.jobs(await hub.commit("feat", { "feat.txt": "b\n" }))).state).toBe("none");

    expect(await forge.requiredChecks("main")).toEqual([]);
    hub.project.settings.only_allow_merge_if_pipeline_succeeds = true;
    expect(await forge.requiredChecks("main")).toEqual(["*"]);
  });

  test("the token does not follow a log to where it is stored", async () => {
    const sent = [];
    const storage = await serve(({ headers }) => sent.push(JSON.stringify(headers)) && { status: 200, body: "Stored" });
    hub.addPipeline({ sha: "abc", jobs: [{ name: "test", status: "failed" }] });
    hub.intercept = ({ url }, pass) => (url.endsWith("/trace") ? json(302, "", { location: storage.url }) : pass());
    const jobs = await forge.jobs("abc").finally(storage.close);
    expect(jobs).toMatchObject([{ detail: "Stored" }]);
    expect(sent).toEqual([expect.not.stringContaining(hub.tokens.robot)]);
  });

  test("a merge waits or stops as GitLab's status says, and keeps to the project's method", async () => {
    const { number, head, request } = await newRequest();
    for (const [obstacle, mergeability, end, why] of [
      ["checking", "checking", "put-off", "checking"],
      ["ci_still_running", undefined, "put-off", "ci_still_running"],
      ["need_rebase", "behind", "behind", "behind"],
      ["conflict", "conflict", "refused", "conflicts"],
      ["not_approved", undefined, "refused", "needs an approval"],
      ["locked_paths", undefined, "refused", "locked_paths"],
    ]) {
      request.obstacle = obstacle;
      expect((await forge.pull(number)).mergeability).toBe(mergeability);
      expect(await forge.merge(number, head)).toEqual({ end, why: expect.stringContaining(why) });
    }
    request.obstacle = undefined;
    hub.project.roleToMerge = 40;
    expect(await forge.merge(number, head)).toEqual({ end: "refused", why: "This account may not merge into main." });
    hub.project.roleToMerge = 30;

    Object.assign(hub.project.settings, { merge_method: "ff", squash_option: "always" });
    expect(await forge.merge(number, head, "rebase")).toMatchObject({ why: expect.stringContaining("method rebase") });
    expect(await forge.merge(number, head)).toEqual({ end: "merged" });
    expect((await forge.pull(number)).mergeCommit).toBe(hub.git("rev-parse", "main"));
    expect(hub.git("log", "--format=%s", "main")).toBe("Title\nStart");
  });

  test("a merge train is joined once, and followed", async () => {
    const { number, head, request } = await newRequest();
    Object.assign(hub.project.settings, { merge_trains_enabled: true, merge_pipelines_enabled: true });
    hub.writes.length = 0;
    hub.intercept = async ({ write }, pass) => ((await pass()) && write ? undefined : pass());
    expect(await forge.merge(number, head)).toEqual({ end: "queued" });
    expect(hub.writes).toEqual(["POST /merge_trains/merge_requests/N"]);
    expect(await forge.queueResult(number)).toEqual({ end: "queued" });
    request.isOnTrain = false;
    expect(await forge.queueResult(number)).toEqual({ end: "refused", why: "It was taken off the merge train." });
    await hub.merge(number);
    expect(await forge.queueResult(number)).toEqual({ end: "merged" });
  });

  test("the stand-in refuses quick actions, and what Gitbeaker does not declare", async () => {
    const issue = `/projects/${encodeURIComponent(hub.repo)}/issues/${await hub.newIssue("One")}`;
    await expect(hub.call(`POST ${issue}/notes`, { body: "a\n/close" })).rejects.toThrow("quick action");
    await expect(hub.call(`PUT ${issue}`, { state: "closed" })).rejects.toThrow("Issues.edit has no state");
    hub.project.issues[0].author = { login: "owner" };
    await expect(hub.call(`GET ${issue}`)).rejects.toThrow("author has no login");
    hub.project.issues[0].author = { username: 1 };
    await expect(hub.call(`GET ${issue}`)).rejects.toThrow("username cannot be 1");
    expect(hub.faults.splice(0)).toHaveLength(4);
  });
});

test("an issue on GitLab becomes a merged merge request, through a red pipeline and a review", async () => {
  const hub = await newHub({ files: { ".gitlab-ci.yml": "test: { script: npm test }\n" } });
  const [story, epic] = [await hub.newIssue("Story 1"), await hub.newIssue("The epic")];
  await hub.addSubIssue(epic, story);
  hub.intercept = async ({ url }, pass) => {
    const [, sha] = /\/pipelines\?.*sha=(\w+)/.exec(url) ?? [];
    const { pipelines } = hub.project;
    if (sha && !pipelines.some((pipeline) => pipeline.sha === sha)) {
      hub.addPipeline({
        sha,
        jobs: [{ name: "test", status: pipelines.length === 0 ? "failed" : "success", log: LOG }],
      });
      if (pipelines.length === 2)
        await hub.review(1, "COMMENT", "", [{ path: "story-1.txt", line: 1, body: "Say more" }]);
    }
    return pass();
  };
  const clone = hub.clone({
    agent: {
      discover: say("# Design\n\n/close"),
      work: `env >> "$BOX/env"; ${writeStory}; echo $PAWL_TASK >> story-1.txt`,
    },
    env: { PAWL_FORGE_TOKEN: "", GITLAB_TOKEN: hub.tokens.robot, GH_TOKEN: "ghp_of-another-forge" },
  });
  expect(await clone.pawl("epic", String(epic), "--yes", "--merge")).toMatchObject(exited(0, "1 of 1 merged"));

  expect(await hub.pulls()).toMatchObject([{ state: "merged", description: expect.stringMatching(/^Closes #1\n/) }]);
  expect([mergedOn(hub), hub.git("log", "--format=%s", "main^..main^2").split("\n").length]).toEqual([[1], 3]);
  expect(await hub.issue(story)).toMatchObject({ state: "closed", labels: [] });
  expect(await clone.sh('grep -rhoE "^1 test failed|story-1.txt:1: Say more" "$BOX" | sort -u')).toBe(
    "1 test failed\nstory-1.txt:1: Say more\n",
  );
  expect(clone.fromBox("env")).toContain("PAWL_TASK=T1");
  expect(await clone.sh(`grep -rl ${hub.tokens.robot} . "$BOX"; true`)).toBe("");
  expect(hub.git("for-each-ref", "refs/pawl/claims")).toBe("");
});
