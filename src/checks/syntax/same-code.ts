import type { SgNode } from "@ast-grep/napi";
import { wordsOutsideComments } from "./comment-styles.ts";
import { flatten, isComment, kindOf, parseFile } from "./nodes.ts";

/** Comments that a compiler or the system obeys. */
const DIRECTIVE = /^(?:#!|\/\/go:|\/\/\/ *<reference)/;
const TEXT = /^(?:(?:template_)?string|\w*string_literal|charlist|sigil|regex)$/;
/** A formatter adds and drops these around a node, and the shape of the tree says the same. */
const WRAPPER = /^(?:parenthesized_expression|formal_parameters|import_spec_list)$/;

/** Whether two texts of a file differ only in comments, documentation strings and layout. False in an unknown language. */
export function sameCode(path: string, before: string, after: string): boolean {
  const old = codeOf(path, before);
  const now = old && codeOf(path, after);
  return now !== undefined && old?.length === now.length && old.every((word, at) => word === now[at]);
}

function codeOf(path: string, text: string): string[] | undefined {
  const root = parseFile(path, text);
  if (!root) return wordsOutsideComments(path, text);
  return flatten(root.children(), (node) => expand(node, path));
}

/** The nesting is kept with the words, since in Python it is all that indentation leaves. */
function expand(node: SgNode, path: string): (SgNode | string)[] {
  const kind = kindOf(node);
  if (isComment(kind)) return DIRECTIVE.test(node.text()) ? [node.text().trim()] : [];
  if (isDocumentation(node, kind) || isOptional(node, kind, path)) return [];
  if (TEXT.test(kind)) return [withPlainQuotes(node.text())];
  if (WRAPPER.test(kind) || kind === "import_from_statement") return node.namedChildren();
  const children = node.children();
  if (children.length > 0) return [`(${kind}`, ...children, ")"];
  return node.text().match(/\S+/g) ?? [];
}

function isDocumentation(node: SgNode, kind: string): boolean {
  if (kind === "unary_operator") return /^@(?:module|type)?doc\b/.test(node.text());
  // Only Python's strings start with this node: in JavaScript a bare string is a directive.
  return kind === "expression_statement" && !node.child(1) && node.child(0)?.child(0)?.kind() === "string_start";
}

function isOptional(node: SgNode, kind: string, path: string): boolean {
  if (kind === ";") return !path.endsWith(".rs");
  // Only in a Rust macro does the tree not show what a comma parts.
  if (kind === ",") return node.parent()?.kind() !== "token_tree" || !node.next()?.next();
  return kind === "line_continuation" || kind === "empty_statement";
}

const withPlainQuotes = (text: string) => text.replace(/^(\w*)'(.*)'$/s, '$1"$2"');
