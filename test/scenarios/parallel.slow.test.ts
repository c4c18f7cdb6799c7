// Which tasks run together, and who is charged, is policy: see test/core/jobs.test.ts. Here are the real worktrees.
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { after, bad, checklist, fail, good, hang, pause, project, until } from "../support/project.ts";

const side = (...titles) => checklist(...titles.map((title) => `[P] ${title}`));
/** Ends only if that many agents are at work at once. */
const meet = (count) =>
  `pwd > "$BOX/at-$PAWL_TASK"; until [ "$(ls "$BOX"/at-* | wc -l)" -ge ${count} ]; do sleep 0.05; done`;
const wavesOf = async (p) =>
  (await p.events()).flatMap(({ type, data }) =>
    type === "jobs-started" ? data.jobs.map(({ task }) => task).join() : [],
  );

describe("--jobs", () => {
  test("tasks run side by side in worktrees that are set up once, reused and removed", async () => {
    const work = `${meet(2)}; ${good}; ls -A . >> "$PAWL_TASK.txt"; git status --porcelain -- '*.txt' > "$BOX/saw-$PAWL_TASK"`;
    const p = project({
      plan: side("A", "B", "C\n  Depends: T1, T2", "D\n  Depends: T1, T2"),
      files: { ".gitignore": ".env\nbuilt\nsecret\n" },
      settings: {
        setup: 'pwd >> "$BOX/setups"; touch built',
        teardown: 'pwd >> "$BOX/teardowns"',
        worktree: { copy: ".env" },
      },
      agent: { T1: work, T2: `${work}; ${after("T1")}`, T3: work, T4: `${work}; ${after("T3")}` },
    });
    p.write({ ".env": "KEY=1", secret: "", "mine.md": "Uncommitted." });
    expect([(await p.work("--jobs", "2")).code, await wavesOf(p)]).toEqual([0, ["T1,T2", "T3,T4"]]);

    expect(p.read("T3.txt").split("\n")).toEqual(
      expect.arrayContaining([".env", "built", "mine.md", "T1.txt", "T2.txt"]),
    );
    expect([p.read("T3.txt"), p.fromBox("saw-T3")]).toEqual([expect.not.stringContaining("secret"), "?? T3.txt\n"]);
    expect([p.fromBox("at-T3"), existsSync(p.fromBox("at-T3").trim())]).toEqual([p.fromBox("at-T1"), false]);
    for (const log of ["setups", "teardowns"]) expect(p.fromBox(log).trim().split("\n")).toHaveLength(3);
    expect([p.commits(), p.git("worktree", "list").split("\n").length]).toEqual([["A", "B", "C", "D"], 1]);
    expect(p.git("status", "--porcelain")).toBe("?? mine.md");
  });

  test("a slow job holds up no other, and what it writes in the checkout meanwhile is named and not committed", async () => {
    const stray = 'echo > "$(git rev-parse --git-common-dir)/../stray.js"';
    const p = project({
      plan: side("Slow", "Quick", "Next\n  Depends: T2"),
      agent: { T1: `${pause}; ${stray}; echo > draft; git stash -qu -- draft; ${good}`, T3: "cp T2.txt T3.txt" },
    });
    const run = await p.startUntilHanging("--jobs", "2");
    await until(async () => (await p.events()).filter(({ type }) => type === "commit-ended").length === 2, run);
    p.release();
    const { code, output } = await run.ended;
    expect([code, p.commits(), p.read("T3.txt")]).toEqual([0, ["Quick", "Next", "Slow"], "T2 works\n"]);
    expect([p.git("status", "--porcelain"), p.git("stash", "list")]).toEqual(["?? stray.js", ""]);
    expect(output).toMatch(/A new stash was taken[\s\S]*stray.js changed in the checkout while jobs ran/);
  });

  test("right blame: a conflict or a newly ignored file runs again alone at no charge, an outage goes on from the partial work, and a red landing is retried", async () => {
    const p = project({
      plan: side("A", "B", "C", "D", "E"),
      files: { shared: "start\n" },
      agent: {
        T1: "echo T1 >> shared",
        T2: `${after("T1")}; echo T2 >> shared`,
        T3: [bad(), good],
        T4: "echo key > made; echo made > .gitignore",
        T5: [`echo half > T5.part\n${fail("API Error: 529")}`, `test -e T5.part && ${good}`],
      },
    });
    expect((await p.work("--jobs", "5")).code).toBe(0);
    expect([p.read("shared"), p.read("made")]).toEqual(["start\nT1\nT2\n", "key\n"]);
    expect(p.calls().sort()).toEqual([1, 2, 2, 3, 3, 4, 4, 5, 5].map((number) => `work T${number}`));
    expect(Object.values(await p.tasks())).toEqual(Array(5).fill("done 1 checked").with(2, "done 2 checked"));
    expect(await p.sh("git show $(git for-each-ref --format='%(refname)' 'refs/pawl/*/jobs/2'):shared")).toContain(
      "T2",
    );
  });

  test("nothing lost: a kill keeps each job's work, and what a person did in the checkout meanwhile", async () => {
    const p = project({
      plan: side("A", "B"),
      agent: { T2: [`echo half > T2.part; ${hang}`, `test -e T2.part && ${good}`] },
    });
    const run = await p.startUntilHanging("--jobs", "2");
    await until(async () => (await p.events()).some(({ type }) => type === "commit-ended"), run);
    expect(Object.values(await p.tasks())).toEqual(["done 1 checked", "running 0"]);
    p.write({ "mine.md": "Mine." });
    await run.kill();

    expect([(await p.work()).code, p.calls().sort()]).toEqual([0, ["work T1", "work T2", "work T2"]]);
    expect([p.git("status", "--porcelain"), p.read("T2.part")]).toEqual(["?? mine.md", "half\n"]);
    expect(p.git("worktree", "list").split("\n")).toHaveLength(1);
  });

  test("nothing lost: a worktree that stands elsewhere is not taken for the killed job's work", async () => {
    const p = project({ plan: side("A", "B"), files: { "old.md": "Old." }, agent: { work: hang } });
    await (await p.startUntilHanging("--jobs", "2")).kill();
    const older = "git rm -q old.md && git update-ref HEAD $(git commit-tree -m Older $(git write-tree))";
    await p.sh(`for dir in $(git worktree list | awk 'NR > 1 { print $1 }'); do (cd $dir && ${older}); done; true`);
    p.script({ work: good });
    expect([(await p.work("--jobs", "2")).code, p.read("old.md")]).toEqual([0, "Old."]);
  });

  test("kill anywhere: a worktree whose record is half gone is made anew", async () => {
    const p = project({ plan: checklist("[P] One", "[P] Two"), agent: { T1: [hang, good] } });
    await (await p.startUntilHanging("--jobs", "2")).kill();
    await p.sh("rm .git/worktrees/*/HEAD");
    expect((await p.work("--jobs", "2")).code).toBe(0);
    expect(await p.sh("find .git -name '*job-*'")).toBe("");
  });

  test("a setup that fails in a worktree asks for a person, with no call", async () => {
    const p = project({ plan: side("A", "B"), files: { ".gitignore": ".env\n" }, settings: { setup: "cat .env" } });
    p.write({ ".env": "" });
    const run = await p.work("--jobs", "2");
    expect([run.code, p.calls(), run.output]).toEqual([5, [], expect.stringContaining("worktree: { copy")]);
  });
});

describe("--worktree", () => {
  test("runs the whole plan on a branch, away from the checkout, where every command finds it", async () => {
    const p = project({ plan: checklist("A", "B"), agent: { T2: [`echo "PAWL: BLOCKED which?"`, good] } });
    p.write({ "mine.md": "Mine." });
    const first = await p.work("--worktree");
    expect([first.code, first.stdout]).toEqual([3, expect.stringContaining(`Folder  ${(await p.status()).worktree}`)]);
    await p.pawl("retry", "T2", "this one");
    p.write({ "plan.md": checklist("A", "B", "More") });
    expect(await p.pawl("work")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Your edits to .*plan.md do not count/),
    });
    p.git("checkout", "plan.md");

    const { worktree, verdict } = await p.status();
    expect([verdict, p.git("status", "--porcelain"), p.commits()]).toEqual(["COMPLETED", "?? mine.md", []]);
    const branch = p.git("-C", worktree, "branch", "--show-current");
    p.git("merge", branch);
    expect([branch, p.commits(), p.read("T2.txt")]).toEqual([
      expect.stringMatching(/^pawl\//),
      ["A", "B"],
      "T2 works\n",
    ]);
  });
});
