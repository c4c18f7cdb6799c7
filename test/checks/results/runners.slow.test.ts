import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { testId } from "../../../src/core/proof/results.ts";
import { mixFile, STACKS } from "../../profiles/projects.ts";
import { lacks } from "../../support/programs.ts";
import { checked } from "../running.ts";

const OTHER_RUNNERS = "test/checks/results/runners/node_modules";
const scripts = (scripts) => ({ "package.json": JSON.stringify({ scripts }) });
const statuses = ({ tests }) => Object.fromEntries(tests.results.map((result) => [testId(result), result.status]));
const failureOf = ({ tests }, name) => tests.results.find((result) => result.name.endsWith(name)).failure;

function project(files, modules) {
  const made = checked(files);
  if (modules) symlinkSync(resolve(modules), join(made.root, "node_modules"));
  return made;
}

const CART = `describe("cart", () => {
  it("adds", () => {});
  it("rounds", () => { throw new Error("off by one"); });
  it.skip("later", () => {});
});`;
const CART_RESULTS = {
  "test/cart.test.js: cart > adds": "passed",
  "test/cart.test.js: cart > rounds": "failed",
  "test/cart.test.js: cart > later": "skipped",
};
const UNLOADABLE = { "test/lost.test.js": 'require("./nowhere");' };
const NODE_TEST = 'const { describe, it } = require("node:test");\n';

describe("each test's result is read from", () => {
  test.for([
    ["node:test, through two scripts", { test: "npm run unit && echo done", unit: "node --test" }, undefined],
    ["node:test with a reporter of its own", { test: "node --test --test-reporter=spec" }, undefined],
    ["Vitest, in the middle of a script", { test: "vitest run --globals && echo done" }, "node_modules"],
    ["Jest, whose script sets NODE_OPTIONS", { test: "NODE_OPTIONS=--no-warnings jest -i" }, OTHER_RUNNERS],
  ])("%s", async ([, named, modules]) => {
    const files = { ...scripts(named), ...UNLOADABLE, "test/cart.test.js": (modules ? "" : NODE_TEST) + CART };
    const ran = await project(files, modules).run("npm test");
    expect(statuses(ran)).toEqual({ ...CART_RESULTS, "test/lost.test.js": "failed" });
    expect(failureOf(ran, "rounds")).toContain("off by one");
    expect(ran.result.diagnosis.error).toMatch(/off by one|nowhere/);
  });

  test("Mocha, which can be told to run one test", async () => {
    const { run } = project(
      { ...scripts({ test: "mocha -R dot", all: "mocha && true" }), "test/cart.test.js": CART },
      OTHER_RUNNERS,
    );
    expect(statuses(await run("npm run all"))).toEqual(CART_RESULTS);
    const one = await run("npm test", [], { only: { files: ["test/cart.test.js"], names: ["adds"] } });
    expect([statuses(one), one.tests.isPartial]).toEqual([{ "test/cart.test.js: cart > adds": "passed" }, true]);
  });

  test.skipIf(lacks("pytest", "make"))("pytest, behind a Makefile", async () => {
    const ran = await project({
      Makefile: "test:\n\t@python3 -m pytest -q -p no:cacheprovider\n",
      "tests/test_lost.py": "import nowhere",
      "tests/test_typo.py": "def (",
      "tests/test_cart.py": `import pytest
class TestCart:
    def test_adds(self): pass
@pytest.mark.parametrize("n", ["<1>"])
def test_rounds(n): assert n == "hunter2"
@pytest.mark.skip
def test_later(): pass`,
    }).run("make test");
    expect(statuses(ran)).toEqual({
      "tests/test_lost.py": "failed",
      "tests/test_typo.py": "failed",
      "tests/test_cart.py: TestCart > test_adds": "passed",
      "tests/test_cart.py: test_rounds[<1>]": "failed",
      "tests/test_cart.py: test_later": "skipped",
    });
    expect(failureOf(ran, "[<1>]")).toContain("assert '<1>' == '***'");
    expect(ran.tests.results.find(({ file }) => file.includes("typo")).failure).toContain("SyntaxError");
  });

  test.skipIf(lacks("python3"))("unittest", async () => {
    const ran = await project({
      "cart.py": "",
      "tests/test_cart.py": `import unittest, cart
class Cart(unittest.TestCase):
    def test_adds(self): pass
    def test_rounds(self):
        with self.subTest(1): self.fail("off by one")
    @unittest.skip("")
    def test_later(self): pass`,
    }).run("python3 -m unittest discover -s tests");
    expect(statuses(ran)).toEqual({
      "tests/test_cart.py: Cart > test_adds": "passed",
      "tests/test_cart.py: Cart > test_rounds": "failed",
      "tests/test_cart.py: Cart > test_later": "skipped",
    });
    expect(failureOf(ran, "test_rounds")).toContain("off by one");
  });

  test.skipIf(lacks("mix"))("ExUnit", async () => {
    const ran = await project({
      "mix.exs": mixFile("shop"),
      "test/test_helper.exs": "ExUnit.start()",
      "test/cart_test.exs": `defmodule CartTest do
  use ExUnit.Case
  test "adds \\"é\\"", do: :ok
  test "rounds", do: flunk("off by one")
  @tag :skip
  test "later", do: :ok
end`,
    }).run("mix test");
    expect(statuses(ran)).toEqual({
      'test/cart_test.exs: adds "é"': "passed",
      "test/cart_test.exs: rounds": "failed",
      "test/cart_test.exs: later": "skipped",
    });
    expect(failureOf(ran, "rounds")).toContain("off by one");
    expect(ran.result.diagnosis.error).toContain("off by one");
  });

  test.skipIf(lacks("go"))("go test, whose log stays text", async () => {
    const ran = await project({
      ...STACKS.go.files,
      ...STACKS.go.code("a - b"),
      "lost/lost_test.go": 'package lost\nimport "testing"\nfunc TestLost(t *testing.T) { nowhere() }',
    }).run("go test -vet=off ./...");
    expect(statuses(ran)).toEqual({ "cart_test.go: TestAddsPrices": "failed", lost: "failed" });
    expect(failureOf(ran, "TestAddsPrices")).toContain("got -1, want 5");
    expect(readFileSync(ran.result.log, "utf8")).toMatch(/^--- FAIL: TestAddsPrices/m);
  });

  test.skipIf(lacks("cargo"))("Cargo", async () => {
    const inline = '#[test]\n#[ignore]\nfn later() {}\n#[test]\nfn stops() { assert!(false, "off by one") }\n';
    const { files, source } = STACKS.rust;
    const ran = await project({ ...files, [source]: files[source] + inline }).run(
      "cargo test --tests -- --test-threads=1",
    );
    expect(statuses(ran)).toEqual({
      "src/lib.rs: later": "skipped",
      "src/lib.rs: stops": "failed",
      "tests/cart.rs: adds_prices": "passed",
    });
    expect(failureOf(ran, "stops")).toContain("off by one");
  });

  test.for([
    [
      "TAP",
      "TAP version 14\n# Subtest: cart\n    ok 1 - adds\n    not ok 2 - rounds\n    1..2\nnot ok 1 - cart\nok 2 - later # SKIP\n1..2",
    ],
    [
      "JUnit XML",
      `<testsuite><testcase classname="cart" name="adds"/><testcase classname="cart" name="rounds"><failure/></testcase>
       <testcase name="later"><skipped/></testcase></testsuite>`,
    ],
  ])("%s in {report}", async ([, report]) => {
    const ran = await project({ report }).run('cp report "{report}"');
    expect(statuses(ran)).toEqual({ "cart > adds": "passed", "cart > rounds": "failed", later: "skipped" });
  });
});

describe("a run that ends with 0 before its tests have finished is not a pass", () => {
  const EXITS = 'it("a", () => {}); it("b", () => process.exit(0)); it("c", () => { throw 1; });';

  test.for([
    ["node --test", { "a.test.js": NODE_TEST + EXITS }],
    ["node_modules/.bin/mocha a.js", { "a.js": EXITS }],
    ["python3 -m pytest -q", { "test_a.py": "import os\ndef test_a(): os._exit(0)" }],
    ["python3 -m unittest", { "test_a.py": "import os\nos._exit(0)" }],
    ["printf '1..2\\nok 1\\n' > {report}", {}],
  ])("%s", async ([command, files], { skip }) => {
    skip(command.startsWith("python") && lacks("pytest"));
    const { result } = await project(files, OTHER_RUNNERS).run(command);
    expect(result.diagnosis?.kind).toBe("tests-unfinished");
  });

  test("but a script that exits with 0, or a runner that was never started, is", async () => {
    const { run } = project({ "a.test.js": "process.exit(0)" });
    expect((await run("node --test")).result.status).toBe("passed");
    expect((await run("true || pytest")).result.status).toBe("passed");
  });
});
