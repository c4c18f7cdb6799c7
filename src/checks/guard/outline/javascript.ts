import type { Rule, SgNode } from "@ast-grep/napi";
import { findAll, kindOf, textOf, where } from "../../syntax/nodes.ts";
import { unquoted } from "../tokens.ts";
import { arityOf, beforeMessage, type Outline, present } from "./outline.ts";

const calls = (callee: RegExp) => where("call_expression", callee, "function");
const given = (argument: Rule): Rule => ({ kind: "call_expression", has: { field: "arguments", has: argument } });

/** A call that is given a title and a function, as tests and their groups are. */
const TITLED: Rule = {
  all: [
    given({ nthChild: 1, any: [{ kind: "string" }, { kind: "template_string" }] }),
    given({ any: [{ kind: "arrow_function" }, { kind: "function_expression" }] }),
  ],
};
const NAMED_TEST = calls(
  /^(?:(?:Deno\.|t\.)?[xf]?(?:it|test|specify)|require\(.(?:node:test|ava|tape).\)(?:\.(?:it|test))?)(?:\.(?:only|skip|skipIf|runIf|todo|each|for|concurrent|serial|fails|failing|fixme))*(?:$|[(`<])/,
);
const ASSERTS =
  /^(?:(?:expect|assert)\w*\s*[(.<]|t\.(?:is|not|true|false|ok|equal|same|deepEqual|throws\w*|assert)\b|require\(.(?:node:)?assert(?:\/strict)?.\)\s*[(.]|(?:ok|equal|(?:not)?(?:[dD]eep)?(?:[sS]trict)?Equal|throws|rejects)\()/;
const ASSERTION: Rule = { any: [where("call_expression", ASSERTS), where("member_expression", ASSERTS)] };
/** A test under any other name, such as one that an import gave it. */
const OTHER_TEST: Rule = {
  all: [TITLED, { has: { ...ASSERTION, stopBy: "end" } }],
  not: { any: [calls(/describe|suite|context/), { has: { ...NAMED_TEST, stopBy: "end" } }] },
};
const ARITIES: [RegExp, number][] = [
  [/^assert\.\w*[eE]qual$/, 2],
  [/^assert(?:\.ok)?$/, 1],
];

export function javascriptOutline(root: SgNode): Outline {
  return {
    tests: findAll(root, NAMED_TEST, OTHER_TEST).map((node) => ({ node, name: titleOf(node) })),
    assertions: findAll(root, ASSERTION, where("variable_declarator", /^(?:expected|want)\w*$/, "name")).map(judged),
    tables: present([
      ...findAll(root, calls(/\.(?:each|for)$/)).map((call) => call.field("arguments")),
      ...findAll(root, where("variable_declarator", /^\w*(?:cases|Cases|CASES|table)$/, "name")),
      ...findAll(root, { kind: "array", inside: { kind: "for_in_statement", field: "right" } }),
    ]),
    skips: findAll(
      root,
      calls(
        /^(?:(?:it|test|describe|suite|context|this|t|ctx|require\([^()]*\))(?:\.\w+)?\.(?:skip|skipIf|runIf|todo|fails|failing|fixme)\b|x(?:it|test|describe|context)$)/,
      ),
      { all: [TITLED, calls(/\.(?:skip|todo)$/)] },
      { all: [TITLED, given({ kind: "object", has: where("pair", /^.?(?:skip|todo).?\s*:\s*(?:true|["'`])/) })] },
    ),
    focuses: findAll(root, calls(/^(?:it|test|describe|suite|context)(?:\.\w+)?\.only(?:\.\w+)?$/), {
      all: [TITLED, calls(/\.only$|^f(?:it|describe)$/)],
    }),
    escapes: findAll(
      root,
      where("return_statement", /^return\s*;?$/),
      { kind: "catch_clause" },
      calls(/\.catch$/),
      where("if_statement", /^\((?:false\)|0\)|!?process\.env)/, "condition"),
    ),
  };
}

function titleOf(call: SgNode): string {
  const title = call.field("arguments")?.find({ rule: { any: [{ kind: "string" }, { kind: "template_string" }] } });
  return title ? unquoted(title) : "";
}

function judged(node: SgNode): SgNode[] {
  const arity = kindOf(node) === "call_expression" ? arityOf(textOf(node, "function"), ARITIES) : undefined;
  return arity ? present([node.field("function"), ...beforeMessage(node.field("arguments"), arity)]) : [node];
}
