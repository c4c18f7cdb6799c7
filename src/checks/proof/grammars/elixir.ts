import type { SgNode } from "@ast-grep/napi";
import { kindOf, type Span, spanOf, textOf } from "../../syntax/nodes.ts";
import { before, type Edit, type Grammar, insertAt, type Named, statementsIn } from "./grammar.ts";

const BUILT_IN_ATTRIBUTE =
  /^(?:(?:module|type)?doc|spec|typep?|opaque|impl|callback|behaviour|deprecated|derive|enforce_keys)$/;

export const elixir: Grammar = { kinds: ["call"], named, doctest: /iex(?:\(\d+\))?> / };

const childOf = (node: SgNode | undefined, kind: string) => node?.children().find((child) => kindOf(child) === kind);

function named(node: SgNode): Named | undefined {
  const macro = textOf(node, "target");
  const [first, ...rest] = statementsIn(childOf(node, "arguments"));
  const parent = node.parent();
  const block = childOf(node, "do_block");
  if (!first) return undefined;
  if (parent?.child(0)?.kind() === "@") {
    return BUILT_IN_ATTRIBUTE.test(macro)
      ? undefined
      : { kind: "value", name: macro, qualifier: "@", node: first, statement: parent };
  }
  if (/^def(?:module|impl|protocol)$/.test(macro)) {
    const doc = statementsIn(block).find((each) => each.text().startsWith("@moduledoc"));
    return { kind: "scope", name: first.text(), qualifier: rest[0]?.text(), doc: doc && spanOf(doc) };
  }
  if (/^(?:alias|import|require)$/.test(macro)) return { kind: "import", name: first.text().replace(/.*\./s, "") };
  if (!/^defp?$/.test(macro)) return undefined;

  const head = kindOf(first) === "binary_operator" ? (first.field("left") ?? first) : first;
  return {
    kind: "function",
    name: textOf(head, "target") || head.text(),
    qualifier: `/${statementsIn(childOf(head, "arguments")).length}`,
    emptying: emptying(block, rest[0]?.child(0)?.field("value")),
    doc: docOf(node),
  };
}

/** Behind a condition that the compiler cannot fold, the old body still uses its variables, so there are no warnings. */
function emptying(block: SgNode | undefined, inline: SgNode | null | undefined): Edit[] | undefined {
  const body = block ? statementsIn(block).filter((each) => !kindOf(each).endsWith("_block")) : inline ? [inline] : [];
  const [first, last] = [body[0], body.at(-1)];
  if (!first || !last) return undefined;
  const { start, end } = spanOf(first, last);
  return [insertAt(start, "(if Process.get(:pawl) do\n"), insertAt(end, "\nend)")];
}

function docOf(node: SgNode): Span {
  for (let mark = node.prev(); mark && /^[@#]/.test(mark.text()); mark = mark.prev()) {
    if (/^@doc\s+[~"]/.test(mark.text())) return spanOf(mark);
  }
  return before(node);
}
