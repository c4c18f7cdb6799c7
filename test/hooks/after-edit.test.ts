import { expect, test } from "vitest";
import { loadRules } from "../../src/checks/rules/apply-rules.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { bash, hooked, runHook, tool } from "./hooked.ts";

const format = {
  name: "format",
  tier: "task",
  run: "! grep -q '\t' {files}",
  fix: "untab {files}",
  when: ["**/*.txt"],
};

test("an unformatted file is reported with its fix, whatever its name", () => {
  const { after, write, git } = hooked({ context: { checks: [format] } });
  write({ "a $(touch x).txt": "\t", "good.txt": "fine", "other.md": "\t" });
  expect(after(tool("Write", "a $(touch x).txt"))).toMatch(/NEEDS FORMAT.*untab 'a \$\(touch x\)\.txt'$/);
  expect(git("ls-files", "--others", "x")).toBe("");
  expect(after(tool("Write", "good.txt"))).toBeUndefined();
  expect(after(tool("Write", "other.md"))).toBeUndefined();
});

test("a formatter that is missing says nothing about the file", () => {
  const { after } = hooked({
    context: { checks: [{ ...format, run: "no-such-formatter {files}" }] },
    files: { "a.txt": "" },
  });
  expect(after(tool("Edit", "a.txt"))).toBeUndefined();
});

test("a newly broken rule is given with its line, and an old one is not", () => {
  const old = "defmodule A do\n  def a(x), do: String.to_atom(x)\n";
  const { after, write } = hooked({ files: { "lib/a.ex": `${old}end\n` } });
  write({ "lib/a.ex": `${old}  def b(y), do: String.to_atom(y)\nend\n` });
  expect(after(tool("Edit", "lib/a.ex"))).toMatch(/^pawl: lib\/a\.ex:3 breaks the rule no-string-to-atom\. .*$/);
});

test("the user's own rules apply, also to a file that a command wrote", async () => {
  const rule = "id: no-eval\nlanguage: js\nseverity: error\nmessage: Parse it.\nrule: { pattern: eval($A) }\n";
  const root = scratch();
  writeFiles(root, { "rules/eval.yml": rule });
  const { after, write } = hooked({ context: { rules: (await loadRules({ root, paths: ["rules"] })).definitions } });
  write({ "a.js": "\neval(text)\n" });
  expect(after(bash("cat b > a.js"))).toBe("pawl: a.js:2 breaks the rule no-eval. Parse it.");
});

test("a sensitive file brings the security checklist", () => {
  const { after } = hooked({ context: null, files: { "lib/user_auth.ex": "", "lib/author.ex": "" } });
  expect(after(tool("Edit", "lib/user_auth.ex"))).toContain("- Authorize in every handle_event");
  expect(after(tool("Read", "lib/user_auth.ex"))).toBeUndefined();
  expect(after(tool("Edit", "lib/author.ex"))).toBeUndefined();
});

test.each([
  ["a.ex", "String.to_atom(name)", ["lang-elixir", "napi"]],
  ["b.ex", "1 + 1", []],
  ["a.test.js", "it.skip()", []],
])("an edit to %s loads only the parsers that a rule needs", (name, text, parsers) => {
  const path = `lib/${name}`;
  const repo = hooked({ files: { [path]: text }, env: { NODE_DEBUG: "module" } });
  const { stderr } = runHook("PostToolUse", JSON.stringify({ cwd: repo.root, ...tool("Edit", path) }), repo);
  expect([...new Set(stderr.match(/(?<=REQUEST @ast-grep\/)(?:lang-\w+|napi(?= ))/g))].sort()).toEqual(parsers);
});
