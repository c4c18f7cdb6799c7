import type { SgNode } from "@ast-grep/napi";
import { type Span, spanOf } from "../../syntax/nodes.ts";

export interface Edit extends Span {
  text: string;
}

/** Something that a file gives a name to. */
export interface Named {
  /** A `scope` is a class, a module, a type or the like. A `call` runs as the file loads, and is named by its text. */
  kind: "function" | "value" | "scope" | "import" | "call";
  name: string;
  /** What tells it from another of the same name, such as an arity or a receiver. */
  qualifier?: string;
  /** What is swapped when it has changed. Default: the node that was found. */
  node?: SgNode;
  /** The statement that holds it. Default: `node`. */
  statement?: SgNode;
  /** The code that declares it by itself. Default: the statement. */
  alone?: string;
  /** Makes a function return nothing, or a zero value. Missing where it has no body, or its type has no zero. */
  emptying?: Edit[];
  /** Its documentation, or the empty place for it. */
  doc?: Span;
}

/** What proof needs to know of one language. */
export interface Grammar {
  /** The kinds of node to give to `named`. */
  kinds: string[];
  named(node: SgNode, path: string): Named | undefined;
  /** For a compiled language: the old behaviour behind the new signature, which the new tests need. */
  restoreBody?(old: SgNode, now: SgNode): Edit[];
  fileDoc?(root: SgNode): Span | undefined;
  /** Finds a test in documentation. */
  doctest?: RegExp;
  /** The tests that are kept in a source file. */
  tests?(root: SgNode): Span[];
}

export const insertAt = (index: number, text: string): Edit => ({ start: index, end: index, text });
export const before = (node: SgNode): Span => ({ start: spanOf(node).start, end: spanOf(node).start });

/** Straight after a block's opening brace. The old body stays, so that no import or variable becomes unused. */
export const atStartOf = (block: SgNode, text: string): Edit => insertAt(spanOf(block).start + 1, ` ${text} `);

/** A call at the top of a file, such as one that registers a route. `nothing` stands in its place when it is taken out. */
export function loadTimeCall(statement: SgNode, nothing: string): Named | undefined {
  if (statement.parent()?.parent() || !/^call(?:_expression)?$/.test(String(statement.child(0)?.kind())))
    return undefined;
  return {
    kind: "call",
    name: statement.text().replace(/\s+|;$/g, ""),
    emptying: [{ ...spanOf(statement), text: nothing }],
  };
}

export const statementsIn = (block: SgNode | null | undefined): SgNode[] =>
  block?.namedChildren().filter((child) => !String(child.kind()).endsWith("comment")) ?? [];
