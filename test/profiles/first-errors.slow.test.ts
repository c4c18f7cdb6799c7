import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { lostTests } from "../../src/core/proof/lost-tests.ts";
import { checked } from "../checks/running.ts";
import { lacks } from "../support/programs.ts";
import { packageFile, STACKS } from "./projects.ts";

const { elixir, node, python, rust, go } = STACKS;
const wholeSuite = ({ name }) => name !== "affected tests";
const editTest = (stack, from, to) => ({ [stack.test]: stack.tests.replace(from, to) });

// Each fault is a change, the kind that it must get, and the texts that its first error must hold.
const CASES = {
  elixir: {
    wrong: "left:  -1",
    skip: editTest(elixir, '  test "', '  @tag :skip\n  test "'),
    faults: [
      [elixir.code("sum(a, b)"), "undefined-name", "lib/cart.ex:3", "sum/2"],
      [elixir.code("c = 1\n    a + b"), "unused-name", 'variable "c" is unused', "lib/cart.ex:3"],
      [elixir.code("div(a + b, a - a)"), "test-failure", "ArithmeticError", "lib/cart.ex:3"],
    ],
  },
  node: {
    wrong: "-1 !== 5",
    skip: editTest(node, 'test("', 'test.skip("'),
    faults: [
      [node.code("sum(a, b)"), "undefined-name", "sum is not defined", "src/cart.js:2"],
      [node.code("(a + b"), "compile-error", "SyntaxError", "src/cart.js:2"],
      [{ "src/cart.js": 'import "left-pad";' }, "missing-dependency", "Cannot find package 'left-pad'"],
      [{ "src/cart.js": 'import "./tax.js";' }, "missing-file", "src/tax.js"],
      [{ "package.json": "{," }, "check-failure", "EJSONPARSE"],
    ],
  },
  python: {
    wrong: "assert -1 == 5",
    skip: editTest(python, "def test", "import pytest\n@pytest.mark.skip\ndef test"),
    faults: [
      [python.code("add(a, b)"), "undefined-name", "name 'add' is not defined", "cart.py:2"],
      [python.code("(a + b"), "compile-error", "SyntaxError", '"cart.py", line 2'],
      [{ "cart.py": "import leftpad\n" }, "missing-dependency", "No module named 'leftpad'"],
    ],
  },
  rust: {
    wrong: "left: -1",
    skip: editTest(rust, "#[test]", "#[test]\n#[ignore]"),
    faults: [
      [rust.code("let unused = 1;\n    sum(a, b)"), "undefined-name", "cannot find function `sum`", "src/lib.rs:3"],
      [rust.code('nope!(a, b);\n    "x"'), "compile-error", "cannot find macro `nope`"],
      [rust.code('"x"'), "type-error", "mismatched types"],
      [
        { "Cargo.toml": `${rust.files["Cargo.toml"]}[dependencies]\ntax = { path = "tax" }\n` },
        "missing-file",
        "failed to read `tax/Cargo.toml`",
      ],
    ],
  },
  go: {
    wrong: "got -1, want 5",
    skip: editTest(go, "\tif", "\tt.Skip()\n\tif"),
    faults: [
      [go.code("sum(a, b)"), "undefined-name", "cart.go:4:9: undefined: sum"],
      [go.code('"x"'), "type-error", "cannot use"],
      [go.code("a / (b - 3)"), "test-failure", "integer divide by zero", "cart.go:4"],
    ],
  },
};

for (const [name, { wrong, skip, faults }] of Object.entries(CASES)) {
  const stack = STACKS[name];
  describe.skipIf(lacks(...stack.needs))(name, () => {
    test("each fault gets its own first error", async () => {
      const project = checked(stack.files);
      for (const [change, kind, ...texts] of faults) {
        const { diagnosis } = await project.judge(change, wholeSuite);
        for (const text of texts) expect(diagnosis.error).toContain(text);
        expect(diagnosis).toMatchObject({ kind, class: "agent-correctable" });
        expect(diagnosis.error).not.toContain(project.root);
        project.write(stack.files);
      }
    });

    test("a wrong result is caught, and is the same error after its test has moved down", async () => {
      const project = checked(stack.files);
      const judge = (change) => project.judge(change, ({ suite }) => suite);
      const green = await judge(stack.code("b + a"));
      expect(green).toMatchObject({ status: "passed", covers: true, tests: { count: 1 } });

      // Of the same size, and straight after a build: Mix would miss that if a check could end mid-second.
      const first = (await judge(stack.code("a - b"))).diagnosis;
      expect(first).toMatchObject({ kind: "assertion", error: expect.stringContaining(wrong) });
      const moved = (await judge({ [stack.test]: `\n\n${stack.tests}` })).diagnosis;
      expect(moved.error).not.toBe(first.error);
      expect(moved.fingerprint).toBe(first.fingerprint);
      expect((await judge(stack.code("a * b"))).diagnosis.fingerprint).not.toBe(first.fingerprint);

      const skipped = await judge(skip);
      expect(skipped).toMatchObject({ status: "passed", covers: false });
      expect(lostTests(green.tests, skipped.tests)).toMatch(/now skipped|fell from 1 to 0/);
      expect(project.git("status", "--porcelain")).not.toContain("??");
    });
  });
}

test.for([
  ["elixir", elixir],
  ["rust", rust],
  ["go", go],
])("the formatter's fix turns its check green in %s", async ([, stack], { skip }) => {
  skip(lacks(...stack.needs));
  const project = checked(stack.files);
  const { check, status } = await project.judge(stack.code("a+b"));
  expect([check.name, status]).toEqual(["format", "failed"]);
  await project.run({ ...check, run: check.fix }, [stack.source]);
  expect(readFileSync(join(project.root, stack.source), "utf8")).toBe(stack.files[stack.source]);
});

test.skipIf(lacks("go"))("a Go table test reports the case that failed, however many follow it", async () => {
  const table = `package shop

import "testing"

func TestFine(t *testing.T) { t.Log("only a remark") }

func TestTable(t *testing.T) {
	for i := 0; i < 100; i++ {
		t.Run("case", func(t *testing.T) {
			if i == 2 {
				t.Errorf("got %d, want 6", Total(i, 3))
			}
		})
	}
}
`;
  const { diagnosis } = await checked(go.files).judge({ [go.test]: table }, ({ suite }) => suite);
  expect(diagnosis.error).toMatch(/^ +cart_test.go:11: got 5, want 6\n--- FAIL: TestTable.*\n.*case#02.*$/);
});

test.skipIf(lacks("python3"))("a project that uses only unittest needs neither pytest nor a manifest", async () => {
  const tests = `import unittest
from cart import total
class CartTest(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(total(2, 3), 5)
`;
  const { check, diagnosis } = await checked({ [python.test]: tests }).judge(python.code("a - b"));
  expect(check.run).toContain("-m unittest");
  expect(diagnosis.error).toMatch(/^FAIL: test_adds.*AssertionError: -1 != 5$/s);
});

describe("with the tools that pawl itself is built with", () => {
  function withTools(files) {
    const project = checked({ ".gitignore": "node_modules\n", ...files });
    symlinkSync(resolve("node_modules"), join(project.root, "node_modules"));
    return project;
  }

  test("Vitest runs the related tests, and a passing test's logged error is passed over", async () => {
    const project = withTools({
      "package.json": packageFile({ scripts: { test: "vitest" }, devDependencies: { vitest: "*" } }),
      "test/other.test.js": 'throw new Error("unrelated");',
      [node.test]: `import { expect, test } from "vitest";
        import { total } from "../src/cart.js";
        test("retries", () => console.error("Error: connect ECONNREFUSED"));
        test("adds when the connection refused", () => expect(total(2, 3)).toBe(5));`,
    });
    const { name, diagnosis } = await project.judge(node.code("a - b"));
    expect([name, diagnosis.kind]).toEqual(["affected tests", "assertion"]);
    expect(diagnosis.error).toMatch(/^ FAIL {2}test\/cart.test.js > adds.*\nAssertionError: expected -1 to be 5/);
  });

  test("tsc is called directly where there is no script for it", async () => {
    const manifest = packageFile({ devDependencies: { typescript: "*" } });
    const project = withTools({ "package.json": manifest, "tsconfig.json": '{"compilerOptions":{"lib":["es5"]}}' });
    const { diagnosis } = await project.judge({ "a.ts": 'const a: string = 1;\nconst b: number = "";' });
    expect(diagnosis.kind).toBe("type-error");
    expect(diagnosis.error).toBe("a.ts(1,7): error TS2322: Type 'number' is not assignable to type 'string'.");
  });

  test("Biome's error outranks its earlier warning", async () => {
    const project = withTools({ "package.json": packageFile({ scripts: { lint: "biome lint src" } }) });
    const { diagnosis } = await project.judge({ "src/cart.js": "let unused = 1;\ndebugger;\n" });
    expect(diagnosis.error).toMatch(/^src\/cart.js:2:1 lint\/suspicious\/noDebugger/);
  });
});
