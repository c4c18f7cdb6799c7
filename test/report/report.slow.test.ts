import { rmSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { lacks } from "../support/programs.ts";
import { bad, CHECK, checklist, good, project, say } from "../support/project.ts";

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
    "## Read first",
    "### Not verified, because no command can check them",
    "## Tasks",
    "### T1 Add it",
    expect.stringMatching(/^### T2 /),
    "### T3 Deploy",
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
  expect(await p.pawl("diff", "--stat")).toMatchObject({
    stdout: expect.stringMatching(/T1.txt.*T2.txt.*logo.bin.*old.txt.*plan.md/s),
    stderr: expect.stringContaining("lacks the plan's snapshots"),
  });
});

test("a branch can be merged from its report and its diff, and the reviewer knows what was admitted", async () => {
  const p = project({
    plan: checklist("Add it", "Deploy"),
    settings: { review: "final", checks: { task: { test: `date > coverage.out; ${CHECK}` } } },
    agent: {
      T1: [bad(), `${good}; ${say(`I did not write tests.\n${"It is all in one file. ".repeat(40)}`)}`],
      T2: `${good}; ${say("PAWL: BLOCKED Where to?")}`,
    },
  });
  await p.sh("git switch -qc mine; git commit -q --allow-empty -m Mine");
  const { stdout: ending } = await p.work("--worktree");
  const { branch, worktree } = await p.status();
  expect(ending).toContain(`The work is on the branch ${branch}, in ${worktree}\nBLOCKED`);
  expect(p.calls()).toEqual(["work T1", "work T1", "work T2", "review"]);
  expect(p.prompt(4)).toMatch(/not done yet.*\n\n- T2: Deploy\n\n.*admitted.*\n\n- T1: "I did not write tests."/);

  const [base, tip] = ["mine", branch].map((name) => p.git("rev-parse", name).slice(0, 7));
  const { stdout: report } = await p.pawl("report");
  expect(report).toContain(
    `\nBranch ${branch}, from ${base}: 1 commit, +1 −0 in 1 file. A merge into main also brings 1 commit that this plan did not make.\n\n- ${tip} Add it\n`,
  );
  expect(report).toContain('## Read first\n\n### What the agent admitted\n\n- T1: "I did not write tests."\n');
  expect(report).toMatch(
    /### T1 Add it\n\n- Files: T1.txt \(\+1 −0\)\n.*- Retried: the check "test" failed: .*BROKEN/s,
  );
  expect(report).toContain("### T2 Deploy\n\n- Files, not in the change: T2.txt (+1 −0)");

  const diff = await p.pawl("diff");
  expect([diff.stdout.match(/^\+.*/gm), diff.stderr]).toEqual([
    ["+++ b/T1.txt", "+T1 works"],
    expect.stringContaining("leaves out the unfinished work on T2"),
  ]);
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
    expect(await page.locator("h2").allTextContents()).toEqual(["Needs a person", "Read first", "Tasks"]);
    expect(await page.locator("tbody tr").nth(1).textContent()).toContain(HOSTILE);
    expect(await page.locator("pre").textContent()).toContain("</pre><script>");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    const evidence = await page.getByText("checked (test)").nth(1).boundingBox();
    expect(evidence.x + evidence.width).toBeLessThan(375);
  });
});
