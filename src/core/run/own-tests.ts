import type { FileChange } from "../changes.ts";
import type { TestResult } from "../proof/results.ts";
import { roleOf } from "../proof/test-files.ts";

/** Whether a change added or edited this test. Adding another test to its file does not make it the task's. */
export function isOwnTest({ file, name }: TestResult, changes: readonly FileChange[]): boolean {
  // Go gives a package's folder, and some runners no file at all.
  const homes = changes.filter(
    ({ path }) =>
      path === file || (roleOf(path) === "test" && (file === "" || file === "." || path.startsWith(`${file}/`))),
  );
  const title = titleOf(name);
  return homes.some(({ path, before, after }) =>
    path === file && (before === undefined || title === "") ? true : textOf(title, before) !== textOf(title, after),
  );
}

/** The name as its source has it: without its groups, its class, its arguments or the number of its repeat. */
const titleOf = (name: string): string =>
  (name.split(" > ").at(-1) ?? "")
    .replace(/ #\d+$| with data set .*/, "")
    .replace(/^(?:[\w.]+(?:\.|::))?(\w+)(?:[[(/].*)?$/, "$1");

/** Each line that names it, with the lines under that one which are indented further. */
function textOf(title: string, source = ""): string {
  const named = new RegExp(`(?<!\\w)${title.replace(/\W/g, "\\$&")}(?!\\w)`);
  const kept: string[] = [];
  let depth = Number.POSITIVE_INFINITY;
  for (const line of title ? source.split("\n") : []) {
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    // A brace may have a line of its own.
    if (indent <= depth && line.trim() !== "{") depth = named.test(line) ? indent : Number.POSITIVE_INFINITY;
    if (indent >= depth) kept.push(line.trim());
  }
  return kept.join("\n");
}
