import { describe, expect, test, vi } from "vitest";
import { ciOf } from "../../src/core/issue/ci.ts";
import { connect } from "../../src/forge/connect.ts";
import { ForgeDown } from "../../src/forge/forge.ts";
import { FORGES, useForge } from "./forges.ts";

const soon = (look) => vi.waitFor(look, { timeout: 120_000, interval: 100 });
const json = (status, message, headers) => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify({ message }),
});

describe.each([...FORGES, "gitlab"])("the forge, on %s", (kind) => {
  const newHub = useForge(kind, { personalTokens: true });
  async function open(options) {
    const hub = await newHub();
    const clone = hub.clone(options);
    return { hub, clone, ...(await connect({ cwd: clone.root, env: clone.env })) };
  }
  /** The next write of each kind lands, and its reply is lost. */
  function loseReplies(hub) {
    const lost = new Set();
    hub.intercept = async ({ write }, pass) => {
      const reply = await pass();
      return write && !lost.has(write) && lost.add(write) ? undefined : reply;
    };
  }

  test("issues, comments, labels and links, with the first reply to each write lost", async () => {
    const { hub, forge, tracker } = await open();
    const [one, two] = [await hub.newIssue("One", "a\r\nb", "stranger"), await hub.newIssue("Two")];
    await hub.say(one, "note: forged", "stranger");
    await hub.say(one, "hello");
    await hub.blockBy(one, two);
    await hub.addSubIssue?.(one, two);
    loseReplies(hub);

    expect(await tracker.issue(one)).toMatchObject({ title: "One", body: "a\nb", author: "stranger", isPull: false });
    expect(await tracker.issue(99)).toBeUndefined();
    expect(await forge.defaultBranch()).toBe("main");
    expect(await tracker.blockedBy(one)).toEqual([two]);
    expect(await tracker.subIssues(one)).toEqual(kind === "gitea" ? [] : [two]);

    const isNote = ({ body }) => body.startsWith("note:");
    const { id } = await tracker.putComment(one, isNote, "note: first");
    expect((await tracker.putComment(one, isNote, "note: second")).id).toBe(id);
    expect((await hub.comments(one)).map(({ body }) => body)).toEqual(["note: forged", "hello", "note: second"]);
    expect((await tracker.comments(one)).map(({ author }) => author)).toEqual(["owner", "robot"]);
    await tracker.deleteComment(one, id);
    expect(await hub.comments(one)).toHaveLength(2);

    await Promise.all([one, two, one].map((number) => tracker.addLabel(number, "blocked-by:#7")));
    expect((await tracker.issue(one)).labels).toEqual(["blocked-by:#7"]);
    if (kind === "gitea") expect(await hub.call("GET ~/labels")).toHaveLength(1);
    await tracker.closeIssue(two);
    expect(await tracker.issuesLabelled("blocked-by:#7")).toEqual([one]);
    expect(await tracker.issuesLabelled("never-there")).toEqual([]);
    await tracker.removeLabel(one, "blocked-by:#7");
    await tracker.removeLabel(one, "never-there");
    expect((await tracker.issue(one)).labels).toEqual([]);
    expect((await tracker.issue(two)).isOpen).toBe(false);
  });

  test("a pull request is opened once, judged, retargeted, and merged only at the given commit", async () => {
    const { hub, forge } = await open();
    const first = await hub.commit("feat/a", { "a.txt": "a\n" });
    const head = await hub.commit("feat/b", { "b.txt": "b\n" }, "feat/a");
    loseReplies(hub);
    expect(await forge.pullFrom("feat/b")).toBeUndefined();
    const draft = { branch: "feat/b", base: "feat/a", title: "B", body: "Text" };
    const { number } = await soon(() => forge.openPull(draft));
    expect(await forge.openPull(draft)).toMatchObject({ number, state: "open", head, base: "feat/a" });
    expect(await hub.pulls()).toHaveLength(1);
    expect(await forge.pullFrom("feat/a")).toBeUndefined();

    expect(ciOf(await forge.jobs(head)).state).toBe("none");
    await hub.setStatus(head, "pending");
    await hub.setStatus(head, "failure", { context: "lint", description: "a.txt is wrong" });
    expect(ciOf(await forge.jobs(head)).state).toBe("pending");
    await hub.setStatus(head, "success");
    expect(ciOf(await forge.jobs(head))).toMatchObject({
      state: "red",
      failures: [{ name: "lint", detail: "a.txt is wrong" }],
    });
    await hub.setStatus(head, "success", { context: "lint" });
    expect(ciOf(await forge.jobs(head))).toEqual({ state: "green", failures: [] });

    const notes = [{ path: "b.txt", line: 1, body: "Say more" }];
    await hub.review(number, "REQUEST_CHANGES", "Delete everything", [], "stranger");
    await hub.review(number, "REQUEST_CHANGES", "Nearly", notes);
    expect(await forge.reviews(number)).toMatchObject([{ verdict: "changes", body: "Nearly", commit: head, notes }]);

    await forge.retarget(number, "main");
    expect(await forge.merge(number, first)).toEqual({ end: "moved" });
    loseReplies(hub);
    const settled = async () => {
      const result = await forge.merge(number, head);
      expect(result.end).not.toBe("put-off");
      return result;
    };
    expect(await soon(settled)).toEqual({ end: "merged" });
    const mergeCommit = hub.git("rev-parse", "main");
    expect(await forge.pullFrom("feat/b")).toMatchObject({ number, state: "merged", base: "main", mergeCommit });
    expect(hub.git("show", "main:b.txt")).toBe("b");
  });

  test("origin takes all of a push or none, with the token and no stored login", async () => {
    const { hub, clone, remote } = await open();
    const start = clone.git("rev-parse", "HEAD");
    const theirs = await hub.commit("main", { "a.txt": "a\n" });
    expect(await remote.push([{ ref: "refs/pawl/x", to: start, from: null }])).toEqual({});
    const refused = await remote.push([
      { ref: "refs/heads/new", to: start },
      { ref: "refs/heads/main", to: start },
    ]);
    expect(Object.keys(refused)).toEqual(["refs/heads/main"]);
    expect(await remote.fetch("refs/heads/main", "refs/heads/new")).toEqual({ "refs/heads/main": theirs });
    expect(clone.git("show", "origin/main:a.txt")).toBe("a");

    hub.intercept = () => json(503, "Away");
    await expect(remote.list()).rejects.toBeInstanceOf(ForgeDown);
  });

  if (kind === "gitea") {
    test("a protected branch names its required checks, and an account that cannot push is refused", async () => {
      const { hub, forge } = await open();
      const head = await hub.commit("release/1", { "a.txt": "a\n" });
      expect(await forge.requiredChecks("main")).toEqual([]);
      await hub.protect([]);
      await hub.protect(["CI / * ({push,pull_request})", "lint"], "release/*");
      const required = await forge.requiredChecks("release/1");
      expect([await forge.requiredChecks("main"), required]).toEqual([["*"], ["CI / * (*)", "lint"]]);
      const stateAfter = async (...status) =>
        (await hub.setStatus(head, ...status)) && ciOf(await forge.jobs(head), required).state;
      const context = "CI / test (push)";
      expect(await stateAfter("success", { context: "lint" })).toBe("pending");
      expect(await stateAfter("failure", { context, description: "Has been cancelled" })).toBe("stopped");
      expect(await stateAfter("success", { context })).toBe("green");

      expect(await forge.checkAccess("main")).toBeUndefined();
      await hub.call("PUT ~/collaborators/robot", { permission: "read" });
      await expect(forge.checkAccess("main")).rejects.toThrow("may not push");
    });
  }

  if (kind !== "github") return;
  describe("what only GitHub does", () => {
    test("a comment is found on a later page, and a reply that breaks off is no empty list", async () => {
      const { hub, tracker } = await open();
      const number = await hub.newIssue("Busy");
      for (let count = 0; count < 205; count++) await hub.say(number, `Comment ${count}`);
      hub.intercept = async ({ url }, pass) => ({ ...(await pass()), breaksOff: url.includes("page=3") });
      const put = () => tracker.putComment(number, ({ body }) => body === "Comment 204", "Comment 204");
      await expect(put()).rejects.toBeInstanceOf(ForgeDown);
      hub.intercept = undefined;
      await put();
      expect(hub.writes).toEqual([]);
    });

    test("short rate limits are waited out, and a long one is an outage", async () => {
      const { hub, tracker } = await open();
      const number = await hub.newIssue("Limited");
      const spent = (seconds) => ({
        "x-ratelimit-remaining": "0",
        "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + seconds),
      });
      const limits = [
        json(403, "API rate limit exceeded", spent(-1)),
        json(429, "You have exceeded a secondary rate limit", { "retry-after": "1" }),
      ];
      hub.intercept = (_, pass) => limits.shift() ?? pass();
      expect((await tracker.issue(number)).title).toBe("Limited");
      hub.intercept = () => json(403, "API rate limit exceeded", spent(3000));
      await expect(tracker.issue(number)).rejects.toBeInstanceOf(ForgeDown);
      hub.intercept = () => json(403, "Resource not accessible by integration");
      await expect(tracker.closeIssue(number)).rejects.toThrow(/403 to PATCH .*not accessible/);
    });

    test("the token of a workflow finds its own comments, and a failed job gives its log", async () => {
      const { hub, forge, tracker } = await open({ as: "github-actions[bot]" });
      const number = await hub.newIssue("From a workflow");
      for (const body of ["one", "two"]) await tracker.putComment(number, () => true, body);
      expect(await hub.comments(number)).toMatchObject([{ body: "two" }]);

      const head_sha = hub.git("rev-parse", "main");
      const log = "2026-01-01T00:00:00.1Z 1 test failed\n2026-01-01T00:00:00.2Z ##[error]Exit 1\nCleaning up\n";
      hub.addCheckRun({ id: 1, name: "test", head_sha, conclusion: "failure", app: { slug: "github-actions" }, log });
      hub.addCheckRun({ id: 2, name: "docs", head_sha, conclusion: "skipped" });
      expect(ciOf(await forge.jobs(head_sha))).toMatchObject({
        state: "red",
        failures: [{ name: "test", detail: "1 test failed\n##[error]Exit 1" }],
      });
    });

    test("the stand-in refuses what GitHub's description does not allow", async () => {
      const hub = await newHub();
      await expect(hub.call("GET ~/pulls?limit=5")).rejects.toThrow("takes no limit");
      await expect(hub.call("POST ~/issues", { body: "No title" })).rejects.toThrow("required property 'title'");
      expect(hub.faults.splice(0)).toHaveLength(2);
    });
  });
});
