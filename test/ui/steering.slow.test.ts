// Decisions and Resume, made in a real browser.
import { describe, expect, onTestFinished, test } from "vitest";
import { ONE_TASK, planRun } from "../agents/runs.ts";
import { breaks, needs, newEpic } from "../epic/support.ts";
import { ONE_FORGE, useForge } from "../forge/forges.ts";
import { DISCOVERY, FOLDER, feature, PLAN } from "../support/lifecycle.ts";
import { startModel } from "../support/model-server.ts";
import { lacks } from "../support/programs.ts";
import { bad, checklist, good, isAlive, project, say, until } from "../support/project.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { CHROMIUM, PHONE, press, serve, shows, useBrowser } from "./support.ts";

/** Presses Resume, and waits until the command that it started has ended. */
async function resume(page) {
  const [reply] = await Promise.all([page.waitForResponse(/\/resume\?/), press(page, "Resume")]);
  const { pid, error } = await reply.json();
  expect(error).toBeUndefined();
  onTestFinished(() => void (isAlive(pid) && process.kill(pid, "SIGKILL")));
  await until(() => !isAlive(pid));
}

describe.skipIf(lacks(CHROMIUM))("steering from the page", () => {
  const open = useBrowser();

  test("with no terminal after the first command: answers a question, rewinds, restores and resumes", async () => {
    const asks = say("I recommend CSV.\nPAWL: BLOCKED CSV or JSON?");
    const p = project({ plan: checklist("Export", "Announce\n  Depends: T1"), agent: { T1: [asks, good] } });
    const run = p.start("work", "--stay", "--max-retries", "1");
    const page = await open(p);
    await shows(page, "main", "A run is staying");
    await shows(page, ".card", "I recommend CSV.");
    expect(await page.getByRole("button", { name: "Resume" }).count()).toBe(0);
    const other = await open(page.url());
    await other.getByLabel("Your answer").fill("JSON");

    await page.getByLabel("Your answer").fill(" ");
    await press(page, "Answer");
    await shows(page, ".error-message", "The answer is empty");
    await page.getByLabel("Your answer").fill("CSV\nwith a header");
    await page.keyboard.press("Enter");
    expect([(await run.ended).code, p.prompt(2)]).toEqual([0, expect.stringMatching(/CSV\n\W*with a header/)]);
    await shows(other, ".card", /T1 is already answered, so this was not sent.*JSON/);
    await other.close();

    await page.locator(".task", { hasText: "Export" }).click();
    await press(page, "Rewind…");
    await shows(page, "[aria-label=Preview]", /Taken out T1 Export.*Taken out T2 Announce.*T1\.txt\sT2\.txt/);
    expect(p.read("T2.txt")).toBeDefined();
    await press(page, "Rewind T1");
    await shows(page, ".notice", "The files are changed");
    expect([p.read("T1.txt"), p.read("T2.txt")]).toEqual([undefined, undefined]);
    await press(page, "Restore…");
    await shows(page, "[aria-label=Preview]", "Comes back T1 Export");
    await press(page, "Restore T1");
    await shows(page, ".notice", "comes back");
    await page.locator(".task", { hasText: "Announce" }).click();
    await shows(page, "[aria-label='Task T2'] .steps > :last-child", "rewind T1");

    await shows(page, ".next", "pawl work --stay --max-retries 1 plan.md");
    await resume(page);
    await shows(page, ".verdict", "Completed");
    expect([p.calls().filter((call) => call === "work T1").length, p.read("T2.txt")]).toEqual([2, "T2 works\n"]);
  });

  test("takes a double click as one decision, withdraws it, and loses nothing when a panel closes", async () => {
    const optional = Array.from({ length: 110 }, (_, at) => `(optional) Extra ${at}`);
    const p = project({ plan: checklist("One", "Two", ...optional), agent: { work: bad() } });
    await p.work("--max-retries", "0");
    const page = await open(p, PHONE);
    // The first click is answered, and puts the next task's button under the pointer, before the second comes.
    for (const clickCount of [1, 2]) {
      await page.getByRole("button", { name: "Retry" }).first().hover();
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await shows(page, ".waiting", "retry T1");
    }
    await press(page, "Withdraw");
    await shows(page, ".card", "T1 One");
    expect((await p.status()).pendingDecisions).toEqual([]);

    await page.getByRole("button", { name: "Next tasks" }).last().click();
    const row = page.locator(".task", { hasText: "Extra 109" });
    await row.scrollIntoViewIfNeeded();
    const scroll = await page.evaluate(() => scrollY);
    await row.click();
    await shows(page, ".panel", "Extra 109");
    await page.keyboard.press("Escape");
    await shows(page, ".task:focus", "Extra 109");
    expect([scroll > 0, await page.evaluate(() => scrollY)]).toEqual([true, scroll]);

    await page.getByRole("link", { name: "T2 Two" }).click();
    await page.locator(".panel textarea").fill("Half a hint");
    await page.keyboard.press("Escape");
    const card = page.getByRole("article", { name: "T2" });
    expect(await card.getByRole("textbox").inputValue()).toBe("Half a hint");
    await press(card, "Skip");
    await shows(card, "p", "the verdict stays Blocked");
  });

  test("shows an edit to a draft, and refuses to approve one that came after the tab was opened", async () => {
    const bolder = `${PLAN}  Allow: tests\n`;
    const p = feature({ agent: { plan: [say(PLAN), say(bolder)] } });
    await p.full();
    const page = await open(p, { ...PHONE, colorScheme: "dark" });
    await shows(page, ".card", "There is no greeting yet.");
    p.write({ [`${FOLDER}/discovery.md`]: `${DISCOVERY}\nIt must be in French.\n` });
    await shows(page, ".card", "It must be in French.");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await press(page, "I have read it");
    await press(page, "Approve");
    await shows(page, ".notice", "Approved");
    await p.full();
    await shows(page, ".card", "Approve the plan");

    await p.pawl("revise", "Be bolder");
    await p.full();
    await shows(page, ".card", "Allow: tests");
    await press(page, "Approve");
    await shows(page, ".error-message", "A plan that you have not seen is waiting");
    expect((await p.status()).pendingDecisions).toEqual([]);
    await press(page, "Approve");
    await shows(page, ".waiting", "approve");
  });

  test.skipIf(lacksAgent("claude"))(
    "takes an answer to the real Claude Code, and shows its transcript and cost",
    async () => {
      const question = { text: "PAWL: BLOCKED Which language?" };
      const model = await startModel([
        question,
        { shell: "echo bonjour > greeting.txt" },
        { text: "It is in French." },
      ]);
      const p = planRun(realAgent("claude", model).env, {}, ONE_TASK);
      const run = p.start("--stay");
      const page = await open(p);
      await page.getByLabel("Your answer").fill("French, please");
      await press(page, "Answer");
      await run.exits(0);
      expect(model.requests[1].text).toMatch(/Which language\?[\s\S]*French, please/);

      await page.locator(".task").click();
      await shows(page, ".ruling", "T1 done");
      await page.getByRole("button", { name: "Transcript" }).last().click();
      await shows(page, ".log", /▸ .*echo bonjour[\s\S]*It is in French\./);
      await page.getByRole("link", { name: "Cost" }).click();
      const { usd } = p.status().usage;
      await shows(page, ".share", `$${usd.toFixed(3)}`);
      await page
        .locator(".u-over")
        .hover({ position: { x: (await page.locator(".u-over").boundingBox()).width - 1, y: 20 } });
      await shows(page, ".u-legend", `$${usd.toFixed(3)}`);
    },
  );

  describe.each(ONE_FORGE)("on %s", (kind) => {
    const newHub = useForge(kind);

    test("approves an issue's discovery, and resumes it", async () => {
      const hub = await newHub();
      const clone = hub.clone();
      await clone.pawl("issue", String(await hub.newIssue("Greet")));
      const page = await open(clone);
      await press(page, "Approve");
      await shows(page, ".next", "pawl issue 1");
      await resume(page);
      await shows(page, ".card", "Approve the plan");
    });

    test("shows what an epic needs and why, resumes it with its flags, and says when its address has expired", async () => {
      const hub = await newHub();
      const epic = String(await newEpic(hub, ["", needs(1), ""]));
      const clone = hub.clone({ agent: { work: breaks(1) } });
      await clone.pawl("epic", epic);
      const ui = await serve(clone);
      const page = await open(`${ui.url}#epic=${epic}`);
      await shows(page, ".figures", "Needs you2");
      await shows(page, ".task", /Story 3.*approval/);

      const flags = ["--yes", "--merge", "--jobs", "3", "--max-retries", "0"];
      await clone.pawl("epic", epic, ...flags);
      await shows(page, ".node", /#2held up/);
      await shows(page, ".task", /Story 1T1 is blocked.*needs you/);
      const links = page
        .locator(".task", { hasText: "Pull request" })
        .filter({ hasText: "Story 3" })
        .locator(".links a");
      const pull = (await hub.pulls()).find(({ title }) => title === "Story 3");
      expect(await links.evaluateAll((all) => all.slice(-2).map(({ href }) => href))).toEqual([
        (await hub.issue(3)).html_url,
        pull.html_url,
      ]);
      await shows(page, ".next", `pawl epic ${epic} ${flags.join(" ")}`);
      await resume(page);
      await page.getByRole("main").getByRole("link", { name: "Story 1", exact: true }).click();
      await shows(page, ".card", "BROKEN");

      await page.goBack();
      await ui.kill();
      await shows(page, ".error-message", "pawl ui does not answer");
      await serve(clone);
      await shows(page, ".error-message", "This address has expired");
    });
  });
});
