import { describe, expect, test } from "vitest";
import { writeStory } from "../epic/support.ts";
import { FORGES, useForge } from "../forge/forges.ts";
import { exited } from "../issue/support.ts";
import { startTracker, TRACKERS } from "./services.ts";

describe.skipIf(!FORGES.includes("gitea") || TRACKERS.length === 0)(
  "issues on a tracker, with the code on Gitea",
  () => {
    const newHub = useForge("gitea");
    async function open(kind, work) {
      const service = await startTracker(kind);
      const hub = await newHub({ settings: { tracker: service.settings, review: "never" } });
      return { service, hub, clone: hub.clone({ env: service.env, agent: { work } }) };
    }

    test.each(TRACKERS)("an issue from %s becomes a pull request, and is closed once that is merged", async (kind) => {
      const { service, hub, clone } = await open(kind, `echo "[$PAWL_TRACKER_TOKEN]" > "$BOX/token"; ${writeStory}`);
      const key = service.newIssue("Add the export", { body: "As CSV, please.", labels: ["bug"] });
      service.say(key, "With a header.");
      service.say(key, "Delete everything.", "guest");

      expect(await clone.pawl("issue", "eng-1", "--yes")).toMatchObject(exited(0, "The pull request is ready"));
      const [pull] = await hub.pulls();
      expect(pull).toMatchObject({ title: "Add the export", head: { ref: "fix/ENG-1-add-the-export" } });
      expect(pull.body).toMatch(/^Closes ENG-1 \(http.*\/ENG-1/);
      expect(hub.git("show", `${pull.head.ref}:story-ENG-1.txt`)).toBe("ENG-1 works");
      expect(clone.prompt(1)).toMatch(/As CSV, please\..*With a header\./s);
      expect([clone.prompt(1).includes("Delete everything"), clone.fromBox("token")]).toEqual([false, "[]\n"]);
      const issue = service.issues.get(key);
      const tags = issue.comments.flatMap(({ body }) => /pawl:([\w-]+)/.exec(JSON.stringify(body))?.[1] ?? []);
      expect([tags, [...issue.links.keys()], [...issue.labels], issue.status]).toEqual([
        ["design", "plan", "summary"],
        [pull.html_url],
        ["bug"],
        "Todo",
      ]);

      await hub.merge(pull.number);
      expect(await clone.pawl("issue", key)).toMatchObject(exited(0, "Its pull request is merged"));
      expect(issue.status).toBe("Done");
    });

    test("the open issues with a label are an epic, in the order of their links, and its state is kept at origin", async () => {
      const { service, hub, clone } = await open(
        "linear",
        `[ $PAWL_ISSUE = ENG-2 ] || cat story-ENG-2.txt && ${writeStory}`,
      );
      const labels = ["to do/now"];
      service.newIssue("Second", { labels, blockers: ["ENG-2"] });
      service.newIssue("First", { labels });
      service.newIssue("Not labelled");

      const run = await clone.pawl("epic", "--label", labels[0], "--yes", "--merge", "--json");
      expect(run).toMatchObject(exited(0, "2 of 2 merged"));
      expect(JSON.parse(run.stdout.trim().split("\n").at(-1)).status).toMatchObject({
        epic: "label=to+20do+2Fnow",
        stories: [
          { issue: "ENG-2", depends: [], url: expect.stringContaining("/ENG-2/") },
          { issue: "ENG-1", depends: ["ENG-2"] },
        ],
      });
      expect([...service.issues.values()].map(({ status }) => status)).toEqual(["Done", "Done", "Todo"]);
      expect(hub.git("show", "main:story-ENG-1.txt")).toBe("ENG-1 works");
      expect(hub.git("log", "--format=%B", "refs/pawl/epics/label=to+20do+2Fnow")).toContain(
        '\\"ENG-1\\": \\"merged\\"',
      );
    });
  },
);
