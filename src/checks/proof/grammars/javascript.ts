import type { SgNode } from "@ast-grep/napi";
import { findAll, kindOf, spanOf, textOf } from "../../syntax/nodes.ts";
import { atStartOf, type Edit, type Grammar, insertAt, loadTimeCall, type Named, statementsIn } from "./grammar.ts";

const FUNCTION = /^(?:arrow_function|function_expression|generator_function)$/;
/** Each kind of node that binds a name to a value, with its fields for the two. */
const BINDINGS: Record<string, [string, string]> = {
  variable_declarator: ["name", "value"],
  assignment_expression: ["left", "right"],
  pair: ["key", "value"],
  field_definition: ["property", "value"],
  public_field_definition: ["name", "value"],
};
const DECLARED = ["function_declaration", "generator_function_declaration", "method_definition"];
const SHARED = [
  ...DECLARED,
  ...["variable_declarator", "assignment_expression", "pair", "class_declaration", "export_statement"],
  ...["expression_statement", "import_specifier", "import_clause", "shorthand_property_identifier_pattern"],
];

export const javascript: Grammar = { kinds: [...SHARED, "field_definition"], named };
export const typescript: Grammar = {
  kinds: [...SHARED, "public_field_definition", "abstract_class_declaration", "enum_declaration", "internal_module"],
  named,
};

function named(node: SgNode, path: string): Named | undefined {
  const kind = kindOf(node);
  if (kind.startsWith("import_") || kind.endsWith("_pattern")) return imported(node, kind);
  if (kind === "expression_statement") {
    const call = loadTimeCall(node, ";");
    return call && !holdsNames(node) ? call : undefined;
  }
  const statement = statementOf(node);
  if (DECLARED.includes(kind)) return functionNamed(textOf(node, "name"), node, statement, path);
  if (kind === "export_statement") {
    const value = node.field("value");
    return value ? bound("default", value, node, path) : undefined;
  }
  const [nameField, valueField] = BINDINGS[kind] ?? [];
  if (!nameField || !valueField) return { kind: "scope", name: textOf(node, "name"), statement };
  const [target, value] = [node.field(nameField), node.field(valueField)];
  if (!target || !value || kindOf(target).endsWith("_pattern")) return undefined;
  if (kind === "pair" && !FUNCTION.test(kindOf(value))) return undefined;
  const written = target.text().replace(/^(?:module\.)?exports\.|["']/g, "");
  return {
    ...bound(written.replace(/^(?!module\.).*\./s, ""), value, statement, path),
    qualifier: written.replace(/[^.]*$/, ""),
  };
}

function bound(name: string, value: SgNode, statement: SgNode, path: string): Named {
  if (FUNCTION.test(kindOf(value))) return functionNamed(name, value, statement, path);
  if (/^require\(/.test(value.text())) return { kind: "import", name, node: value, statement };
  // As in `memo(() => …)`.
  const wrapped = holdsNames(value)
    ? []
    : statementsIn(value.field("arguments")).filter((each) => FUNCTION.test(kindOf(each)));
  return {
    kind: "value",
    name,
    node: value,
    statement,
    emptying: wrapped.flatMap((each) => emptying(each, "", isTyped(path)) ?? []),
  };
}

const isTyped = (path: string) => /\.[cm]?tsx?$/.test(path);

/** A wrapper around a whole module does, and a test may need those names to exist. */
const holdsNames = (node: SgNode): boolean =>
  /\bexports\b|\bprototype\b|^[(!;]|^Object\./.test(node.text()) ||
  findAll(node, ...DECLARED.map((kind) => ({ kind }))).length > 0;

const functionNamed = (name: string, node: SgNode, statement: SgNode, path: string): Named => ({
  kind: "function",
  name,
  node,
  statement,
  emptying: emptying(node, name, isTyped(path)),
});

/** The condition keeps the rest reachable, and `never` suits any return type, so that a build still passes. */
function emptying(node: SgNode, name: string, hasTypes: boolean): Edit[] | undefined {
  const body = node.field("body");
  if (!body) return undefined;
  const nothing = hasTypes ? "undefined as never" : "undefined";
  if (kindOf(body) !== "statement_block") return [insertAt(spanOf(body).start, `!0 ? ${nothing} : `)];
  const statements = statementsIn(body);
  const returnsNothing = name === "constructor" || node.children().some((child) => child.kind() === "set");
  const exit = `if (!0) return${returnsNothing ? "" : ` ${nothing}`};`;
  const parent = statements.find((statement) => statement.text().startsWith("super("));
  if (parent === statements.at(-1)) return undefined;
  return [parent ? insertAt(spanOf(parent).end, `; ${exit}`) : atStartOf(body, exit)];
}

function imported(node: SgNode, kind: string): Named | undefined {
  const holder = node.ancestors().find((each) => /^(?:import_statement|variable_declarator)$/.test(kindOf(each)));
  if (!holder) return undefined;
  const statement = statementOf(holder);
  const source = textOf(holder, "source");
  if (kind.endsWith("_pattern")) {
    const alone = `const { ${node.text()} } = ${textOf(holder, "value")};`;
    return { kind: "import", name: node.text(), statement, alone };
  }
  const binding = kind === "import_clause" ? node.child(0) : node;
  if (!binding || kindOf(binding) === "named_imports") return undefined;
  const clause = kind === "import_clause" ? binding.text() : `{ ${binding.text()} }`;
  return {
    kind: "import",
    name: binding.text().replace(/.*\s/s, ""),
    statement,
    alone: `import ${clause} from ${source};`,
  };
}

function statementOf(node: SgNode): SgNode {
  const parent = node.parent();
  const isWrapper =
    parent && /^(?:export_statement|expression_statement|(?:lexical|variable)_declaration)$/.test(kindOf(parent));
  return isWrapper ? statementOf(parent) : node;
}
