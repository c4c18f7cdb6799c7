import type { SgNode } from "@ast-grep/napi";
import { flatten, isComment, kindOf } from "../syntax/nodes.ts";

const TEXT = /^(?:(?:template_)?string|\w*(?:string|char|rune)_literal|regex|sigil|charlist|char)$/;
const PUNCTUATION = /^[()[\]{},;\\]?$/;

export const isText = (kind: string): boolean => TEXT.test(kind);

/** What is left of some code once all that a formatter may change is gone. Text is in double quotes. */
export const tokens = (nodes: SgNode[]): string[] => flatten(nodes, expand);

function expand(node: SgNode): (SgNode | string)[] {
  const kind = kindOf(node);
  if (isComment(kind)) return [];
  if (isText(kind) && node.isNamed()) return [isPlainKey(node) ? unquoted(node) : `"${unquoted(node)}"`];
  const children = node.children();
  if (children.length > 0) return children;
  const text = node.text().trim().replace(/\s+/g, " ");
  if (PUNCTUATION.test(text)) return [];
  // Elixir's grammar makes one leaf of `key:` and of `Shop.Stock`.
  if (kind === "keyword" || kind === "alias") return text.split(/([.:])/).filter(Boolean);
  return [/^\d/.test(text) ? plainNumber(text) : text];
}

export const unquoted = (node: SgNode): string =>
  node
    .text()
    .replace(/^~?[a-z]{1,2}(?=["'])|["'`\\]/gi, "")
    .replace(/\n\s*/g, "\n");

/** JavaScript's formatters add and drop the quotes around a key. Python's strings have other children. */
const isPlainKey = (node: SgNode) =>
  /^.[a-zA-Z_$][\w$]*.$/.test(node.text()) &&
  node.child(1)?.kind() === "string_fragment" &&
  node.next()?.kind() === ":";

const plainNumber = (text: string) =>
  text
    .replaceAll("_", "")
    .replace(/(?<=\.\d{1,30}?)0{1,30}$/, "")
    .toLowerCase();
