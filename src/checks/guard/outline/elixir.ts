import type { Rule, SgNode } from "@ast-grep/napi";
import { findAll, kindOf, markedBy, textOf, where } from "../../syntax/nodes.ts";
import { unquoted } from "../tokens.ts";
import { beforeMessage, type Outline, present } from "./outline.ts";

const calls = (callee: RegExp) => where("call", callee, "target");
const attribute = (text: RegExp) => where("unary_operator", text);
const TITLED: Rule = { has: { kind: "arguments", has: { kind: "string", nthChild: 1 } } };
const argumentsOf = (call: SgNode) => call.children().find((child) => kindOf(child) === "arguments");

export function elixirOutline(root: SgNode): Outline {
  return {
    tests: findAll(root, { all: [calls(/^(?:test|property)$/), TITLED] }, calls(/^doctest$/)).map((node) => {
      const [title = node] = argumentsOf(node)?.namedChildren() ?? [];
      return { node, name: unquoted(title) };
    }),
    assertions: findAll(
      root,
      calls(/^(?:[\w.]+\.)?(?:assert|refute)\w*$/),
      where("binary_operator", /^expected\w* =\s/),
    ).map(judged),
    tables: findAll(
      root,
      { kind: "list", inside: { field: "right", ...where("binary_operator", /^<-$/, "operator") } },
      attribute(/^@\w*cases\s/),
    ),
    skips: present([
      ...markedBy(findAll(root, attribute(/^@tag[ (]+(?::(?:skip|pending)\b|skip:)/))),
      ...findAll(root, attribute(/^@(?:module|describe)tag[ (]+(?::(?:skip|pending)\b|skip:)/)).map((tag) =>
        tag.parent(),
      ),
    ]),
    focuses: findAll(root, attribute(/^@tag[ (]+:(?:focus|only)\b/)),
    escapes: findAll(root, { kind: "rescue_block" }, { kind: "catch_block" }, where("call", /^if false\b/)),
  };
}

function judged(node: SgNode): SgNode[] {
  if (kindOf(node) !== "call" || !/^(?:assert|refute)$/.test(textOf(node, "target"))) return [node];
  return present([node.field("target"), ...beforeMessage(argumentsOf(node), 1)]);
}
