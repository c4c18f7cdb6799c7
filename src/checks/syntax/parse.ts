import { createRequire } from "node:module";
import type { SgNode } from "@ast-grep/napi";
import type { RuleDefinition } from "../../profiles/code-rule.ts";
import { LANGUAGE_NAMES, LANGUAGES, type Language } from "../../profiles/languages.ts";

// Importing a CommonJS package makes Node load a lexer for it first, which hooks would wait for.
const require = createRequire(import.meta.url);
const astGrep = (): typeof import("@ast-grep/napi") => require("@ast-grep/napi");

let wanted: readonly Language[] = LANGUAGE_NAMES;
let registered = false;

/** Nothing is loaded until the first call, so any module may import this one. */
export function parseCode(language: Language, text: string): SgNode {
  if (!registered && "grammar" in LANGUAGES[language]) registerGrammars();
  return astGrep().parse(language, text).root();
}

export const matchesOf = (tree: SgNode, { rule, constraints, utils, transform }: RuleDefinition): SgNode[] =>
  tree.findAll({ rule, constraints, utils, transform });

/** For a short-lived process that knows all that it will parse. */
export function loadOnly(languages: readonly Language[]): void {
  wanted = languages;
}

/** ast-grep heeds only a process's first registration, so that one must name every grammar that will be used. */
function registerGrammars(): void {
  const grammars = wanted.flatMap((name) => {
    const language = LANGUAGES[name];
    return "grammar" in language ? [[name, { ...require(language.grammar) }]] : [];
  });
  astGrep().registerDynamicLanguage(Object.fromEntries(grammars));
  registered = true;
}
