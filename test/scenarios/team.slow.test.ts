import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { good, project, say } from "../support/project.ts";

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

  expect([(await p.run()).code, p.calls().length]).toEqual([0, 4]);
  await p.sh("rm reviews/summary.md");
  expect([(await p.run()).code, p.calls().slice(4)]).toEqual([0, ["work summary"]]);
  expect([(await p.run("--again")).code, p.calls().length]).toEqual([0, 9]);
});

test.each([
  ["a fluent reply", say("I'll verify the build. PAWL: DONE"), "reviews/a.md does not exist."],
  ["an empty file", "mkdir -p reviews; echo > reviews/a.md", "reviews/a.md is empty."],
  ["a link", "mkdir -p reviews; ln -s ../team.yaml reviews/a.md", "reviews/a.md is not a plain file"],
  ["another step's file", "echo x > other.md", "reviews/a.md was there before", "echo A > reviews/a.md"],
])("earned ticks: %s is no artifact, and the agent is reminded once", async (_, miss, message, before = "true") => {
  const p = team(
    { first: step("first"), a: step("a") },
    { agent: { first: `${writes}; ${before}`, a: [miss, `rm -f reviews/a.md; ${writes}`] } },
  );
  expect([(await p.run()).code, p.calls()]).toEqual([0, ["work first", "work a", "work a"]]);
  expect([p.prompt(3), (await p.tasks()).a]).toEqual([expect.stringContaining(message), "done 1 checked"]);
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
  expect((await p.pawl("split", "a")).code).toBe(2);

  await p.pawl("skip", "a");
  expect([(await p.run()).code, p.calls().slice(3)]).toEqual([3, ["work sum"]]);
  expect(p.prompt(4)).toMatch(/## Skipped steps[^#]*- a: reviews\/a.md/);
  const { stdout: report } = await p.pawl("report");
  expect([report, p.read("reviews/a.md")]).toEqual([expect.stringMatching(/BLOCKED[\s\S]*from b/), undefined]);
});

test("a step has its own agent, and its check is retried with the error", async () => {
  const p = team("", { agent: { a: [writes, `${writes}; echo more >> reviews/a.md`] } });
  const check = "grep more reviews/a.md || { echo 'error: too short'; exit 1; }";
  const a = step("a", { agent: { command: [`${p.box}/agent`, "own "] }, check });
  p.write({ "team.yaml": stringify({ steps: { a, b: step("b") } }) });
  expect([(await p.run()).code, p.calls()]).toEqual([0, ["own work a", "own work a", "work b"]]);
  expect(p.prompt(2)).toContain("error: too short");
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
  const run = await p.run();
  expect([run.code, run.stderr, p.calls()]).toEqual([2, expect.stringContaining(message), []]);
});

test("honest verdict: a summary that was written without a step is written again once that step is done", async () => {
  const steps = { a: { prompt: "A", produces: "a.txt" }, sum: { prompt: "Sum", needs: "a", produces: "sum.txt" } };
  const p = project({ plan: JSON.stringify({ steps }), planPath: "team.yaml", agent: { a: ["true", "true", good] } });
  const team = async () => (await p.pawl("team", "team.yaml")).code;
  await team();
  await p.pawl("skip", "a");
  expect(await team()).toBe(3);
  await p.pawl("retry", "a");
  expect([await team(), p.calls().slice(2)]).toEqual([0, ["work sum", "work a", "work sum"]]);
});
