import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findViolations } from "../checks/rules/violations.ts";
import { loadOnly } from "../checks/syntax/parse.ts";
import type { FileChange } from "../core/changes.ts";
import type { RuleDefinition } from "../profiles/code-rule.ts";
import { languageOf } from "../profiles/languages.ts";

const MOST_SHOWN = 20;

/** What the code rules find in these files, less what the last commit already had. */
export async function brokenRules(paths: string[], root: string, rules: readonly RuleDefinition[]): Promise<string[]> {
  loadOnly(paths.flatMap((path) => languageOf(path) ?? []));
  const changes = paths.map((path): FileChange => {
    const after = readFileSync(join(root, path), "utf8");
    return {
      path,
      status: "modified",
      after,
      addedLines: after.split("\n").map((_, at) => at + 1),
      // Most edits break no rule, and need no git.
      get before() {
        return committed(root, path);
      },
    };
  });
  return (await findViolations(changes, rules))
    .slice(0, MOST_SHOWN)
    .map(
      ({ path, line, rule, message, certain }) =>
        `pawl: ${path}:${line} ${certain ? "breaks" : "may break"} the rule ${rule}. ${message}`,
    );
}

function committed(root: string, path: string): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync("git", ["cat-file", "blob", `HEAD:${path}`], { cwd: root, encoding: "utf8" }).stdout ?? "";
}
