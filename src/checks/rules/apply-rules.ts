import type { FileChange } from "../../core/changes.ts";
import type { RuleDefinition, RuleFinding } from "../../profiles/code-rule.ts";
import { BUILT_IN } from "./built-in.ts";
import { covers } from "./covers.ts";
import { findViolations } from "./violations.ts";

export type { RuleFinding };

export interface CodeRules {
  definitions: readonly RuleDefinition[];
  /** Whether any rule could have something to say about this file. */
  applies(path: string): boolean;
  /** What the rules find on the changed lines, by file and line. */
  check(changes: readonly FileChange[]): Promise<RuleFinding[]>;
}

/** The built-in rules and the user's. */
export async function loadRules({ root, paths }: { root: string; paths: readonly string[] }): Promise<CodeRules> {
  const definitions = paths.length > 0 ? (await import("./read-rules.ts")).readRules(root, paths) : BUILT_IN;
  return {
    definitions,
    applies: (path) => definitions.some((rule) => covers(rule, path)),
    check: (changes) => findViolations(changes, definitions),
  };
}
