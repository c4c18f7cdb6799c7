import type { SgNode } from "@ast-grep/napi";
import { kindOf, textOf } from "../../syntax/nodes.ts";
import { atStartOf, type Grammar, type Named, statementsIn } from "./grammar.ts";

export const go: Grammar = {
  kinds: ["function_declaration", "method_declaration", "type_spec", "const_spec", "var_spec", "import_spec"],
  named,
  restoreBody(old, now) {
    const body = now.field("body");
    return body ? [atStartOf(body, `${textOf(old, "body")}; ${returnZero(now)};`)] : [];
  },
};

function named(node: SgNode): Named | undefined {
  const kind = kindOf(node);
  const name = textOf(node, "name");
  if (kind.endsWith("_declaration")) {
    const body = node.field("body");
    const qualifier = /(\w+)(?:\[.*\])?\)$/.exec(textOf(node, "receiver"))?.[1];
    const emptying = body && statementsIn(body).length > 0 ? [atStartOf(body, `${returnZero(node)};`)] : undefined;
    return { kind: "function", name, qualifier, emptying };
  }
  const statement = node.ancestors().find((each) => kindOf(each).endsWith("_declaration"));
  const alone = `${kind.replace("_spec", "")} ${node.text()}`;
  if (kind === "import_spec") {
    const folder = /([\w-]+)(?:[./]v\d+)?"$/.exec(node.text())?.[1];
    return { kind: "import", name: name || (folder ?? ""), statement, alone };
  }
  const value = node.field("value");
  return value ? { kind: "value", name, node: value, statement, alone } : { kind: "scope", name, statement, alone };
}

function returnZero(node: SgNode): string {
  const result = node.field("result");
  const results = !result ? [] : kindOf(result) === "parameter_list" ? statementsIn(result) : [result];
  if (results.some((each) => kindOf(each) === "parameter_declaration" && each.field("name"))) return "return";
  return `return ${results.map((type) => `*new(${type.text()})`).join(", ")}`.trim();
}
