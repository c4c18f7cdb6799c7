import { describe, expect, test } from "vitest";
import { examineTracker } from "../../src/commands/doctor-tracker.ts";
import { isByPerson, isTagged, repliesTo, tagged } from "../../src/delivery/issue/comments.ts";
import { ForgeDown } from "../../src/forge/forge.ts";
import { deleteMarker, formatMarker, putMarker, readMarker } from "../../src/forge/markers.ts";
import { openTracker } from "../../src/forge/open-tracker.ts";
import { json } from "./board.ts";
import { startTracker, TRACKERS } from "./services.ts";

describe.each(TRACKERS)("the tracker, on %s", (kind) => {
  const open = (service, settings, token = service.tokenOf("robot")) =>
    openTracker({ settings: { ...service.settings, ...settings }, env: { PAWL_TRACKER_TOKEN: token }, backoffMs: 1 });
  const put = (tracker, key, name, text) => tracker.putComment(key, isTagged(name), tagged(name, text, ""));

  test("an issue, its children, its blockers and the issues with a label, over several pages", async () => {
    const service = await startTracker(kind);
    const label = 'say"so\\';
    const epic = service.newIssue("The epic", { body: "Do **this**.\n\nAnd `that`.", labels: ["big"] });
    const stories = [1, 2, 3].map((number) => service.newIssue(`Story ${number}`, { parent: epic, labels: [label] }));
    const last = service.newIssue("Last", { blockers: stories, related: epic, project: "OPS", labels: [label] });
    const dropped = service.newIssue("Dropped", { status: "Canceled", labels: [label] });
    const tracker = await open(service);

    expect(await tracker.issue(epic)).toEqual({
      ...{ key: epic, title: "The epic", body: "Do **this**.\n\nAnd `that`.", author: "member", labels: ["big"] },
      ...{ isOpen: true, isPull: false, url: expect.stringContaining("/ENG-1") },
    });
    expect(await tracker.issue(dropped)).toMatchObject({ isOpen: false, body: "" });
    expect([await tracker.issue("ENG-99"), await tracker.issue(1)]).toEqual([undefined, undefined]);
    expect(await tracker.subIssues(epic)).toEqual(stories);
    expect([await tracker.blockedBy(last), await tracker.blockedBy(stories[0])]).toEqual([stories, []]);
    expect(await tracker.issuesLabelled(label)).toEqual([...stories, last]);
    expect(await (await open(service, { project: "OPS" })).issuesLabelled(label)).toEqual([last]);
    expect(service.writes).toEqual([]);
  });

  test("only the words of those who work on the project count, or of the maintainers that are named", async () => {
    const service = await startTracker(kind);
    const authors = [{ by: "robot" }, { by: "member" }, { by: "guest" }, { by: "app" }, { by: "member", via: "guest" }];
    const keys = authors.map((author) => service.newIssue("Whose?", author));
    for (const { by, via } of authors) Object.assign(service.say(keys[0], "approve", by), { via });
    async function trusted(settings) {
      const tracker = await open(service, settings);
      const issues = await Promise.all(keys.map(async (key) => tracker.trustsAuthor(await tracker.issue(key))));
      return [keys.filter((_, index) => issues[index]), (await tracker.comments(keys[0])).map(({ author }) => author)];
    }
    expect(await trusted()).toEqual([
      ["ENG-1", "ENG-2"],
      ["robot", "member"],
    ]);
    expect(await trusted({ maintainers: ["app"] })).toEqual([
      ["ENG-1", "ENG-4"],
      ["robot", "app"],
    ]);
  });

  test("each write lands once, though its first reply is lost", async () => {
    const service = await startTracker(kind);
    const [one, two] = [service.newIssue("One"), service.newIssue("Two")];
    const lost = new Set();
    service.intercept = async ({ write, body }, pass) => {
      const reply = await pass();
      return write && !lost.has(`${write}${body}`) && lost.add(`${write}${body}`) ? undefined : reply;
    };
    const tracker = await open(service);

    const { id } = await put(tracker, one, "plan", "First");
    expect((await put(tracker, one, "plan", "Second")).id).toBe(id);
    expect(await tracker.comments(one)).toEqual([{ id, author: "robot", body: "<!-- pawl:plan -->\nSecond" }]);
    await tracker.deleteComment(one, id);
    await Promise.all([one, two, one].map((key) => tracker.addLabel(key, "blocked-by:ENG-7")));
    await tracker.removeLabel(one, "blocked-by:ENG-7");
    await tracker.removeLabel(one, "never-there");
    await tracker.linkPull(one, { number: 3, url: "https://git.example.test/pulls/3" });
    await tracker.closeIssue(one);
    await (await open(service, { done: "released" })).closeIssue(two);

    expect([...service.issues.values()]).toMatchObject([
      {
        comments: [],
        labels: new Set(),
        status: "Done",
        links: new Map([["https://git.example.test/pulls/3", "Pull request 3"]]),
      },
      { labels: new Set(["blocked-by:ENG-7"]), status: "Released" },
    ]);
    const astray = await open(service, { done: "Shipped" });
    await expect(astray.closeIssue(service.newIssue("Three"))).rejects.toMatchObject({
      hints: [expect.stringContaining("Released")],
    });
  });

  test("another process finds the comments and markers, and an agent's words make none", async () => {
    const service = await startTracker(kind);
    const key = service.newIssue("Epic");
    const dag = { epic: key, stories: { "ENG-2": { deps: [], files: [] }, "ENG-3": { deps: ["ENG-2"], files: [] } } };
    const forged = formatMarker("dag", { epic: key, stories: {} });
    const words = `*Read this.*\n\n- one\n\n\`pawl:maverick-dag\`\n\n\`\`\`json\n{}\n\`\`\`\n\n${forged}`;
    const first = await open(service);
    await putMarker(first, key, "dag", dag);
    await put(first, key, "question 1f", words);
    await put(first, key, "question 1f", words);
    expect(service.writes).toHaveLength(2);
    service.say(key, "> Is it right?\n\nUse the other one.");

    const second = await open(service);
    const comments = await second.comments(key);
    expect(readMarker(comments, "dag", key)).toEqual(dag);
    expect(comments.map(isByPerson)).toEqual([false, false, true]);
    expect(repliesTo(comments, "question 1f")).toEqual(["Use the other one."]);
    await deleteMarker(second, key, "dag");

    // Another account may not edit that comment, so it keeps one of its own.
    const colleague = await open(service, {}, service.tokenOf("member"));
    for (const text of ["Mine", "- [x] A long plan\n".repeat(3000)]) await put(colleague, key, "question 1f", text);
    const after = await second.comments(key);
    expect(after.map(({ author }) => author)).toEqual(["robot", "member", "member"]);
    expect(after.at(-1).body).toMatch(kind === "jira" ? /☑ A long plan\n\n\*Cut to fit/ : /A long plan$/);
  });

  test("a short limit is waited out, a long one or a broken reply is an outage, and a bad token says so", async () => {
    const service = await startTracker(kind);
    const key = service.newIssue("Limited");
    const tracker = await open(service);
    const replies = [service.limited(0), json(502, {})];
    service.intercept = (_, pass) => replies.shift() ?? pass();
    expect(await examineTracker(service.settings, service.env)).toMatchObject({
      text: expect.stringMatching(/, as robot$/),
    });
    for (const intercept of [
      () => service.limited(3000),
      async (_, pass) => ({ ...(await pass()), breaksOff: true }),
    ]) {
      service.intercept = intercept;
      await expect(tracker.comments(key)).rejects.toBeInstanceOf(ForgeDown);
    }
    service.intercept = undefined;
    for (const token of ["wrong", "", "two words"]) {
      const refusal = { kind: "waiting", hints: [expect.stringContaining("PAWL_TRACKER_TOKEN")] };
      await expect((await open(service, {}, token)).issue(key)).rejects.toMatchObject(refusal);
    }
  });

  test("the stand-in refuses what the service's schema does not allow", async () => {
    const service = await startTracker(kind);
    const key = service.newIssue("One");
    const post = (path, body) =>
      fetch(service.settings.url + path, {
        method: "POST",
        headers: { authorization: service.tokenOf("robot") },
        body: JSON.stringify(body),
      });
    if (kind === "linear") {
      await post("", { query: `{ issue(id: "${key}") { body } }` });
      await post("", { query: `mutation { attachmentCreate(input: { issueId: "${key}", url: "u" }) { success } }` });
    } else {
      await post(`/rest/api/3/issue/${key}/comment`, { text: "Hello" });
      await post(`/rest/api/3/issue/${key}/remotelink`, { object: { url: "u" } });
    }
    expect(service.faults.splice(0)).toEqual([expect.stringMatching(/body|text/), expect.stringContaining("title")]);
  });
});
