// The lifecycle's order and limits are policy, in test/core/full.test.ts. Here are its files, branches and prompts.
import { describe, expect, test } from "vitest";
import { DISCOVERY, FEATURE, FOLDER, feature, LESSON, PLAN } from "../support/lifecycle.ts";
import { approve, bad, good, object, phases, project, say } from "../support/project.ts";

const WHOLE = ["discover", "plan", "work P1-T1", "review", "compound"];
const stagesOf = (events) => events.map(({ phase }) => phase).filter((phase, at, all) => phase !== all[at - 1]);

test("discovery and the plan each wait for a person, who may send a draft back or edit it, and the same words resume", async () => {
  const touching = `${PLAN.replace("test -e", "touch $BOX/ran; test -e")}\n## Validation Commands\n\n- \`touch $BOX/ran\`\n`;
  const cheat = `mkdir -p ${FOLDER}; echo '- [ ] Mine' > ${FOLDER}/plan.md; echo x > code.txt; ${say(DISCOVERY)}`;
  const p = feature({
    agent: {
      discover: [cheat, say(DISCOVERY)],
      plan: [say(touching), say(PLAN.replace("the greeting", "a short greeting"))],
    },
  });
  const asked = ["discover", "discover", "plan", "plan"];
  expect(await p.full()).toMatchObject({ code: 5, output: expect.stringContaining("Complexity: 4") });
  // The reply of a role that edits files is void, and its edits are undone.
  expect([`${FOLDER}/discovery.md`, `${FOLDER}/plan.md`, "code.txt"].map(p.read)).toEqual([
    `${DISCOVERY}\n`,
    undefined,
    undefined,
  ]);
  expect([(await p.pawl("approve")).code, (await p.pawl("approve")).code]).toEqual([0, 2]);

  const drafted = await p.pawl("full", "add a  Greeting.");
  expect([drafted.code, p.calls()]).toEqual([5, asked.slice(0, 3)]);
  expect(drafted.output).toMatch(/Verify: touch \$BOX\/ran; test -e P1-T1.txt[\s\S]*Also runs: touch \$BOX\/ran/);
  expect(p.prompt(3)).toContain("There is no greeting yet.");
  // No other command gets round the approval, and no command of the plan runs before it, though a baseline is due.
  p.write({ "mine.txt": "An edit makes the baseline due." });
  expect([(await p.pawl("work")).code, p.calls().length]).toEqual([5, 3]);

  await p.pawl("revise", "Keep it short");
  expect((await p.full()).output).toContain("P1-T1 Write a short greeting");
  expect(p.prompt(4)).toMatch(/Keep it short[\s\S]*Write the greeting/);
  expect(await p.sh("ls $BOX")).not.toMatch(/^ran$/m);
  p.write({ [`${FOLDER}/plan.md`]: `${p.read(`${FOLDER}/plan.md`)}  Allow: tests\n` });
  expect((await p.status()).gate.lines).toContain("  Allow: tests");

  await p.pawl("approve");
  p.git("switch", "main");
  expect([(await p.full()).code, p.calls()]).toEqual([0, [...asked, ...WHOLE.slice(2)]]);
  expect(stagesOf(await p.events())).toEqual(
    "INITIALIZING DISCOVERING PLANNING WORKING VERIFYING REVIEWING COMPOUNDING COMPLETED".split(" "),
  );
  expect((await p.status()).tasks).toMatchObject([{ state: "done", evidence: "proven" }]);
  expect(p.git("branch", "--show-current")).toBe("feature/add-a-greeting");
  expect(p.git("diff", "--name-only", "main", "HEAD")).toBe(`${FOLDER}/plan.md\nP1-T1.txt`);
  expect(p.git("show", `HEAD:${FOLDER}/plan.md`)).toContain("Allow: tests");
  expect(p.read(`${FOLDER}/progress.md`)).toContain("COMPOUNDING SKIPPED: no reusable learning");
  expect(p.read(`${FOLDER}/reviews/add-a-greeting-review.md`)).toContain("**Verdict**: PASS\n");
});

test("a feature stops at its cycle limit, files its lesson, is found from another branch, and reviews a later edit", async () => {
  const p = feature({
    files: { "CLAUDE.md": "Mine.\n" },
    agent: { review: [object("It is rude."), approve], compound: say(LESSON) },
  });
  const run = await p.full("--yes", "--max-cycles", "0");
  expect([run.code, p.calls()]).toEqual([4, WHOLE.slice(0, 4)]);
  for (const text of ["INCOMPLETE", "It is rude.", `pawl full '${FEATURE}'`]) expect(run.output).toContain(text);
  expect(p.read(`${FOLDER}/reviews/add-a-greeting-review.md`)).toContain("REQUIRES CHANGES");

  expect([(await p.full()).code, p.calls().slice(4)]).toEqual([0, ["work P1-T2", "review", "compound"]]);
  const { path } = (await p.status()).lesson;
  expect(path).toMatch(/^\.claude\/solutions\/testing-issues\/a-greeting-needs-its-file-greeting-\d{8}\.md$/);
  expect(p.git("show", `HEAD:${path}`)).toMatch(
    /^---\nmodule: Greeting\n[\s\S]*\ndate: [\d-]{10}\n---\n\n# A greeting/,
  );
  expect(p.read("CLAUDE.md")).toBe("Mine.\n");

  p.git("switch", "main");
  expect((await p.status()).verdict).toBe("COMPLETED");
  expect([(await p.full("--yes")).code, p.git("branch", "--show-current")]).toEqual([0, "feature/add-a-greeting"]);
  expect([p.calls().length, p.git("rev-list", "--count", "main")]).toEqual([7, "1"]);

  p.write({ "later.txt": "Mine.\n" });
  expect([(await p.full()).code, p.calls().slice(7)]).toEqual([0, ["review"]]);
  expect(p.prompt(8)).toContain("+Mine.");
  expect(stagesOf(await p.events()).slice(-4)).toEqual(["COMPLETED", "VERIFYING", "REVIEWING", "COMPLETED"]);

  // It has the same slug, and is another feature.
  expect((await p.pawl("full", "Add a greeting++")).code).toBe(5);
  expect([p.calls().at(-1), p.prompt(9)]).toEqual(["discover", expect.stringContaining("Write the file first.")]);
});

describe("the planner's reply", () => {
  test("may be in a fence, and must be a plan with empty boxes", async () => {
    const fenced = say(`Here it is:\n\n\`\`\`markdown\n${PLAN}\`\`\`\n\nGood luck.`);
    const p = feature({ agent: { plan: [say("I will make a plan."), say(PLAN.replace("[ ]", "[x]")), fenced] } });
    const run = await p.full("--yes");
    expect([run.code, p.calls(), p.read(`${FOLDER}/plan.md`)]).toEqual([3, ["discover", "plan", "plan"], undefined]);
    expect(run.output).toContain("Every box of a new plan must be empty.");

    await p.pawl("retry", "gate");
    expect((await p.full("--yes")).code).toBe(0);
    expect(p.read(`${FOLDER}/plan.md`)).toMatch(/^# Plan: Greeting[^`]*`test -e P1-T1.txt`\n$/);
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

test.each([
  [["full", " "], "The feature is empty."],
  [["full", "missing.md"], "missing.md"],
  [["full", "It", "--jobs", "0"], "--jobs"],
])("pawl %j is refused", async (args, message) => {
  const p = feature();
  const run = await p.pawl(...args);
  expect([run.code, run.stderr, p.git("status", "--porcelain")]).toEqual([2, expect.stringContaining(message), ""]);
});
