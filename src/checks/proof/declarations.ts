import type { SgNode } from "@ast-grep/napi";
import { type Language, languageOf } from "../../profiles/languages.ts";
import { findAll, type Span, spanOf } from "../syntax/nodes.ts";
import { parseCode } from "../syntax/parse.ts";
import { elixir } from "./grammars/elixir.ts";
import { go } from "./grammars/go.ts";
import type { Edit, Grammar, Named } from "./grammars/grammar.ts";
import { javascript, typescript } from "./grammars/javascript.ts";
import { python } from "./grammars/python.ts";
import { rust } from "./grammars/rust.ts";

const GRAMMARS: Partial<Record<Language, Grammar>> = {
  javascript,
  typescript,
  tsx: typescript,
  python,
  go,
  rust,
  elixir,
};

export interface Declaration extends Named, Span {
  node: SgNode;
  statement: SgNode;
  /** The same for the same thing in two versions of a file. The clauses of a function share one. */
  key: string;
  members: Declaration[];
}

/** A source file, as far as proof needs to understand it. */
export interface Source {
  path: string;
  text: string;
  grammar: Grammar;
  /** Without the tests. */
  members: Declaration[];
  tests: Span[];
  doc?: Span;
}

export function grammarOf(path: string): Grammar | undefined {
  const language = languageOf(path);
  return language && !/eex$|\.d\.[cm]?ts$|\.pyi$/.test(path) ? GRAMMARS[language] : undefined;
}

export function readSource(path: string, text: string): Source | undefined {
  const [language, grammar] = [languageOf(path), grammarOf(path)];
  if (!language || !grammar) return undefined;
  const root = parseCode(language, text);
  const tests = grammar.tests?.(root) ?? [];
  const members: Declaration[] = [];
  const open: (Declaration & { isLocal: boolean })[] = [];

  for (const found of findAll(root, ...grammar.kinds.map((kind) => ({ kind })))) {
    const span = spanOf(found);
    if (tests.some(({ start, end }) => start <= span.start && span.start < end)) continue;
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= span.start) open.pop();
    const holder = open.at(-1);
    const named = grammar.named(found, path);
    // A function's variables are its own affair.
    if (!named || holder?.kind === "call" || (holder?.isLocal && named.kind !== "function")) continue;
    const { node = found, statement = node, kind, name, qualifier = "" } = named;
    const key = `${holder?.key ?? ""} ${qualifier}${name}`;
    const isLocal = kind === "function";
    const declaration = { ...named, ...spanOf(node), node, statement, key, members: [], isLocal };
    (holder?.members ?? members).push(declaration);
    if (kind !== "import") open.push(declaration);
  }
  return { path, text, grammar, members, tests, doc: grammar.fileDoc?.(root) };
}

export const everyDeclaration = (members: Declaration[] = []): Declaration[] =>
  members.flatMap((member) => [member, ...everyDeclaration(member.members)]);

export function byKey(declarations: Declaration[]): Map<string, Declaration[]> {
  const groups = new Map<string, Declaration[]>();
  for (const each of declarations) (groups.get(each.key) ?? groups.set(each.key, []).get(each.key))?.push(each);
  return groups;
}

/** An edit that starts inside an earlier one is dropped. */
export function applyEdits(text: string, edits: Edit[]): string {
  let [result, done] = ["", 0];
  for (const edit of edits.toSorted((one, other) => one.start - other.start || one.end - other.end)) {
    if (edit.start < done) continue;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** A line break, and the indentation of the line that holds `index`. */
export const newLineAt = (text: string, index: number): string =>
  `\n${/^[\t ]*/.exec(text.slice(text.lastIndexOf("\n", index - 1) + 1, index))}`;

export const wordsIn = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}_$]+/gu));

/** Without the `?`, `!` or `#` that a name may have, and of a dotted name the last part. */
export const wordOf = (name: string): string => [...wordsIn(name)].at(-1) ?? name;
