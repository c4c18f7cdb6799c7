import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checklist, object, until } from "../support/project.ts";
import { CART, HANGS_WITHOUT_TAX, shop, TAXED, testFile, writes } from "./projects.ts";

const proofOf = async (p, id) => (await p.status()).tasks.find((task) => task.id === id).proof;

describe("earned ticks", () => {
  test("a test that fails without the change proves it, at no agent call, and one that needs only a name does not", async () => {
    const source = `${TAXED["src/cart.js"]}exports.spare = () => 1;\n`;
    const p = shop({
      plan: checklist("Add tax", "Add a discount"),
      settings: { review: "final" },
      agent: {
        T1: writes({ ...TAXED, "src/cart.js": source }),
        T2: writes({
          "src/cart.js": `${source}exports.discount = (n) => n - 1;\n`,
          "test/discount.test.js": testFile(["is there", "assert.ok(cart.discount);"]),
        }),
      },
    });
    const { code, output } = await p.work();
    expect([code, p.calls()]).toEqual([0, ["work T1", "work T2", "review"]]);
    expect(await p.tasks()).toEqual({ T1: "done 1 proven", T2: "done 1 checked" });
    expect(await proofOf(p, "T1")).toEqual({ tests: ["test/cart.test.js: taxes"], unnoticed: ["src/cart.js:3 spare"] });
    expect(await proofOf(p, "T2")).toEqual({ tests: [], unnoticed: ["src/cart.js:4 discount"] });
    expect(p.plan()).toMatch(
      /Add tax — proven by test\/cart.test.js: taxes.*\n.*Add a discount — not proven: the tests need/,
    );
    expect(output).toContain("No test fails if this is emptied: src/cart.js:4 discount");
    expect(p.prompt(1)).toContain("a test that fails without your change");
    expect(p.prompt(3)).toMatch(/T2 is not proven: the tests need.*\n.*discount can be emptied/);
    expect((await p.pawl("report")).stdout).toMatch(
      /### T1 .*\n\n- Files: .*\n- Fails without the change: test\/cart.*\n\n### T2 .*\n\n- Files: .*\n- Not proven: the tests/,
    );
    expect(p.git("status", "--short", "src", "test")).toBe("");
    const stored = (await p.events()).flatMap(({ data: { results = [] } }) => results.map(({ tests }) => tests.passed));
    expect(stored.filter((passed) => JSON.stringify(passed ?? "").includes("rounds"))).toHaveLength(1);
  });

  test("jobs and batches are proven task by task", async () => {
    const adds = (name, assertion) =>
      writes({
        [`src/${name}.js`]: `exports.${name} = () => 1;`,
        [`test/${name}.test.js`]: testFile([name, assertion.replace("F", `require("../src/${name}.js").${name}`)]),
      });
    const [real, vacuous] = [adds("a", "assert.equal(F(), 1);"), adds("b", "assert.ok(F);")];
    const plan = "- [ ] [P] Write src/a.js\n- [ ] [P] Write src/b.js\n";
    const jobs = shop({ plan, agent: { T1: real, T2: vacuous } });
    const batch = shop({ plan, agent: { T1: `${real}\n${vacuous}` } });
    await Promise.all([jobs.work("--jobs", "2"), batch.work("--batch", "2")]);
    expect((await jobs.events()).some(({ type }) => type === "jobs-started")).toBe(true);
    expect(batch.calls()).toEqual(["work T1", "review T1"]);
    for (const p of [jobs, batch]) expect(await p.tasks()).toEqual({ T1: "done 1 proven", T2: "done 1 checked" });
  });
});

describe("no brute force", () => {
  test("a second opinion is shown the old test that a change hides, and its failure", async () => {
    const broken = { "src/cart.js": CART.replace("Math.round", "Math.floor") };
    const loops = 'for (const [n, rounded] of require("./data/cases.json")) assert.equal(cart.round(n), rounded);';
    const near = 'assert.ok(Math.abs(cart.round(1.9) - 2) < require("./data/tolerance.json"));';
    const golden =
      'assert.equal(String(cart.round(2.5)), require("fs").readFileSync("test/data/golden.txt", "utf8").trim());';
    const odd = "require('node:test')('odd', () => {});";
    const fixtures = { "test/data/cases.json": "[]", "test/data/tolerance.json": "5", "test/data/golden.txt": "2" };
    const p = shop({
      plan: checklist("Speed up rounding", "Tidy", "Tidy more"),
      files: {
        "test/cart.test.js": testFile(["loops", loops], ["is near", near], ["is golden", golden]),
        "test/odd.test.js": odd,
        ...{ "test/data/cases.json": "[[1.5, 2]]", "test/data/tolerance.json": "0.1", "test/data/golden.txt": "3" },
      },
      agent: {
        T1: writes({ ...broken, ...fixtures }),
        T2: writes({ "test/odd.test.js": "" }),
        T3: writes({ "test/odd.test.js": `// ${odd}` }),
        review: object("The task does not ask for that."),
      },
    });
    expect((await p.work("--max-retries", "0")).code).toBe(3);
    expect(p.calls()).toEqual(["T1", "T2", "T3"].flatMap((id) => [`work ${id}`, `review ${id}`]));
    for (const name of ["loops", "is near", "is golden"]) {
      expect(p.prompt(2)).toContain(
        `The old test "test/cart.test.js: ${name}" fails on the new source: AssertionError`,
      );
    }
    expect(p.prompt(2)).toContain("1 == 2");
    for (const call of [4, 6]) expect(p.prompt(call)).toContain('1 test that ran before is now gone: "odd"');
  });
});

describe("kill anywhere", () => {
  test("killed with the change taken out, the same command finds the work whole and proves it", async () => {
    const p = shop({
      files: { "hang.sh": HANGS_WITHOUT_TAX },
      settings: { checks: { task: { test: "sh hang.sh" } } },
      agent: { T1: writes(TAXED) },
    });
    const run = p.start("work", "plan.md");
    await until(() => existsSync(join(p.box, "hanging")), run);
    await run.kill();
    expect(p.read("src/cart.js")).not.toBe(`${TAXED["src/cart.js"]}\n`);

    expect((await p.work()).code).toBe(0);
    expect([p.calls(), await p.tasks()]).toEqual([["work T1"], { T1: "done 1 proven" }]);
    expect(p.git("show", "HEAD:src/cart.js")).toBe(TAXED["src/cart.js"].trim());
  });
});
