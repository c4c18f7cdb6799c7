import type { FileChange } from "../../core/changes.ts";
import { languageOf } from "./languages.ts";
import type { RuleFinding } from "./rule.ts";

export type { RuleFinding };

export interface CodeRules {
  /** Whether any rule could have something to say about this file. */
  applies(path: string): boolean;
  /** What the rules find on the changed lines, by file and line. */
  check(changes: readonly FileChange[]): Promise<RuleFinding[]>;
}

/** The built-in rules and the user's. Hooks call this on each edit, so all that is heavy waits until it is needed. */
export async function loadRules({ root, paths }: { root: string; paths: readonly string[] }): Promise<CodeRules> {
  const configured = paths.length > 0 ? await (await import("./read-rules.ts")).readRules(root, paths) : undefined;
  const applies = (path: string) =>
    configured ? configured.some((rule) => rule.covers(path)) : languageOf(path) === "elixir";

  return {
    applies,
    async check(changes) {
      const edited = changes.filter(({ path, after, addedLines }) => after && addedLines.length > 0 && applies(path));
      if (edited.length === 0) return [];
      const { findInChange } = await import("./find-in-change.ts");
      const rules = configured ?? (await import("./built-in.ts")).BUILT_IN;
      return edited.flatMap((change) => findInChange(change, rules));
    },
  };
}
