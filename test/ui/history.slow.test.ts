import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { describeFile } from "../../src/report/describe-file.ts";
import { bad, good, hang, project, until } from "../support/project.ts";
import { apiOf } from "./support.ts";

const plan = ["T1", "T2"].map((id) => `- [ ] [${id}] Write ${id}\n  Depends: none\n  Files: ${id}.txt\n`).join("");
const added = (patch) => patch.match(/^\+(?!\+\+).*/gm);

test.each([
  { way: "alone", flags: [] },
  { way: "as a job", flags: ["--jobs", "2"] },
  { way: "in a batch", flags: ["--batch", "2"], sharedWith: ", shared with T1" },
  { way: "in a worktree", flags: ["--worktree"] },
])("a task that runs $way, is killed and goes on has one history", async ({ flags, sharedWith = "" }) => {
  const write = 'for task in $PAWL_TASKS; do echo "$task works" > "$task.txt"; done; echo "I wrote $PAWL_TASKS"';
  const stall = `${write}; sleep 1; ${hang}`;
  const p = project({ plan, agent: sharedWith ? { T1: [stall, write] } : { work: write, T2: [stall, write] } });
  const run = await p.startUntilHanging(...flags);
  const api = await apiOf(p);
  const objects = () => readdirSync(`${p.root}/.git/objects`, { recursive: true }).length;
  const workOf = ({ timeline }) =>
    timeline.spans.filter(
      ({ label, task, sharedWith = [] }) => label.startsWith("Work") && [task, ...sharedWith].includes("T2"),
    );

  const live = await api("/changes?task=T2");
  expect([live.notes.at(-1), added(live.files.at(-1).patch)]).toEqual([
    expect.stringContaining("still open"),
    ["+T2 works"],
  ]);
  const { last } = (await api()).timeline;
  const shownBeforeKill = last.ms + Date.now() - Date.parse(last.at);
  await run.kill();
  await until(async () => (await api()).timeline.last.ms >= shownBeforeKill);
  const before = objects();
  const killed = await p.pawl("diff", "T2");
  expect([killed.stderr, added(killed.stdout).at(-1), objects()]).toEqual([
    expect.stringContaining("cut short"),
    "+T2 works",
    before,
  ]);
  const [cut] = workOf(await api());
  expect(cut.to - cut.from).toBeGreaterThan(1000);

  expect((await p.work(...flags)).code).toBe(0);
  expect(workOf(await api())).toMatchObject([
    { attempt: 1, end: "cut", from: cut.from, to: cut.to },
    { attempt: 1, end: "good" },
  ]);
  const steps = (await api("/steps?task=T2")).filter(
    ({ headline }) => !/^(Run started|Checks before|Second opinion)/.test(headline),
  );
  expect(steps.map(({ headline, logs }) => [headline.split(" by ")[0], ...logs.map(({ name }) => name)])).toEqual([
    [`Attempt 1${sharedWith}`],
    ["Work", "Prompt", "Transcript"],
    ["Work", "Prompt", "Transcript"],
    ["Checks", "test"],
    ["Proof"],
    ["T2 done (checked)"],
  ]);
  expect((await api(`/logs/${steps[2].seq}/${steps[2].logs[1].index}`)).text).toMatch(/I wrote .*T2/);
  const report = (await p.pawl("report")).stdout;
  expect(report).toMatch(/\*\*T2\*\* .* \| checked \(test\) \| .* \| 1 \| \d+[sm]\b.* \|$/m);
  expect(report.includes("In a batch with")).toBe(sharedWith !== "");
  expect((await p.pawl("log", "--task", "T2")).stdout).toContain("T2 done (checked)");
  expect((await api("/changes?task=T2&attempt=1")).notes.join()).toMatch(sharedWith ? /shared with T1/ : /^$/);
});

test("each attempt has its own diff, in which every file is named for what it is", async () => {
  const second = `${good}; printf '\\0new' > new.png; rm old.png; chmod +x run.sh; mv was.md is.md; rm link; ln -s is.md link
    seq 200000 > long.log; head -c 17000000 /dev/zero | tr '\\0' x > huge.log`;
  const files = { "old.png": "\0old", "run.sh": "true\n", "was.md": "Words.\n", link: "A file.\n" };
  const p = project({ files, agent: { T1: [bad(), second] } });
  await p.work();

  const first = await p.pawl("diff", "T1", "--attempt", "1");
  expect(added(first.stdout)).toEqual(["+BROKEN: it is wrong"]);
  const { stdout, stderr } = await p.pawl("diff", "T1", "--attempt", "2");
  expect([stdout.includes("-BROKEN: it is wrong\n+T1 works\n"), stderr.trim().split("\n")]).toEqual([
    true,
    [
      "huge.log: new file, 17 MB, too large to show",
      "new.png: new binary file, 4 bytes",
      "old.png: deleted binary file, 4 bytes",
    ],
  ]);
  expect(await p.pawl("diff", "T1", "--attempt", "3")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("are: 1, 2"),
  });

  const { files: shown } = await (await apiOf(p))("/changes?task=T1");
  expect(Object.fromEntries(shown.map((file) => [file.path, describeFile(file)]))).toEqual({
    "T1.txt": "new file",
    "huge.log": "new file, 17 MB, too large to show",
    "is.md": "renamed",
    link: "file replaced by symbolic link",
    "long.log": "new file, 1.29 MB, too large to show",
    "new.png": "new binary file, 4 bytes",
    "old.png": "deleted binary file, 4 bytes",
    "run.sh": "made executable",
  });
  expect(shown.at(-1).patch).toContain("new mode 100755");
});
