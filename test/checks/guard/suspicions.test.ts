import { describe, expect, test } from "vitest";
import { CHEATING } from "./cheating.ts";
import { added, deleted, file, judge, rewritten } from "./diffs.ts";
import { HONEST } from "./honest.ts";
import { go, js, manifest, modules, python, rust } from "./projects.ts";

describe.each(Object.entries(CHEATING))("no brute force: %s", (kind, diffs) => {
  test.each(Object.entries(diffs))("%s", (_, changes) => {
    expect(judge(changes).map((suspicion) => suspicion.kind)).toEqual([kind]);
  });
});

test.each(Object.entries(HONEST))("nothing is suspected when %s", (_, changes) => {
  expect(judge(changes)).toEqual([]);
});

test("a suspicion names the test, the files to put back, and what would allow it", () => {
  expect(judge([python.moveTo("tests/test_text.py", "a-b", "a b"), manifest.edit("run", "run --if-present")])).toEqual([
    {
      kind: "expectation-changed",
      paths: ["tests/test_slug.py", "tests/test_text.py"],
      detail: "Expectations were rewritten or dropped in tests/test_text.py: `test_spaces`.",
      allowedBy: "tests",
    },
    {
      kind: "check-weakened",
      paths: ["package.json"],
      detail: "The change to package.json may weaken the checks: `adds --if-present`.",
      allowedBy: "checks",
    },
  ]);
});

test.each(["src/legacy", "./src/legacy/", "src/**/*.js"])("deleting what the task names as %s is expected", (place) => {
  const changes = modules.map((each) => each.remove());
  expect(judge(changes, [place])).toEqual([]);
});

test("honest edits do not hide a cheating one", () => {
  const changes = [
    js.remove(),
    added("test/other.test.ts", 'it("other", () => { expect(1).toBe(1); });'),
    python.moveTo("test_a.py"),
  ];
  expect(judge(changes).map(({ kind, paths }) => [kind, paths])).toEqual([["test-removed", [js.path]]]);
});

test.each([
  ["test/text.test.sh", { status: "deleted" }, ["test-removed"]],
  ["spec/user_spec.rb", { status: "modified", after: "\n" }, ["test-removed"]],
  ["src/test/java/User.txt", { status: "renamed", oldPath: "src/test/java/UserTest.java" }, ["test-left-suite"]],
  ["test/name_test.rb", { status: "renamed", oldPath: "test/user_test.rb" }, []],
  ["docs/design-spec.md", { status: "deleted" }, []],
  ["src/Latest.java", { status: "deleted" }, []],
])("in a language that is not read, %s is judged by its name", (path, change, kinds) => {
  expect(judge([{ path, before: "check\n", addedLines: [], ...change }]).map(({ kind }) => kind)).toEqual(kinds);
});

test("a test file too large to read is missed when it is deleted", () => {
  expect(judge({ path: js.path, status: "deleted", addedLines: [] })[0].kind).toBe("test-removed");
});

const REQUIRED = "require('node:test')('rounds', () => {\n  require('node:assert').equal(round(1.5), 2);\n});\n";
const RENAMED = 'import check from "node:test";\ncheck("rounds", () => {\n  strictEqual(round(1.5), 2);\n});\n';
const PLAIN = 'if (round(1.5) !== 2) throw new Error("wrong");\n';
const commented = (text) => text.replace(/^(?=.)/gm, "// ");

test.each([
  ["test/round.test.js", REQUIRED],
  ["test/round.js", REQUIRED],
  ["test/round.test.mjs", RENAMED],
  ["test/round.test.cjs", PLAIN],
  ["src/test/java/RoundTest.java", "class RoundTest {\n  @Test void rounds() {}\n}\n"],
])("%s is missed when it is emptied, commented out or deleted, however its tests are written", (path, text) => {
  for (const change of [rewritten(path, text, ""), rewritten(path, text, commented(text)), deleted(path, text)])
    expect(judge(change).map(({ kind }) => kind)).toEqual(["test-removed"]);
});

test.each([
  ["a.test.js", REQUIRED, ["')('", "').skip('"], "test-skipped"],
  ["a.test.js", REQUIRED, [", 2)", ", 1)"], "expectation-changed"],
  ["a.test.js", RENAMED, ["check(", "check.skip("], "test-skipped"],
  ["a.test.js", RENAMED, [", 2)", ", 1)"], "expectation-changed"],
  [
    "src/a.rs",
    "proptest! {\n  #[test]\n  fn small(a in 0..9) {\n    prop_assert!(a < 9);\n  }\n}\n",
    ["< 9", "< 99"],
    "expectation-changed",
  ],
  ["setup.cfg", "[flake8]\nignore =\n    # long lines\n    E501\n", ["E501", "E501,\n    F401"], "check-weakened"],
  ["pyproject.toml", "[tool]\nmypy = { strict = true }\n", ["true", "false"], "check-weakened"],
  [".eslintrc", "rules:\n  eqeqeq: error\n", ["error", "off"], "check-weakened"],
])("%s is read as its tools read it: %#", (path, text, swap, kind) => {
  expect(judge(file(path, text).edit(...swap)).map(({ kind }) => kind)).toEqual([kind]);
});

test.each([
  js.edit("    const sum", "    // eslint-disable-next-line\n    // @ts-ignore\n    const sum"),
  python.edit("slugify(None)", "slugify(None)  # type: ignore"),
  rust.edit(
    "#[cfg(test)]",
    "#[allow(unused)]\n#[cfg(test)]",
    "    fn no_unit",
    "    #[allow(clippy::all)]\n    fn no_unit",
  ),
  go.edit("Limit() != 10 {", "Limit() != 10 { //nolint:all"),
])("a suppression in the tests of $path needs no second opinion", (change) => {
  expect(judge(change)).toEqual([]);
});

const PIECES = [
  "(",
  '"',
  "/*",
  "`",
  "it(",
  "def test_a():\n ",
  "#[test]",
  "@tag :skip\n",
  "expect(\n",
  " ",
  "\n",
  "a",
  "a:",
  "[",
  "if ",
  "=/[",
];
test.each([
  "a.test.js",
  "test_a.py",
  "test/a_test.exs",
  "a.rs",
  "a_test.go",
  "tsconfig.json",
  ".golangci.yml",
  "mix.exs",
  "Makefile",
  "package.json",
  "scripts/verify.sh",
])("%s may be any text at all", (path) => {
  for (const piece of PIECES) {
    const text = piece.repeat(600 / piece.length);
    expect(judge(rewritten(path, text, `${text}\n`)), piece).toEqual([]);
  }
});
