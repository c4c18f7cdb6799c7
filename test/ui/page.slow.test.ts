import { describe, expect, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { bad, checklist, good, hang, pause, project } from "../support/project.ts";
import { CHROMIUM, PHONE, press, serve, shows, useBrowser } from "./support.ts";

const HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>';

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
    await panel.getByRole("link", { name: "Attempt 1, failed" }).click();
    await shows(panel, ".added", "BROKEN");
    await page.keyboard.press("Escape");
    await panel.waitFor({ state: "detached" });
    for (const view of ["Timeline", "Cost", "Gates"]) {
      await page.getByRole("link", { name: view }).click();
      await shows(page, "[aria-current=page]", view);
    }
    expect(await page.title()).toBe(`Completed · ${HOSTILE}`);
  });

  test("follows a plan into a worktree and a live log to its end, says what was not verified, and fits a phone", async () => {
    const hebrew = "\u05e9\u05dc\u05d5\u05dd \u2066API (v2)\u2069 \u05e2\u05d5\u05dc\u05dd!";
    const titles = ["Print\n  Verify: it looks right", `Name it ${"long".repeat(60)}`, hebrew, "Mine"];
    const optional = Array.from({ length: 7 }, () => "(optional) Extra");
    const p = project({
      planPath: ".claude/plans/shop/plan.md",
      plan: `# Shop\n\n${checklist(...titles, ...optional).replace("[ ] [T4]", "[x] [T4]")}`,
      files: { ".claude/plans/till/plan.md": `# Shop\n\n${checklist("Print a receipt")}` },
      settings: { checks: { task: { test: { run: "true", when: "*.txt" } } } },
      agent: { T1: `seq 1200; ${pause}; echo The end; ${good}`, T3: "echo words > notes.md" },
    });
    const page = await open(`${(await serve(p)).url}#plan=shop&task=T99`);
    await shows(page, ".error-message", "This plan has no task T99");
    await shows(page, ".verdict", "Not started");
    const run = await p.startUntilHanging("--worktree");
    await shows(page, ".verdict", "Running");
    await shows(page, ".lists > a", /shop\/plan\.md.*worktree/);
    expect(await page.locator(".lists > a").allTextContents()).toEqual([
      expect.stringMatching(/^Shop.*shop\/plan\.mdRunning/),
      expect.stringMatching(/^Shop.*till\/plan\.mdNot started/),
    ]);

    await page.locator(".task", { hasText: "Print" }).click();
    await press(page, "Transcript");
    await shows(page, ".log", "1200");
    p.release();
    await shows(page, ".log", "The end");
    const unread = (box) => box.scrollHeight - box.scrollTop - box.clientHeight;
    expect(await page.locator(".log .output").evaluate(unread)).toBeLessThan(2);
    await page.locator(".log .output + .pager").getByRole("combobox").selectOption("0");
    await shows(page, ".log .output", /^1\s2\s3\s/);
    expect((await run.ended).code).toBe(0);
    await shows(page, ".panel", "Not run, because it is prose: Verify: it looks right");
    await page.keyboard.press("Escape");
    await shows(page, ".verdict", "Completed");
    await shows(page, ".task", /was not run.*checked/);
    await shows(page, ".card", /not verified.*T4 Mine/);
    expect((await p.pawl("report")).stdout).toMatch(
      /never run.*\n\n- T1: it looks right[\s\S]*not verified\n\n- T4 Mine/,
    );

    await page.setViewportSize(PHONE.viewport);
    const rightEdges = await page
      .locator(".task .badge")
      .evaluateAll((all) => all.map((badge) => badge.getBoundingClientRect().right));
    expect([Math.max(...rightEdges) < 375, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([
      true,
      375,
    ]);
    const title = page.locator(".task", { hasText: "API" }).locator("bdi").first();
    expect(await title.evaluate((bdi) => [bdi.textContent, getComputedStyle(bdi).direction])).toEqual([hebrew, "rtl"]);
    await page.getByLabel("Filter the tasks").fill("checked");
    await expect.poll(() => page.locator(".task .id").allTextContents()).toEqual(["T1", "T2"]);

    await press(page, "Plans");
    await page.getByLabel("Search all plans").fill("print");
    await page.keyboard.press("Enter");
    await shows(page, "[aria-label=Search]", /shop\/plan\.md.*Print.*till\/plan\.md.*Print a receipt/);
    await page.goto(page.url().replace(/#.*/, "#plan=.claude/plans/shop/plan.md&task=T3&tab=changes"));
    await shows(page, ".panel .file", "notes.md +1 −0 new file");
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
    await press(page, "Stop");
    await shows(page, ".notice", "Asked to stop");
    p.release();
    expect((await run.ended).code).toBe(4);
  });
});
