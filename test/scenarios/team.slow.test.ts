// When a step runs, blocks or runs again is policy: see test/core/team.test.ts. Here are its real files and agents.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { runPlan } from "../../src/runner/run-plan.ts";
import { hang, project, say, until } from "../support/project.ts";

const EXAMPLE = readFileSync(new URL("../../examples/review.yaml", import.meta.url), "utf8");
const writes = 'mkdir -p reviews; echo "Verdict: from $PAWL_TASK" > "reviews/$PAWL_TASK.md"';
const step = (name, more = {}) => ({ prompt: `Do ${name}.`, produces: `reviews/${name}.md`, ...more });

function team(steps, { agent = {}, ...rest } = {}) {
  const plan = typeof steps === "string" ? steps : stringify({ steps });
  const p = project({ plan, planPath: "team.yaml", agent: { work: writes, ...agent }, ...rest });
  return { ...p, run: (...flags) => p.pawl("team", "team.yaml", ...flags) };
}

test("the example runs its reviewers side by side, into an ignored folder, and then the summary", async () => {
  const together = 'touch "$BOX/at-$PAWL_TASK"; until [ "$(ls "$BOX"/at-* | wc -l)" = 3 ]; do sleep 0.05; done';
  const p = team(EXAMPLE, {
    files: { ".gitignore": "reviews/\n" },
    agent: { work: `${together}; ${writes}`, summary: "cat reviews/[ct]*.md reviews/sec*.md > reviews/summary.md" },
  });
  expect((await p.run("--jobs", "3")).code).toBe(0);
  expect(p.read("reviews/summary.md").match(/from \w+/g)).toEqual(["from correctness", "from tests", "from security"]);
  expect(await p.tasks()).toMatchObject({ tests: "done 1 checked", summary: "done 1 proven" });
  expect([p.plan(), p.commits(), p.calls().length]).toEqual([EXAMPLE, [], 4]);

  await p.sh("rm reviews/summary.md");
  expect([(await p.run()).code, p.calls().slice(4)]).toEqual([0, ["work summary"]]);
  expect([(await p.run("--again")).code, p.calls().length]).toEqual([0, 9]);
});

test("earned ticks: a fluent reply, an empty file, a link or another step's file is no artifact; a step's own agent and check", async () => {
  const misses = {
    a: [say("I'll verify the build. PAWL: DONE"), "reviews/a.md does not exist."],
    b: ["echo > reviews/b.md", "reviews/b.md is empty."],
    c: ["ln -s ../team.yaml reviews/c.md", "reviews/c.md is not a plain file"],
    d: ["echo x > other.md", "reviews/d.md was there before"],
  };
  const names = Object.keys(misses);
  const p = team("", {
    agent: {
      ...Object.fromEntries(names.map((name) => [name, [misses[name][0], `rm -f reviews/${name}.md; ${writes}`]])),
      first: [writes, "echo more >> reviews/first.md; echo D > reviews/d.md"],
    },
  });
  const check = "grep more reviews/first.md || { echo 'error: too short'; exit 1; }";
  const first = step("first", { agent: { command: [`${p.box}/agent`, "own "] }, check });
  p.write({
    "team.yaml": stringify({ steps: { first, ...Object.fromEntries(names.map((name) => [name, step(name)])) } }),
  });

  expect((await p.run()).code).toBe(0);
  expect(p.calls()).toEqual(["own work first", ...names.map((name) => `work ${name}`)].flatMap((call) => [call, call]));
  expect(p.prompt(2)).toContain("error: too short");
  for (const [at, name] of names.entries()) expect(p.prompt(4 + 2 * at)).toContain(misses[name][1]);
  expect(Object.values(await p.tasks())).toEqual(["done 2 proven", ...Array(4).fill("done 1 checked")]);
});

test("honest verdict: a second miss blocks, those that need it wait, and a skip leaves the gap", async () => {
  const p = team(
    { a: step("a"), b: step("b"), sum: step("sum", { needs: ["a", "b"] }) },
    { agent: { a: say("Done!") } },
  );
  const run = await p.run();
  expect([run.code, p.calls()]).toEqual([3, ["work a", "work a", "work b"]]);
  expect(run.output).toMatch(
    /BLOCKER: a[\s\S]*reviews\/a.md does not exist[\s\S]*pawl team team.yaml --from a[\s\S]*b done/,
  );

  await p.pawl("skip", "a");
  expect([(await p.run()).code, p.calls().slice(3)]).toEqual([3, ["work sum"]]);
  expect(p.prompt(4)).toMatch(/## Skipped steps[^#]*- a: reviews\/a.md/);
  const { stdout: report } = await p.pawl("report");
  expect([report, p.read("reviews/a.md")]).toEqual([expect.stringMatching(/BLOCKED[\s\S]*from b/), undefined]);
});

test("earned ticks: a file from before is not a step's, though its worktree was made anew after an interruption", async () => {
  const p = team(
    { a: step("a"), b: step("b") },
    { files: { "reviews/a.md": "From last week.\n" }, agent: { a: [hang, "true"], b: [hang, writes] } },
  );
  const run = p.start("team", "team.yaml", "--jobs", "2");
  await until(() => p.fromBox("count-a") && p.fromBox("count-b"), run);
  await run.kill("SIGINT");
  expect((await p.run("--jobs", "2")).output).toContain("reviews/a.md was there before");
  expect((await p.tasks()).a).toMatch(/^blocked/);
});

test("the answer to a step's question reaches its next attempt", async () => {
  const p = team({ a: step("a") }, { agent: { a: [say("PAWL: BLOCKED Which branch?"), writes] } });
  await p.run();
  await p.pawl("retry", "a", "The release one");
  expect([(await p.run()).code, p.prompt(2)]).toEqual([0, expect.stringMatching(/Which branch\?[\s\S]*release one/)]);
});

test.each([
  [
    "a cycle",
    { a: step("a", { needs: "b" }), b: step("b", { needs: "a" }) },
    "team.yaml:2: These tasks depend on each",
  ],
  ["an unknown step", { a: step("a", { needs: "z" }) }, 'team.yaml:5: a needs "z", which is not a step'],
  [
    "a path outside",
    { a: step("a", { produces: "x/../../a.md" }) },
    "team.yaml:4: a produces ../a.md, which is outside",
  ],
  ["an absolute path", { a: step("a", { produces: "/tmp/a.md" }) }, "outside the repository"],
  ["a path through a link", { a: step("a", { produces: "out/a.md" }) }, "a link leads outside"],
  ["a path in .git", { a: step("a", { produces: ".git/hooks/pre-commit" }) }, "git's own"],
  ["one file twice", { a: step("a"), b: step("a") }, "which a produces too"],
  ["an unknown key", { a: step("a", { need: "b" }) }, 'team.yaml:5: unknown key "steps.a.need"'],
])("%s is refused before any call", async (_, steps, message) => {
  const p = team(steps);
  await p.sh('ln -s "$BOX" out');
  await expect(runPlan({ plan: "team.yaml", cwd: p.root, env: p.env })).rejects.toMatchObject({
    kind: "usage",
    message: expect.stringContaining(message),
  });
  expect(p.calls()).toEqual([]);
});
