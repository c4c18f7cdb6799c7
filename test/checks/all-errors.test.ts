import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { errorLister } from "../../src/checks/all-errors.ts";

function idsIn(output) {
  const lister = errorLister((text) => text);
  for (const line of output.split("\n")) lister.read(line);
  return lister.list().map(({ id }) => id);
}

test.for([
  [
    "ESLint",
    (file, line) => `${file}.js\n  ${line}:7  error  'x' is unused  no-unused-vars\n  9:1  warning  Slow  perf\n`,
  ],
  ["tsc", (file, line) => `${file}.ts(${line},7): error TS2322: Type 'number' is not a 'string'.`],
  ["mypy", (file, line) => `${file}.py:${line}: error: Incompatible types\n${file}.py:${line}: note: See line ${line}`],
  ["PHPStan", (file, line) => `/app/${file}.php:${line}:Undefined variable: $x`],
  ["RuboCop", (file, line) => `${file}.rb:${line}:3: C: Style/Not: Use ! instead.\n  not x\n  ^^^`],
  ["Clippy", (file, line) => `error: unused variable: \`x\`\n --> src/${file}.rs:${line}:9\n  |\n${line} | let x;`],
  ["grep", (file, line) => `src/${file}.js:${line}:// TODO`],
  ["grep, of an indented line", (file, line) => `src/${file}.js:${line}:    debugger;`],
  ["gofmt", (file) => `cmd/${file}.go`],
  ["a linter that allows no warning", (file, line) => `${file}.c:${line}:5: warning: unused x\n1 warning.`],
  ["flake8", (file, line) => `./${file}.py:${line}:1: E302 expected 2 blank lines`],
])("an error of %s is the same on another line, and not in another file", ([, print]) => {
  const [here, moved, elsewhere] = [print("a", 3), print("a", 40), print("b", 3)].map(idsIn);
  expect(here).toHaveLength(1);
  expect(moved).toEqual(here);
  expect(elsewhere).not.toEqual(here);
});

test.for(["eslint", "mypy", "prettier", "ruff", "black"])("the recorded output of %s has its errors listed", (name) => {
  expect(idsIn(readFileSync(new URL(`recorded/${name}.txt`, import.meta.url), "utf8"))).not.toEqual([]);
});
