import { describe, expect, test } from "vitest";
import { breaks, needs, newEpic } from "../epic/support.ts";
import { ONE_FORGE, useForge } from "../forge/forges.ts";
import { feature } from "../support/lifecycle.ts";
import { lacks } from "../support/programs.ts";
import { bad, checklist, good, hang, pause, project } from "../support/project.ts";
import { CHROMIUM, useBrowser } from "./support.ts";

const HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>';
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

describe.skipIf(lacks(CHROMIUM))("the page, in a browser", () => {
  const open = useBrowser();

  test("follows a live run, opens a failed check, retries with a hint, and sees it finish", async () => {
    const p = project({
      plan: `# ${HOSTILE}\n\n${checklist(HOSTILE, "Second")}- [ ] [T3] Third\n  Depends: T1\n`,
      agent: { T1: [bad("<b>no port</b>"), good], T2: `${pause}; ${good}` },
    });
    const run = await p.startUntilHanging("--max-retries", "0");
    const page = await open(p);
    await shows(page, ".verdict", "Running");
    await shows(page, ".task", /T2.*running/);
    await page.getByRole("link", { name: "Graph" }).click();
    await shows(page, ".node", /T3held up/);

    await page.locator(".node", { hasText: "T1" }).click();
    const panel = page.getByRole("complementary", { name: "Task T1" });
    await panel.getByRole("button", { name: "failed test" }).click();
    await shows(panel, ".log", "BROKEN: <b>no port</b>");
    expect([await panel.locator("h2").textContent(), await page.locator("img, b").count()]).toEqual([HOSTILE, 0]);

    await panel.getByLabel("A hint for the agent").fill("Use port 8080");
    await page.keyboard.press("Enter");
    await shows(page, ".notice", "The run in progress will apply this");
    p.release();
    await shows(page, ".verdict", "Completed");
    expect([(await run.ended).code, p.prompt(3)]).toEqual([0, expect.stringContaining("Use port 8080")]);
    await panel.getByRole("link", { name: "Changes" }).click();
    await panel.getByText("T1 works").waitFor();
    await page.keyboard.press("Escape");
    await panel.waitFor({ state: "detached" });
    for (const view of ["Timeline", "Cost", "Gates"]) {
      await page.getByRole("link", { name: view }).click();
      await shows(page, "[aria-current=page]", view);
    }
    expect(await page.title()).toBe(`Completed · ${HOSTILE}`);
  });

  test("passes a gate in a narrow window", async () => {
    const p = feature();
    await p.full();
    const page = await open(p, { viewport: { width: 375, height: 700 }, colorScheme: "dark" });
    await shows(page, ".card", "There is no greeting yet.");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await page.getByRole("button", { name: "Approve" }).click();
    await shows(page, ".notice", "Approved");
    expect((await p.full()).stdout).toContain("The plan awaits");
  });

  // What keeps it responsive is that the document does not grow with the plan.
  test("draws only a page of a live plan of 2,000 tasks, finds any of them, and stops the run", async () => {
    const tasks = Array.from(
      { length: 2000 },
      (_, at) => `- [ ] [T${at + 1}] Part ${at + 1}\n  Depends: ${at ? `T${at}` : "none"}\n`,
    );
    const p = project({ plan: tasks.join(""), agent: { work: `${pause}; ${good}`, T2: hang } });
    const run = await p.startUntilHanging();
    const page = await open(p);
    for (const view of ["Timeline", "Graph", "Cost", "Tasks"]) {
      await page.getByRole("link", { name: view }).click();
      await shows(page, "[aria-current=page]", view);
      expect(await page.locator("*").count()).toBeLessThan(2000);
    }
    await page.getByLabel("Filter the tasks").fill("part 1999");
    await shows(page, ".task", "Waits for T1998");
    await page.getByRole("button", { name: "Stop" }).click();
    await shows(page, ".notice", "Asked to stop");
    p.release();
    expect((await run.ended).code).toBe(4);
  });

  describe.each(ONE_FORGE)("with an epic on %s", (kind) => {
    const newHub = useForge(kind);
    test("shows its stories and blocks, and leads to an ejected story's plan", async () => {
      const hub = await newHub();
      const epic = await newEpic(hub, ["", needs(1)]);
      const clone = hub.clone({ agent: { work: breaks(1) } });
      await clone.pawl("epic", String(epic), "--yes", "--max-retries", "0");
      const page = await open(clone);
      await page.getByRole("link", { name: "The epic" }).click();
      await shows(page, ".node", /#2held up/);
      await page.locator(".task", { hasText: "needs you" }).click();
      await shows(page, ".card", "BROKEN");
    });
  });
});
