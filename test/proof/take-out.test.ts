import { describe, expect, test } from "vitest";
import { readChange } from "../../src/checks/proof/change.ts";
import { roleOf } from "../../src/core/proof/test-files.ts";

const edit = (path, before, after) => ({
  path,
  before,
  after,
  status: before === undefined ? "added" : "modified",
  addedLines: after.split("\n").flatMap((line, at) => (before?.includes(line) ? [] : at + 1)),
});
const textOf = (change, variant) => [...change.recipeFor(variant).texts.values()].join("\n").replace(/[ \t]+$/gm, "");

test.for([
  [
    "test",
    "test/a.js tests/data/a.json a.test.tsx a_test.go conftest.py pkg/testdata/.env src/tests.rs spec/a_spec.rb",
  ],
  ["test", "src/test/java/A.java CartTest.php Shop.Tests/A.cs __snapshots__/a.snap test/golden/a.md test.js"],
  ["source", "src/a.js latest/a.js src/contest.py lib/a.html.heex data/rates.json value.txt src/history.py"],
  ["prose", "README.md docs/conf.py CHANGES.rst CHANGELOG specs/001-cart/spec.md test/README.md"],
  ["tooling", "package.json web/tsconfig.json .github/workflows/test.yml Cargo.lock vitest.config.ts go.mod"],
])("%s: %s", ([role, paths]) => {
  expect(paths.split(" ").filter((path) => roleOf(path) !== role)).toEqual([]);
});

describe("with the change taken out and its names kept", () => {
  const emptied = (path, before, after, tests = "") =>
    textOf(readChange([edit(path, before, after), edit("test/t.txt", undefined, tests)]), { source: "emptied" });

  test("JavaScript behaves as it did, and its new functions return nothing", () => {
    const before = `const { sep } = require("path");
const RATE = 1;
function helper(a) { return a + sep; }
class Cart { total(a) { return helper(a * RATE); } }
module.exports = { Cart };`;
    const after = `const RATE = 2;
const twice = (a) => a * RATE;
class Cart { total(a) { return twice(a); } get size() { return 3; } }
function make() { return { one() { return 1; } }; }
module.exports = { Cart, twice, make };`;
    const module = {};
    new Function("module", "require", emptied("a.js", before, after, "twice"))(module, () => ({ sep: "/" }));
    const { Cart, twice, make } = module.exports;
    expect([new Cart().total(4), new Cart().size, twice(1), make()]).toEqual(["4/", undefined, undefined, undefined]);
  });

  test("a new route is gone, and a wrapped function is empty", () => {
    const after = 'app.use(json());\napp.get("/cart", (q, s) => s.end());\nexport const view = memo(() => 1);';
    expect(emptied("a.js", "app.use(json());", after, "view cart")).toBe(
      "app.use(json());\n;\nexport const view = memo(() => !0 ? undefined : 1);",
    );
  });

  test("a method that a factory gains still exists", () => {
    const text = emptied(
      "a.ts",
      "export const f = () => ({});",
      "export const f = () => ({ g(): number { return 1 } });",
      "g",
    );
    expect(text).toContain("g(): number { if (!0) return undefined as never;");
  });

  test("Python gets back an import that the old body needs", () => {
    const before = "import os, re\n\ndef a():\n    return re.compile('')\n";
    const after =
      'import os\n\ndef a():\n    return b()\n\nclass C:\n\tdef b(s):\n\t\t"""Doc."""\n\t\tyield 1\n\tdef c(s): return 2\n';
    expect(emptied("a.py", before, after)).toBe(
      `import os\nimport re\n\ndef a():\n    return re.compile('')\n\nclass C:\n\tdef b(s):\n\t\t"""Doc."""\n\t\treturn\n\t\tyield 1\n\tdef c(s): return; return 2\n`,
    );
  });

  test("Go keeps each new body as dead code, so that it compiles", () => {
    const after = "package a\nfunc A(n int) int { return 2 }\nfunc (t *T) B() (*T, error) { return t, nil }\n";
    expect(emptied("a.go", "package a\nfunc A() int { return 1 }\n", after)).toBe(
      "package a\nfunc A(n int) int { { return 1 }; return *new(int);  return 2 }\nfunc (t *T) B() (*T, error) { return *new(*T), *new(error);  return t, nil }\n",
    );
  });

  test("Elixir gets back a clause that was removed", () => {
    const before = "defmodule A do\n  def f(0), do: 0\n  def f(n), do: n\nend\n";
    const after = "defmodule A do\n  def f(n), do: g(n)\n  def g(n), do: n\nend\n";
    expect(emptied("a.ex", before, after)).toBe(
      "defmodule A do\n  def f(0), do: 0\n  def f(n), do: n\n  def g(n), do: (if Process.get(:pawl) do\nn\nend)\nend\n",
    );
  });
});

test("the added functions are those that can be emptied: not moved ones, tests, or those with no zero value", () => {
  const moved = "fn moved() -> u8 { 1 }\n";
  const added = "fn sum() -> Result<u8, E> { Ok(1) }\nfn make() -> Cart { Cart }\n#[test]\nfn t() { sum(); }\n";
  const change = readChange([edit("src/a.rs", moved, ""), edit("src/b.rs", undefined, moved + added)]);
  expect(change.functions).toEqual(["src/b.rs:2 sum"]);
  expect(textOf(change, { functions: change.functions })).toContain("{ if true { return Ok(0); }  Ok(1) }");
});

describe("tests inside a source file", () => {
  const rust = (value, expected) =>
    `/// \`\`\`\n/// assert_eq!(f(), ${expected});\n/// \`\`\`\npub fn f() -> u8 { ${value} }\n#[cfg(test)]\nmod tests { const E: u8 = ${expected}; }`;
  const python = (value, expected) => `def f():\n    """\n    >>> f()\n    ${expected}\n    """\n    return ${value}`;
  const elixir = (value, expected) =>
    `defmodule A do\n  @doc """\n  iex> A.f()\n  ${expected}\n  """\n  def f, do: ${value}\nend`;

  test.for([
    ["a.rs", rust],
    ["a.py", python],
    ["a.ex", elixir],
  ])("are swapped apart from the code of %s", ([path, file]) => {
    const change = readChange([edit(path, file(1, 1), file(2, 2))]);
    const tidy = (text) => text.replace(/\n+/g, "\n").trim();
    expect(tidy(textOf(change, { oldTests: true }))).toBe(file(2, 1));
    expect(tidy(textOf(change, { source: "old" }))).toBe(file(1, 2));
    expect(readChange([edit(path, file(1, 1), file(1, 2))])).toMatchObject({ sources: [], tests: [{ path }] });
  });
});

test("with no grammar, the whole file is taken out, and a comment is no change", () => {
  const change = readChange([edit("a.rb", "x = 1", "x = 2"), edit("b.rb", "y = 1", "# Why.\ny = 1")]);
  expect([change.sources, change.isParsed, change.recipeFor({ source: "old" }).old]).toEqual([
    ["a.rb"],
    false,
    ["a.rb"],
  ]);
});
