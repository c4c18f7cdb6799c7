import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { proveChange } from "../../src/commands/prove.ts";
import { STACKS, TOOLCHAINS } from "../profiles/projects.ts";
import { lacks } from "../support/programs.ts";
import { project, until } from "../support/project.ts";
import { CART, HANGS_WITHOUT_TAX, shop, TAXED, testFile } from "./projects.ts";

test("pawl prove exits by what the tests say of the branch", async () => {
  const p = shop();
  p.git("switch", "-qc", "feature");
  const prove = async (files) => {
    p.write(files);
    const { code, stdout } = await p.pawl("prove", "--json");
    return { code, ...JSON.parse(stdout) };
  };
  expect(await prove({ "README.md": "A shop." })).toMatchObject({ code: 0, verdict: "NO_SOURCE", proof: null });
  expect(await prove({ "src/cart.js": TAXED["src/cart.js"] })).toMatchObject({
    code: 4,
    evidence: "checked",
    proof: { tests: [], unnoticed: ["src/cart.js:2 tax"] },
  });
  p.git("commit", "-qam", "Add tax");
  expect(await prove(TAXED)).toMatchObject({
    code: 0,
    evidence: "proven",
    proof: { tests: ["test/cart.test.js: taxes"] },
  });
  const floors = { "src/cart.js": CART.replace("Math.round", "Math.floor") };
  expect(await prove(floors)).toMatchObject({ code: 3, failed: { check: "test" } });
  const bent = await prove({ "test/cart.test.js": testFile(["rounds", "assert.equal(cart.round(1.5), 1);"]) });
  expect(bent).toMatchObject({ code: 3, oldTests: [expect.stringContaining('"test/cart.test.js: rounds" fails')] });
  expect(await p.pawl("prove", "nowhere")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no commit called "nowhere"'),
  });
});

test("a build that the tests need is made from each variant, and last from the change", async () => {
  const built = (text) => text.replace("../src/", "../dist/");
  const checks = { task: { build: "mkdir -p dist && cp src/* dist", test: "node --test test/*.test.js" } };
  const p = shop({
    files: { ".gitignore": "dist\n", "test/cart.test.js": built(testFile()), "test/other.test.js": "" },
    settings: { checks },
  });
  p.write({
    "src/cart.js": `${TAXED["src/cart.js"]}exports.spare = () => 1;`,
    "test/cart.test.js": built(TAXED["test/cart.test.js"]),
  });
  const { proof } = await proveChange({ base: "HEAD", cwd: p.root, env: p.env });
  expect(proof).toEqual({ tests: ["test/cart.test.js: taxes"], unnoticed: ["src/cart.js:3 spare"] });
  expect(p.read("dist/cart.js")).toBe(p.read("src/cart.js"));
});

describe("kill anywhere", () => {
  test("after a killed pawl prove, the next command puts the work back, with what the person has added", async () => {
    const padding = "\n// One.\n// Two.\n// Three.\n";
    const p = shop({ files: { "hang.sh": HANGS_WITHOUT_TAX }, settings: { checks: { task: { test: "sh hang.sh" } } } });
    p.write({ ...TAXED, "src/cart.js": TAXED["src/cart.js"] + padding });
    p.git("add", "test");
    const staged = p.git("status", "--short");
    const run = p.start("prove", "HEAD");
    await until(() => existsSync(join(p.box, "hanging")), run);
    await run.kill();
    await p.sh("echo '// Mine.' >> src/cart.js; touch -d tomorrow src/cart.js");

    const { code, stderr } = await p.pawl("prove", "HEAD");
    expect([code, p.git("status", "--short")]).toEqual([0, staged]);
    expect(stderr).toContain("has put the change back");
    expect(p.read("src/cart.js")).toBe(`${TAXED["src/cart.js"]}${padding}// Mine.\n`);
  });
});

describe("in each language, a new function is emptied and its test notices", () => {
  const ADDED = {
    python: [
      "def twice(a):\n    return a * 2\n",
      "from cart import twice\ndef test_twice():\n    assert twice(2) == 4\n",
      "python3 -m pytest -q",
    ],
    go: [
      "func Twice(a int) int { return a * 2 }\n",
      "func TestTwice(t *testing.T) { if Twice(2) != 4 { t.Fail() } }\n",
      "go test -vet=off",
    ],
    rust: [
      "pub fn twice(a: i32) -> i32 { a * 2 }\n#[test]\nfn twice_doubles() { assert_eq!(twice(2), 4); }\n",
      "",
      "cargo test --lib",
    ],
    elixir: [
      "defmodule Twice do\n  def twice(a), do: a * 2\nend\n",
      'defmodule TwiceTest do\n  use ExUnit.Case\n  test "twice", do: assert(Twice.twice(2) == 4)\nend\n',
      "mix test",
    ],
  };

  test.for(Object.entries(ADDED))("%s", async ([name, [code, tests, check]], { skip }) => {
    const { files, source, test: testPath, needs } = STACKS[name];
    skip(lacks(...needs));
    const p = project({ files, env: TOOLCHAINS, settings: { checks: { task: { test: check } } } });
    p.write({ [source]: files[source] + code, [testPath]: files[testPath] + tests });
    const { proof } = await proveChange({ base: "HEAD", cwd: p.root, env: p.env });
    expect(proof).toEqual({ tests: [expect.stringMatching(/twice/i)], unnoticed: [] });
  });
});

test.skipIf(lacks("python3"))("Python's bytecode cache does not hide a change of the same size", async () => {
  const tests = (sum) =>
    `import unittest, cart\nclass T(unittest.TestCase):\n    def test_${sum}(self): self.assertGreaterEqual(cart.N, ${sum})\n`;
  const files = { "cart.py": "N = 1\n", "test_one.py": tests(1), ".gitignore": "__pycache__\n" };
  const p = project({ files, settings: { checks: { task: { test: "python3 -m unittest" } } } });
  p.write({ "cart.py": "N = 2\n", "test_two.py": tests(2) });
  // This kind is never held against its source, so the test does not depend on the clock.
  await p.sh("python3 -m compileall -q --invalidation-mode unchecked-hash cart.py");
  expect((await proveChange({ base: "HEAD", cwd: p.root, env: p.env })).proof.tests).toEqual([
    "test_two.py: T > test_2",
  ]);
});
