import { describe, expect, test } from "vitest";
import { loadRules } from "../../../src/checks/rules/apply-rules.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";
import { added, edited } from "./changes.ts";

function load(yaml) {
  const root = scratch();
  writeFiles(root, { "rules/own.yml": yaml });
  return loadRules({ root, paths: ["rules"] });
}
const rule = (language, pattern, more = "severity: error") =>
  `id: own\nlanguage: ${language}\nmessage: Not with $A.\n${more}\nrule:\n  pattern: ${pattern}\n`;
const NO_EVAL = rule("js", "eval($A)");
const linesIn = async (rules, change) => (await rules.check([change])).map(({ line }) => line);

test.for([
  ["JavaScript", "eval($A)", "a.mjs", "// eval(y)\neval(x);"],
  ["ts", "eval($A)", "a.ts", "let y: number;\neval(x);"],
  ["tsx", "eval($A)", "a.tsx", "<a />;\neval(x);"],
  ["python", "print($A)", "a.py", "'print(y)'\nprint(x)"],
  ["rust", "$A.unwrap()", "a.rs", "fn a() {\n  x.unwrap();\n}"],
  ["go", "panic($A)", "a.go", "package a\nfunc a() { panic(x) }"],
  ["elixir", "IO.inspect($A)", "a.ex", "# IO.inspect(y)\nIO.inspect(x)"],
])("a rule for %s", async ([language, pattern, path, code]) => {
  expect(await (await load(rule(language, pattern))).check([added(path, code)])).toEqual([
    { rule: "own", path, line: 2, message: "Not with x.", certain: true },
  ]);
});

test.for([
  ["{ any: [{ pattern: eval($A) }, { pattern: exec($A) }] }", ["eval|exec"], "exec(a)"],
  ["{ any: [{ pattern: eval($A) }, { kind: debugger_statement }] }", [], "debugger;"],
  ["{ pattern: $A.run($$$REST), not: { inside: { pattern: safely($B), stopBy: end } } }", ["run"], "a\n  .run()"],
  ["{ kind: call_expression, has: { pattern: caf\u00e9.brew } }", ["brew"], "caf\u00e9.brew()"],
  ["{ pattern: { context: 'class Any { $F = 1 }', selector: field_definition } }", [], "class B { b = 1 }"],
])("the look at the text before parsing loses no match of %s", async ([matcher, mentions, code]) => {
  const rules = await load(`id: own\nlanguage: js\nrule: ${matcher}`);
  expect(rules.definitions.at(-1).mentions).toEqual(mentions);
  expect(await linesIn(rules, added("a.js", code))).toEqual([1]);
});

test("only what the change brought in is reported", async () => {
  const rules = await load(NO_EVAL);
  expect(await linesIn(rules, edited("a.js", "eval(a);", "eval(a);\neval(b);", [2]))).toEqual([2]);
  expect(await linesIn(rules, edited("a.js", "eval(a);", "if (b) {\n  eval(a);\n}", [1, 2, 3]))).toEqual([]);
  expect(await linesIn(rules, edited("a.js", "eval(a);", "eval(a);\neval(a);", [2]))).toEqual([2]);
});

test("a warning, and an error that a comment waives, go to the reviewer", async () => {
  const warned = await (await load(rule("js", "eval($A)", "severity: warning"))).check([added("a.js", "eval(a)")]);
  const waived = await (await load(NO_EVAL)).check([added("a.js", "// ast-grep-ignore: own\neval(a)")]);
  expect([...warned, ...waived].map(({ certain }) => certain)).toEqual([false, false]);
});

test("`files` and `ignores` narrow a rule", async () => {
  const rules = await load(rule("js", "eval($A)", "files: [src/**]\nignores: ['**/old/**']"));
  expect(["src/a.js", "a.js", "src/old/a.js", "src/a.py"].filter(rules.applies)).toEqual(["src/a.js"]);
});

test("an entry with only an id adjusts a built-in rule", async () => {
  const change = added("lib/a.ex", "def a(x), do: String.to_atom(x)\nfield :price, :float");
  const rules = await load("id: no-string-to-atom\nseverity: off\n---\nid: no-float-money\nseverity: warning\n");
  expect(await rules.check([change])).toMatchObject([{ rule: "no-float-money", certain: false }]);
});

test.for(["\r\n", "\r"])("a byte-order mark and lines that end in %j change nothing in a rule file", async (end) => {
  const rules = await load(`\uFEFF# Ours${end}${NO_EVAL.replaceAll("\n", end)}`);
  expect(await linesIn(rules, added("a.js", "eval(a)"))).toEqual([1]);
});

describe("a bad rule is refused with its line", () => {
  test.for([
    [rule("js", "eval($A)", "severty: error"), /own.yml:4: .*severty/],
    [rule("js", "eval($A)", "severity: fatal"), /own.yml:4: severity/],
    [rule("cobol", "A"), /own.yml:2: pawl has no grammar for cobol/],
    [rule("js", "a: b: c"), /own.yml:6: /],
    ["id: own\nlanguage: js\nrule: { kind: nonsense }", /own.yml:3: ast-grep refuses own/],
    ["id: no-float-mony\nseverity: off", /own.yml:1: .*not the id of a built-in rule/],
    [`${NO_EVAL}---\n${NO_EVAL}`, /own.yml:8: the id own is already used/],
  ])("%j", ([yaml, message]) => expect(load(yaml)).rejects.toThrow(message));

  test("and so is a path that does not exist", () =>
    expect(loadRules({ root: scratch(), paths: ["rules"] })).rejects.toThrow("names rules, which does not exist"));
});
