import type { Rule, SgNode } from "@ast-grep/napi";
import { findAll, kindOf, textOf, where } from "../../syntax/nodes.ts";
import { arityOf, beforeMessage, type Outline, present } from "./outline.ts";

const calls = (callee: RegExp) => where("call_expression", callee, "function");
const TEST_NAME = /^(?:Test|Fuzz|Example)(?:[^a-z]|$)/;
const FAILS: Rule = { kind: "statement_list", has: where("expression_statement", /^[tb]\.(?:Error|Fatal|Fail)/) };
const ARITIES: [RegExp, number][] = [
  [/\.(?:Equal|NotEqual|Len|Contains|ErrorIs)$/, 3],
  [/\.(?:True|False|Nil|NoError)$/, 2],
];

export function goOutline(root: SgNode): Outline {
  const functions = ["function_declaration", "method_declaration"].map((kind) => where(kind, TEST_NAME, "name"));
  return {
    tests: findAll(root, ...functions).map((node) => ({ node, name: textOf(node, "name") })),
    assertions: findAll(
      root,
      { kind: "if_statement", has: { field: "consequence", has: FAILS } },
      { ...calls(/^(?:assert|require)\.\w+$/), not: calls(/\.New$/) },
      ...["short_var_declaration", "assignment_statement"].map((kind) => where(kind, /^(?:want|expected)\w*$/, "left")),
      where("var_spec", /^(?:want|expected)/, "name"),
    ).map(judged),
    tables: findAll(root, where("composite_literal", /^(?:\[\]|map\[string\])(?:struct|\w*[cC]ase)\b/, "type")),
    skips: findAll(root, calls(/^[tb]\.Skip(?:f|Now)?$/), {
      kind: "source_file",
      has: where("comment", /^\/\/(?:go:build| \+build) /),
    }),
    focuses: [],
    escapes: findAll(
      root,
      where("return_statement", /^return$/),
      calls(/^recover$/),
      where("if_statement", /^false$/, "condition"),
    ),
  };
}

/** A package's tests run only if its `TestMain` runs them, or hands `m` to something that does. */
export const hasIdleTestMain = (root: SgNode): boolean =>
  findAll(root, {
    ...where("function_declaration", /^TestMain$/, "name"),
    not: { has: { field: "body", has: { ...where("identifier", /^m$/), stopBy: "end" } } },
  }).length > 0;

/** The block of an `if` holds only the message. */
function judged(node: SgNode): SgNode[] {
  if (kindOf(node) === "if_statement")
    return present([node.child(0), node.field("initializer"), node.field("condition")]);
  if (kindOf(node) !== "call_expression") return [node];
  const arity = arityOf(textOf(node, "function"), ARITIES);
  return present([node.field("function"), ...beforeMessage(node.field("arguments"), arity)]);
}
