import { describe, expect, test } from "vitest";
import { DISCOVERY, FEATURE, FOLDER, feature, LESSON, PLAN } from "../support/lifecycle.ts";
import { approve, bad, good, object, phases, project, say } from "../support/project.ts";

const WHOLE = ["discover", "plan", "work P1-T1", "review", "compound"];
const stagesOf = (events) => events.map(({ phase }) => phase).filter((phase, at, all) => phase !== all[at - 1]);

describe("the gates", () => {
  test("discovery and the plan each wait for a person, and the same words resume", async () => {
    const p = feature();
    const first = await p.full();
    expect([first.code, p.calls(), p.read(`${FOLDER}/discovery.md`)]).toEqual([5, ["discover"], `${DISCOVERY}\n`]);
    expect(first.output).toContain("Complexity: 4");
    expect([(await p.pawl("full", "add a  Greeting.")).code, p.calls()]).toEqual([5, ["discover"]]);

    expect((await p.pawl("approve")).code).toBe(0);
    expect((await p.pawl("approve")).code).toBe(2);
    const second = await p.full();
    expect([second.code, p.calls()]).toEqual([5, ["discover", "plan"]]);
    expect(second.output).toContain("Verify: test -e P1-T1.txt");
    expect(p.prompt(2)).toContain("There is no greeting yet.");
    // No other command gets round the gate.
    expect([(await p.pawl("work")).code, p.calls().length]).toEqual([5, 2]);

    await p.pawl("approve");
    p.git("switch", "main");
    expect([(await p.full()).code, p.calls()]).toEqual([0, WHOLE]);
    expect(stagesOf(await p.events())).toEqual(
      "INITIALIZING DISCOVERING PLANNING WORKING VERIFYING REVIEWING COMPOUNDING COMPLETED".split(" "),
    );
    expect((await p.status()).tasks).toMatchObject([{ state: "done", evidence: "proven" }]);
    expect(p.git("branch", "--show-current")).toBe("feature/add-a-greeting");
    expect(p.git("diff", "--name-only", "main", "HEAD")).toBe(`${FOLDER}/plan.md\nP1-T1.txt`);
    expect(p.read(`${FOLDER}/progress.md`)).toContain("COMPOUNDING SKIPPED: no reusable learning");
    expect(p.read(`${FOLDER}/reviews/add-a-greeting-review.md`)).toContain("**Verdict**: PASS\n");
    expect([(await p.full()).code, p.calls()]).toEqual([0, WHOLE]);
  });

  test("a draft goes back with a comment, and a person's edit at the gate is what runs", async () => {
    const p = feature({ agent: { plan: [say(PLAN), say(PLAN.replace("the greeting", "a short greeting"))] } });
    await p.full();
    await p.pawl("approve");
    await p.full();
    await p.pawl("revise", "Keep it short");
    expect((await p.full()).output).toContain("P1-T1 Write a short greeting");
    expect(p.prompt(3)).toMatch(/Keep it short[\s\S]*Write the greeting/);

    p.write({ [`${FOLDER}/plan.md`]: `${p.read(`${FOLDER}/plan.md`)}  Allow: tests\n` });
    expect((await p.status()).gate.lines).toContain("  Allow: tests");
    await p.pawl("approve");
    expect((await p.full()).code).toBe(0);
    expect(p.git("show", `HEAD:${FOLDER}/plan.md`)).toContain("Allow: tests");
  });

  test("no command of a plan runs before it is approved", async () => {
    const plan = `${PLAN.replace("test -e", "touch $BOX/ran; test -e")}\n## Validation Commands\n\n- \`touch $BOX/ran\`\n`;
    const p = feature({ agent: { plan: say(plan) } });
    await p.full();
    await p.pawl("approve");
    await p.full();
    p.write({ "mine.txt": "An edit makes the baseline due." });
    const run = await p.full();
    expect([run.code, await p.sh("ls $BOX")]).toEqual([5, expect.not.stringMatching(/^ran$/m)]);
    expect(run.output).toContain("Also runs: touch $BOX/ran");
  });

  test.each([
    ["--yes", ["review P1-T1"]],
    ["a person", []],
  ])("no brute force: an Allow: that %s passed", async (who, opinions) => {
    const p = feature({
      files: { "test/old.test.js": 'test("old", () => expect(1).toBe(1));\n' },
      agent: { plan: say(`${PLAN}  Allow: tests\n`), work: `${good}; rm test/old.test.js` },
    });
    while ((await p.full(...(who === "--yes" ? [who] : []))).code === 5) await p.pawl("approve");
    expect(p.calls()).toEqual(["discover", "plan", "work P1-T1", ...opinions, "review", "compound"]);
  });
});

describe("the planner's reply", () => {
  test("may be in a fence, and must be a plan with empty boxes", async () => {
    const fenced = say(`Here it is:\n\n\`\`\`markdown\n${PLAN}\`\`\`\n\nGood luck.`);
    const p = feature({ agent: { plan: [say("I will make a plan."), say(PLAN.replace("[ ]", "[x]")), fenced] } });
    const run = await p.full("--yes");
    expect([run.code, p.calls(), p.read(`${FOLDER}/plan.md`)]).toEqual([3, ["discover", "plan", "plan"], undefined]);
    expect(run.output).toContain("Every box of a new plan must be empty.");
    expect([(await p.full("--yes")).code, p.calls().length]).toEqual([3, 3]);

    await p.pawl("retry", "gate");
    expect((await p.full("--yes")).code).toBe(0);
    expect(p.read(`${FOLDER}/plan.md`)).toMatch(/^# Plan: Greeting[^`]*`test -e P1-T1.txt`\n$/);
  });

  test("is not written by a role that edits files", async () => {
    const cheat = `mkdir -p ${FOLDER}; echo '- [ ] Mine' > ${FOLDER}/plan.md; echo x > code.txt; ${say(DISCOVERY)}`;
    const p = feature({ agent: { discover: [cheat, say(DISCOVERY)] } });
    expect([(await p.full()).code, p.calls()]).toEqual([5, ["discover", "discover"]]);
    expect([p.read(`${FOLDER}/plan.md`), p.read("code.txt")]).toEqual([undefined, undefined]);
  });
});

test("given a plan, it plans nothing, gives four attempts, and reviews once after the final checks", async () => {
  const p = project({
    plan: phases(1, 1),
    settings: { review: "phase" },
    agent: { "P2-T1": [bad("a"), bad("b"), bad("c"), good], compound: say("PAWL: UNCHANGED") },
  });
  expect((await p.pawl("full", "plan.md")).code).toBe(0);
  expect(p.calls()).toEqual(["work P1-T1", "review", ...Array(4).fill("work P2-T1"), "review", "compound"]);
  expect([p.git("branch", "--show-current"), p.commits().length]).toEqual([expect.stringMatching(/^feature\/plan/), 2]);
});

test("honest verdict: a person's edit voids the verification and the review", async () => {
  const p = feature();
  await p.full("--yes");
  p.write({ "later.txt": "Mine.\n" });
  expect([(await p.full()).code, p.calls()]).toEqual([0, [...WHOLE, "review"]]);
  expect(p.prompt(6)).toContain("+Mine.");
  expect(stagesOf(await p.events()).slice(-4)).toEqual(["COMPLETED", "VERIFYING", "REVIEWING", "COMPLETED"]);
});

test("bounded spend: findings become tasks until the cycles run out", async () => {
  const p = feature({ agent: { review: object("It is rude."), work: `${good}; date +%N >> more.txt` } });
  const run = await p.full("--yes", "--max-cycles", "1");
  expect([run.code, p.calls()]).toEqual([4, ["discover", "plan", "work P1-T1", "review", "work P1-T2", "review"]]);
  for (const text of ["INCOMPLETE", "It is rude.", `pawl full '${FEATURE}'`]) expect(run.output).toContain(text);
  expect(p.read(`${FOLDER}/reviews/add-a-greeting-review.md`)).toContain("REQUIRES CHANGES");

  p.script({ review: approve });
  expect([(await p.full()).code, p.calls().slice(6)]).toEqual([0, ["work P1-T3", "review", "compound"]]);
});

test("a lesson is filed and committed, and a later feature finds it", async () => {
  const p = feature({ files: { "CLAUDE.md": "Mine.\n" }, agent: { compound: say(LESSON) } });
  expect((await p.full("--yes")).code).toBe(0);
  const { path } = (await p.status()).lesson;
  expect(path).toMatch(/^\.claude\/solutions\/testing-issues\/a-greeting-needs-its-file-greeting-\d{8}\.md$/);
  expect(p.git("show", `HEAD:${path}`)).toMatch(
    /^---\nmodule: Greeting\n[\s\S]*\ndate: [\d-]{10}\n---\n\n# A greeting/,
  );
  expect(p.read("CLAUDE.md")).toBe("Mine.\n");

  // It has the same slug, and is another feature.
  expect((await p.pawl("full", "Add a greeting++")).code).toBe(5);
  expect([p.calls().at(-1), p.prompt(6)]).toEqual(["discover", expect.stringContaining("Write the file first.")]);
});

test.each([
  [["full", " "], "The feature is empty."],
  [["full", "missing.md"], "missing.md"],
  [["full", "It", "--jobs", "0"], "--jobs"],
])("pawl %j is refused", async (args, message) => {
  const p = feature();
  const run = await p.pawl(...args);
  expect([run.code, run.stderr, p.git("status", "--porcelain")]).toEqual([2, expect.stringContaining(message), ""]);
});

test("a finished feature is found from another branch, and is not built again there", async () => {
  const p = feature();
  await p.full("--yes");
  const calls = p.calls();
  p.git("switch", "main");
  expect((await p.status()).verdict).toBe("COMPLETED");
  expect([(await p.full("--yes")).code, p.git("branch", "--show-current")]).toEqual([0, "feature/add-a-greeting"]);
  expect([p.calls(), p.git("rev-list", "--count", "main")]).toEqual([calls, "1"]);
});
