import { rmSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { bad, checklist, good, project, say } from "../support/project.ts";

const CHROMIUM = "/usr/bin/chromium";
const HOSTILE = '<img src=x onerror="document.title=1"> | @octocat fixes #12 </td>';

async function night() {
  const p = project({
    plan: `# Shop <script>document.title=1</script>\n\n${checklist("Add it", `${HOSTILE} ${"long".repeat(60)}`, "Deploy")}\n## Acceptance Criteria\n\n- [ ] It feels fast\n`,
    files: { "old.txt": "one\ntwo\nthree\n" },
    agent: {
      T1: [bad(), `${good}; echo one > old.txt; printf '\\0' > logo.bin; ${say("PAWL: DONE with *care*")}`],
      T3: "echo 'BROKEN: ``` </pre><script>document.title=1</script>' > T3.txt",
    },
  });
  expect((await p.work("--max-retries", "1")).code).toBe(3);
  return p;
}

test("the Markdown has first what needs a person, then each task's figures, also in a fresh clone", async () => {
  const p = await night();
  const { stdout } = await p.pawl("report");
  expect(stdout.match(/^#+ .*/gm).slice(1)).toEqual([
    "## Needs a person",
    "### Blocked: T3 Deploy",
    "### Not verified, because no command can check them",
    "## Tasks",
    "## Proof",
    "## Commits",
  ]);
  expect(stdout).toMatch(
    /^\*\*BLOCKED\*\*: 2 of 3 done, 1 blocked\..*\n\n- The final checks .*\n\nNext: `pawl retry T3 "a hint"`$/m,
  );
  const lastEvent = (await p.events()).at(-1).at;
  expect(stdout).toContain(`\n_As of ${lastEvent.slice(0, 10)} ${lastEvent.slice(11, 16)} UTC_\n`);
  expect(stdout).toContain("| Task | State | Evidence | Diff | Attempts | Time |\n");
  expect(stdout).toMatch(
    /^\| \*\*T1\*\* Add it<br>_with \\\*care\\\*_ \| done \| checked \(test\) \| \+1 −2 in 3 files \| 2 \| \d\w+.* \|$/m,
  );
  expect(stdout).toContain('\\<img src=x onerror="document.title=1"\\> \\| @\u2060octocat fixes #\u206012');
  expect(stdout).toMatch(/^````\n.*BROKEN: ``` <\/pre>.*\n````$/m);

  await p.sh("git for-each-ref --format='delete %(refname)' refs/pawl | git update-ref --stdin; git prune");
  rmSync(join(p.root, ".git/pawl"), { recursive: true });
  expect((await p.pawl("report")).stdout).toMatch(/Add it.* \| done \| checked \(test\) \| (?:.* \| )?2 \|/);
});

test("--all opens with where each plan stands, in the order that they ran", async () => {
  const p = project({
    files: { "later.md": "# Later\n\n- [ ] [L1] Wait\n" },
    agent: { L1: say("PAWL: BLOCKED When?") },
  });
  await p.pawl("work", "plan.md", "later.md");
  const { stdout } = await p.pawl("report", "--all");
  expect(stdout).toMatch(
    /^# 2 plans\n\n\*\*COMPLETED\*\*: plan\.md: .*\n\n\*\*BLOCKED\*\*: later\.md: .*\n\nNext: `pawl retry L1/,
  );
  expect(stdout.match(/^# .*/gm)).toEqual(["# 2 plans", "# plan.md", "# Later"]);
  expect((await p.pawl("report", "--all", "--html")).stdout.match(/<h1/g)).toHaveLength(3);
});

describe.skipIf(lacks(CHROMIUM))("in a browser", () => {
  test("the HTML loads nothing, keeps hostile text as text, and fits a phone", async () => {
    const p = await night();
    await p.sh('pawl report --html > "$BOX/report.html"');
    const browser = await chromium.launch({ executablePath: CHROMIUM, env: p.env });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 375, height: 700 } });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(`file://${p.box}/report.html`);

    expect(requests).toHaveLength(1);
    expect(await page.locator("script, img").count()).toBe(0);
    expect(await page.locator("h2").allTextContents()).toEqual(["Needs a person", "Tasks", "Proof", "Commits"]);
    expect(await page.locator("tbody tr").nth(1).textContent()).toContain(HOSTILE);
    expect(await page.locator("pre").textContent()).toContain("</pre><script>");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    const evidence = await page.getByText("checked (test)").nth(1).boundingBox();
    expect(evidence.x + evidence.width).toBeLessThan(375);
  });
});
