// CI, tokens and merge rules as GitHub has them. What each fact means is in the tables beside this file.
import { describe, expect, test } from "vitest";
import { ciOf } from "../../src/core/issue/ci.ts";
import { connect } from "../../src/forge/connect.ts";
import { mergedOn, newEpic, writeStory } from "../epic/support.ts";
import { FORGES, useForge } from "../forge/forges.ts";
import { proxyTo } from "../system/proxy.ts";
import { BRANCH, exited, planOf } from "./support.ts";

let lastId = 0;

/** A run of a workflow, with a check run for each of `jobs`, which gives their conclusions by name. */
function addRun(hub, head_sha, conclusion, jobs = {}, more = {}) {
  const id = ++lastId;
  const run = { id, head_sha, conclusion, name: "CI", workflow_id: 1, event: "push", check_suite_id: id, ...more };
  hub.state().workflowRuns.push(run);
  for (const [name, conclusion] of Object.entries(jobs)) {
    const log = `${name} says no\n##[error]Exit 1\n`;
    hub.addCheckRun({
      id: ++lastId,
      name,
      head_sha,
      conclusion,
      check_suite: { id },
      app: { slug: "github-actions" },
      log,
    });
  }
  return run;
}

describe.runIf(FORGES.includes("github"))("on GitHub", () => {
  const newHub = useForge("github");
  const open = async (hub, as) => {
    const { root, env } = hub.clone({ as });
    return (await connect({ cwd: root, env })).forge;
  };

  test("a token that can read check runs and one that cannot see the same CI", async () => {
    const hub = await newHub();
    const forges = [await open(hub), await open(hub, "fine-grained")];
    const head = hub.git("rev-parse", "main");
    async function shows(state, ...failures) {
      for (const forge of forges) expect(ciOf(await forge.jobs(head))).toMatchObject({ state, failures });
    }
    addRun(hub, head, "action_required");
    await shows("stopped", { name: "CI" });
    const running = addRun(hub, head, null, { lint: "success" });
    await shows("pending");
    running.conclusion = "startup_failure";
    await shows("red", { name: "CI" });
    const failed = addRun(hub, head, "failure", { lint: "failure", test: "cancelled" });
    await shows("red", { name: "lint", detail: "lint says no\n##[error]Exit 1" });
    addRun(hub, head, "success", { lint: "success", test: "skipped" });
    await shows("green");
    Object.assign(failed, { conclusion: null, run_started_at: "2026-01-01T00:00:00Z" });
    await shows("pending");

    const other = "0".repeat(40);
    for (const conclusion of ["cancelled", "success"])
      hub.addCheckRun({ id: ++lastId, name: "app", head_sha: other, conclusion });
    expect(ciOf(await forges[0].jobs(other)).state).toBe("green");

    expect(await forges[0].checkAccess("main")).toBeUndefined();
    for (const permission of ["statuses=read", "pull_requests=write"]) {
      hub.state().withheld = [permission];
      await expect(forges[1].checkAccess("main")).rejects.toMatchObject({
        hints: [expect.stringContaining(permission)],
      });
    }
  });

  test("rulesets and branch protection name the required checks, the method and the queue", async () => {
    const hub = await newHub();
    const forge = await open(hub);
    const state = hub.state();
    hub.protect(["lint"]);
    const parameters = { required_status_checks: [{ context: "test" }] };
    state.rules = [{ type: "required_linear_history" }, { type: "required_status_checks", parameters }];
    expect(await forge.requiredChecks("main")).toEqual(["lint", "test"]);

    async function merge(branch, by = forge) {
      const head = await hub.commit(branch, { [branch]: "Text\n" });
      const { number } = await forge.openPull({ branch, base: "main", title: branch, body: "" });
      const methods = [];
      hub.intercept = ({ url, body }, pass) => {
        if (url.endsWith("/merge")) methods.push(JSON.parse(body).merge_method);
        return pass();
      };
      return { number, head, methods, ...(await by.merge(number, head)) };
    }
    expect(await merge("ruled")).toMatchObject({ end: "merged", methods: ["squash"] });
    Object.assign(state, { rules: [], protection: { contexts: [], isLinear: true } });
    expect(await merge("protected")).toMatchObject({ end: "merged", methods: ["merge", "squash"] });
    const { root, env, write } = hub.clone();
    write({ "pawl.yaml": hub.git("show", "main:pawl.yaml").replace("forge:\n", "forge:\n  merge: rebase\n") });
    const { forge: set } = await connect({ cwd: root, env });
    expect(await merge("set", set)).toMatchObject({ end: "merged", methods: ["rebase"] });

    state.protection.hasQueue = true;
    const { number, head, ...queued } = await merge("queued");
    expect(queued).toEqual({ end: "queued", methods: ["merge"] });
    expect([await forge.merge(number, head), await forge.queueResult(number)]).toEqual([
      { end: "queued" },
      { end: "queued" },
    ]);
    hub.dequeue(number, { merges: false });
    expect((await forge.queueResult(number)).end).toBe("refused");
    expect(await forge.merge(number, hub.git("rev-parse", "main"))).toEqual({ end: "moved" });
  });

  test("behind a proxy and with a fine-grained token, an issue is ready only once all its CI is, and not in conflict", async () => {
    const files = { ".github/workflows/ci.yml": "on: pull_request\n" };
    const hub = await newHub({ files, settings: { forge: { url: "http://forge.test" } } });
    await hub.newIssue("Add the export");
    const clone = hub.clone({ as: "fine-grained", agent: { plan: planOf("One") } });
    const { address, asked } = await proxyTo(new URL(clone.git("remote", "get-url", "origin")).port);
    clone.git("remote", "set-url", "origin", `http://forge.test/${hub.repo}.git`);
    clone.env.http_proxy = `http://${address}`;
    const issue = () => clone.pawl("issue", "1", "--yes");

    hub.state().withheld = ["actions=read"];
    expect([await issue(), clone.calls()]).toMatchObject([exited(5, "permission to read Actions"), []]);
    expect(asked).toContain(`GET http://forge.test/repos/${hub.repo}/issues/1`);

    // One step comes before each look at CI.
    let run;
    const steps = [
      (head) => hub.setStatus(head, "success", { context: "cla" }),
      (head) => (run = addRun(hub, head, null)),
      (head) => Object.assign(run, { conclusion: "cancelled" }) && addRun(hub, head, "success", { lint: "success" }),
      ...[() => {}, () => {}, () => {}],
      (head) => hub.setStatus(head, "success", { context: "slow" }),
    ];
    Object.assign(hub.state(), { withheld: [], isSlow: true });
    hub.protect(["slow"]);
    hub.intercept = async ({ url }, pass) => {
      const [, head] = /actions\/runs\?.*head_sha=(\w+)/.exec(url) ?? [];
      if (head && head !== hub.git("rev-parse", "main")) await steps.shift()?.(head);
      return pass();
    };
    const ready = await issue();
    expect([ready, steps]).toMatchObject([exited(0, "The pull request is ready"), []]);
    expect(ready.output).toContain("This token cannot read check runs");

    await hub.commit("main", { "T1.txt": "Someone was quicker\n" });
    expect(await issue()).toMatchObject(exited(3, `${BRANCH} conflicts with main in T1.txt`));
    expect(clone.calls().filter((call) => call.startsWith("work"))).toEqual(["work T1"]);
  });

  test("a story takes in its base if a rule wants that, and is followed through the merge queue", async () => {
    const hub = await newHub();
    const epic = String(await newEpic(hub, ["", ""]));
    await hub.call("PATCH ~/issues/2", { state: "closed" });
    const state = hub.state();
    state.protection.isStrict = true;
    let looks = 0;
    hub.intercept = async ({ url }, pass) => {
      if (url.endsWith("/merge")) await hub.commit("main", { "other.txt": "Merged meanwhile\n" });
      const reply = await pass();
      if (url.endsWith("/merge")) state.rules = [{ type: "merge_queue" }];
      return reply;
    };
    state.whileQueued = () => ++looks === 2 && hub.dequeue(4, { merges: true });

    const { code, output } = await hub.clone({ agent: { work: writeStory } }).pawl("epic", epic, "--yes", "--merge");
    expect({ code, output }).toMatchObject(exited(0, "1 of 2 merged, 1 closed"));
    expect(output).toMatch(/Merged main into .*in the merge queue/s);
    expect([mergedOn(hub), looks, hub.git("show", "main^2:other.txt")]).toEqual([[1], 2, "Merged meanwhile"]);
  });
});
