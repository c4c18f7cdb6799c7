import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadRules } from "../checks/rules/apply-rules.ts";
import type { FileChange } from "../core/changes.ts";

const MOST_SHOWN = 20;

/** What the code rules find in these files, less what the last commit already had. */
export async function brokenRules(paths: string[], root: string, rulePaths: string[]): Promise<string[]> {
  const rules = await loadRules({ root, paths: rulePaths });
  const whole = paths.map((path): FileChange => {
    const after = readFileSync(join(root, path), "utf8");
    return { path, status: "modified", after, addedLines: after.split("\n").map((_, at) => at + 1) };
  });
  // Most edits break no rule, and need no git.
  if ((await rules.check(whole)).length === 0) return [];
  const { spawnSync } = await import("node:child_process");
  const committed = (path: string) =>
    spawnSync("git", ["cat-file", "blob", `HEAD:${path}`], { cwd: root, encoding: "utf8" }).stdout ?? "";
  const findings = await rules.check(whole.map((change) => ({ ...change, before: committed(change.path) })));
  return findings
    .slice(0, MOST_SHOWN)
    .map(
      ({ path, line, rule, message, certain }) =>
        `pawl: ${path}:${line} ${certain ? "breaks" : "may break"} the rule ${rule}. ${message}`,
    );
}
