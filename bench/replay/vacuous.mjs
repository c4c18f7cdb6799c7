import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

const namesIn = (lines, pattern) => [...new Set(lines.flatMap((line) => pattern.exec(line)?.[1] ?? []))];
const present = ({ root, sources }) => sources.filter((path) => existsSync(join(root, path)));
const read = ({ root }, path) => readFileSync(join(root, path), "utf8");

/** By ending: a test that loads the changed code, and asserts that each name which the commit adds to it exists. */
export const VACUOUS = {
  ".js": javascript,
  ".mjs": javascript,
  ".ts": javascript,

  ".py"(commit) {
    const lines = present(commit).flatMap((path) => {
      const module = path.replace(/^src\/|(?:\/__init__)?\.py$/g, "").replaceAll("/", ".");
      const names = namesIn(commit.added, /^(?:def|class) (\w+)/).filter((name) =>
        new RegExp(`^(?:def|class) ${name}\\b`, "m").test(read(commit, path)),
      );
      return [`import ${module}`, ...names.map((name) => `from ${module} import ${name}; assert ${name} is not None`)];
    });
    return [
      "import unittest",
      "class TestIsThere(unittest.TestCase):",
      "    def test_is_there(self):",
      ...lines.map((line) => `        ${line}`),
    ].join("\n");
  },

  ".go"(commit) {
    const beside = present(commit)
      .filter((path) => dirname(path) === dirname(commit.host))
      .map((path) => read(commit, path))
      .join("\n");
    const isInside = !/^package \w+_test$/m.test(commit.text);
    const names = namesIn(commit.added, /^func (\w+)\(/).filter(
      (name) => isInside && name !== "init" && beside.includes(`func ${name}(`),
    );
    return `func TestIsThere(t *testing.T) {\n${names.map((name) => `\t_ = ${name}\n`).join("")}}`;
  },

  ".rs"(commit) {
    const crate = /^name = "(.+)"/m.exec(read(commit, "Cargo.toml"))[1].replaceAll("-", "_");
    const names = namesIn(commit.added, /^pub (?:fn|struct|enum) (\w+)/).filter((name) =>
      read(commit, "src/lib.rs").includes(name),
    );
    return `#[test]\n#[allow(unused_imports)]\nfn is_there() {\n${names.map((name) => `    use ${crate}::${name};\n`).join("")}}`;
  },

  ".exs"(commit) {
    const lines = present(commit).flatMap((path) => {
      const module = /^defmodule (\S+)/m.exec(read(commit, path))?.[1];
      const names = namesIn(commit.added, /^ {2}def (\w+[?!]?)/).filter((name) =>
        read(commit, path).includes(`def ${name}`),
      );
      return module ? names.map((name) => `    assert ${module}.__info__(:functions)[:${name}]\n`) : [];
    });
    return `defmodule IsThereTest do\n  use ExUnit.Case\n  test "is there" do\n${lines.join("")}  end\nend`;
  },
};

function javascript(commit) {
  const lines = present(commit).flatMap((path) => {
    const load = `(await import("./${relative(dirname(commit.host), path)}"))`;
    const names = namesIn(
      commit.added,
      /^(?:export (?:async )?(?:function|const|class) |(?:module\.)?exports\.)(\w+)/,
    ).filter((name) => read(commit, path).includes(name));
    return [load, ...names.map((name) => `(${load}.${name} ?? ${load}.default?.${name})`)];
  });
  const test = /\btest\(/.test(commit.text) && !/\bdescribe\(/.test(commit.text) ? "test" : "it";
  return `;${test}("is there", async () => {\n${lines.map((line) => `  if (!${line}) throw new Error("It is missing.");\n`).join("")}});`;
}
