import type { FileChange } from "../../core/changes.ts";
import { mayMatch, type RuleDefinition, type RuleFinding } from "../../profiles/code-rule.ts";

/** Hooks call this on each edit, so the parser is loaded only when a rule could match. */
export async function findViolations(
  changes: readonly FileChange[],
  rules: readonly RuleDefinition[],
): Promise<RuleFinding[]> {
  const findings: RuleFinding[][] = [];
  for (const change of changes) {
    const { path, after = "", addedLines } = change;
    const likely = addedLines.length > 0 ? rules.filter((rule) => mayMatch(rule, path, after)) : [];
    if (likely.length > 0) findings.push((await import("./find-in-change.ts")).findInChange(change, likely));
  }
  return findings.flat();
}
