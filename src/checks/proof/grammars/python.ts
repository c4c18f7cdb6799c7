import type { SgNode } from "@ast-grep/napi";
import { kindOf, type Span, spanOf, textOf } from "../../syntax/nodes.ts";
import { before, type Edit, type Grammar, insertAt, loadTimeCall, type Named, statementsIn } from "./grammar.ts";

const DOES_NOTHING = /^(?:pass|\.\.\.|return(?: None)?|raise NotImplementedError\b.*)$/s;

export const python: Grammar = {
  kinds: [
    "function_definition",
    "class_definition",
    "assignment",
    "expression_statement",
    "dotted_name",
    "aliased_import",
  ],
  named,
  fileDoc: docOf,
  doctest: />>> /,
};

function named(node: SgNode): Named | undefined {
  const kind = kindOf(node);
  const parent = node.parent() ?? node;
  if (kind === "expression_statement") return loadTimeCall(node, "pass");
  if (kind === "assignment") {
    const value = node.field("right");
    return value ? { kind: "value", name: textOf(node, "left"), node: value, statement: parent } : undefined;
  }
  if (!kind.endsWith("_definition")) return imported(node, parent);
  const body = node.field("body");
  const whole = {
    name: textOf(node, "name"),
    node: kindOf(parent) === "decorated_definition" ? parent : node,
    doc: docOf(body),
  };
  return kind === "class_definition"
    ? { kind: "scope", ...whole }
    : { kind: "function", ...whole, emptying: emptying(node, body) };
}

function emptying(node: SgNode, body: SgNode | null): Edit[] | undefined {
  const [first, ...rest] = statementsIn(body).filter((statement, at) => at > 0 || !isDocstring(statement));
  if (!first || (rest.length === 0 && DOES_NOTHING.test(first.text()))) return undefined;
  const { line, column, index } = first.range().start;
  const indent = node.text().split("\n")[line - node.range().start.line]?.slice(0, column) ?? "";
  return [insertAt(index, /^\s+$/.test(indent) ? `return\n${indent}` : "return; ")];
}

function imported(node: SgNode, statement: SgNode): Named | undefined {
  const from = statement.field("module_name");
  if (!/^import_(?:from_)?statement$/.test(kindOf(statement)) || from?.id() === node.id()) return undefined;
  const alone = `${from ? `from ${from.text()} ` : ""}import ${node.text()}`;
  return { kind: "import", name: node.text().replace(/.*\s|\..*/gs, ""), statement, alone };
}

function docOf(block: SgNode | null): Span | undefined {
  const [first] = statementsIn(block);
  return first && (isDocstring(first) ? spanOf(first) : before(first));
}

const isDocstring = (node: SgNode) => kindOf(node) === "expression_statement" && node.child(0)?.kind() === "string";
