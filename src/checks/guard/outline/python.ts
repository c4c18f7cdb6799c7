import type { SgNode } from "@ast-grep/napi";
import { findAll, kindOf, textOf, where } from "../../syntax/nodes.ts";
import { arityOf, beforeMessage, type Outline, present } from "./outline.ts";

const calls = (callee: RegExp) => where("call", callee, "function");
const ARITIES: [RegExp, number][] = [
  [/^assert(?:Not)?(?:Equal|In)$/, 2],
  [/^assert(?:True|False)$/, 1],
];
const SKIPS_FILE = where(
  "expression_statement",
  /^(?:pytestmark\b[\s\S]*\b(?:skip|xfail)|pytest\.(?:skip|importorskip)\(|__test__ = False)/,
);

export function pythonOutline(root: SgNode): Outline {
  return {
    tests: findAll(root, where("function_definition", /^test/, "name")).map((node) => ({
      node,
      name: textOf(node, "name"),
    })),
    assertions: findAll(
      root,
      { kind: "assert_statement" },
      calls(/(?:^|\.)assert\w*$|^pytest\.(?:raises|warns)$/),
      where("assignment", /^(?:expected|want)\w*$/, "left"),
    ).map(judged),
    tables: present([
      ...findAll(root, calls(/\.parametrize$/)).map((call) => call.field("arguments")),
      ...findAll(root, where("assignment", /(?:cases|CASES)$/, "left")),
      ...findAll(root, { kind: "list", inside: { kind: "for_statement", field: "right" } }),
    ]),
    skips: findAll(
      root,
      { kind: "module", has: SKIPS_FILE },
      { kind: "decorated_definition", has: where("decorator", /^@(?:\w+\.){0,2}(?:skip\w*|xfail|expectedFailure)\b/) },
      calls(/^pytest\.(?:skip|xfail)$|\bskipTest$/),
      where("raise_statement", /\bSkipTest\b/),
      { kind: "class_definition", has: { field: "body", has: SKIPS_FILE } },
      // A class is collected for its name or for its base class.
      {
        kind: "class_definition",
        inside: { kind: "module" },
        not: { any: [{ has: { field: "name", regex: "^Test" } }, { has: { field: "superclasses", regex: "\\w" } }] },
      },
    ),
    focuses: [],
    escapes: findAll(
      root,
      where("return_statement", /^return$/),
      { kind: "except_clause" },
      calls(/\bsuppress$/),
      where("if_statement", /^(?:False|0)$/, "condition"),
    ),
  };
}

function judged(node: SgNode): SgNode[] {
  if (kindOf(node) === "assert_statement") return beforeMessage(node, 1);
  if (kindOf(node) !== "call") return [node];
  const callee = node.field("function");
  const name = callee?.field("attribute") ?? callee;
  return present([name, ...beforeMessage(node.field("arguments"), arityOf(name?.text() ?? "", ARITIES))]);
}
