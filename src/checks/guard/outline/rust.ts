import type { Rule, SgNode } from "@ast-grep/napi";
import { findAll, kindOf, markedBy, spanOf, textOf, where } from "../../syntax/nodes.ts";
import { parseCode } from "../../syntax/parse.ts";
import { arityOf, beforeMessage, type Outline, present } from "./outline.ts";

const attribute = (text: RegExp) => where("attribute_item", text);
const TEST = /#\[(?:\w+::)?(?:test|rstest|test_case)\b/;
const CONDITIONAL = /^#!?\[cfg\(/;
const FOR_TESTS = { regex: /^#!?\[cfg\(test\)/.source };
const ARITIES: [RegExp, number][] = [
  [/^assert_(?:eq|ne)$/, 2],
  [/^assert$/, 1],
];

export function rustOutline(root: SgNode): Outline {
  const trees = [root, ...macroBodies(root)];
  const find = (...rules: Rule[]) => trees.flatMap((tree) => findAll(tree, ...rules));
  return {
    tests: markedBy(find(attribute(TEST)))
      .filter((node) => kindOf(node) === "function_item")
      .map((node) => ({ node, name: textOf(node, "name") })),
    assertions: find(
      where("macro_invocation", /(?:^|::|^prop_)assert\w*$/, "macro"),
      where("let_declaration", /^(?:expected|want)/, "pattern"),
    ).map(judged),
    tables: find(attribute(/^#\[(?:case|test_case)\b/), where("let_declaration", /cases$/, "pattern")),
    skips: present([
      ...markedBy(
        find(attribute(/^#\[(?:ignore\b|should_panic|cfg_attr\([\s\S]*\bignore\b)/), {
          ...attribute(CONDITIONAL),
          not: FOR_TESTS,
        }),
      ),
      ...find({ ...where("inner_attribute_item", CONDITIONAL), not: FOR_TESTS }).map((inner) => inner.parent()),
    ]),
    focuses: [],
    escapes: find(
      where("return_expression", /^return(?: Ok\(\(\)\))?$/),
      where("identifier", /^catch_unwind$/),
      where("if_expression", /^false$/, "condition"),
    ),
  };
}

/** The modules and functions that are built for tests alone. */
export const rustTestItems = (root: SgNode): SgNode[] =>
  markedBy(findAll(root, attribute(TEST), { kind: "attribute_item", ...FOR_TESTS }));

/** The grammar leaves a macro's body unparsed, so one that holds tests is parsed by itself, at the same position. */
function macroBodies(root: SgNode): SgNode[] {
  const inMacro = { any: [{ kind: "macro_invocation" }, { kind: "macro_rule" }] };
  return findAll(root, { ...where("token_tree", TEST), inside: inMacro }).map((body) =>
    parseCode("rust", " ".repeat(spanOf(body).start + 1) + body.text().slice(1, -1)),
  );
}

function judged(node: SgNode): SgNode[] {
  if (kindOf(node) !== "macro_invocation") return [node];
  const list = node.children().at(-1);
  return present([node.field("macro"), ...beforeMessage(list, arityOf(textOf(node, "macro"), ARITIES))]);
}
