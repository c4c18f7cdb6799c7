import { createRequire } from "node:module";
import type { SgNode } from "@ast-grep/napi";
import type { RuleDefinition } from "../../profiles/code-rule.ts";
import { LANGUAGES, type Language } from "../../profiles/languages.ts";

const require = createRequire(import.meta.url);
// Importing a CommonJS package makes Node load a lexer for it first, which hooks would wait for.
const { parse, registerDynamicLanguage }: typeof import("@ast-grep/napi") = require("@ast-grep/napi");
let missing: Map<string, string> | undefined;

export function parseCode(language: Language, text: string): SgNode {
  missing ??= registerGrammars();
  return parse(language, text).root();
}

export const matchesOf = (tree: SgNode, { rule, constraints, utils, transform }: RuleDefinition): SgNode[] =>
  tree.findAll({ rule, constraints, utils, transform });

/** The package to install before this language can be parsed, if there is one. */
export function missingGrammar(language: Language): string | undefined {
  missing ??= registerGrammars();
  return missing.get(language);
}

/** ast-grep heeds only a process's first registration, so that one must name every grammar there is. */
function registerGrammars(): Map<string, string> {
  const found: Parameters<typeof registerDynamicLanguage>[0] = {};
  const absent = new Map<string, string>();
  for (const [name, language] of Object.entries(LANGUAGES)) {
    if (!("grammar" in language)) continue;
    try {
      found[name] = { ...require(language.grammar) };
    } catch {
      absent.set(name, language.grammar);
    }
  }
  registerDynamicLanguage(found);
  return absent;
}
