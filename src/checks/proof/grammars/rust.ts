import type { SgNode } from "@ast-grep/napi";
import { rustTestItems } from "../../guard/outline/rust.ts";
import { kindOf, type Span, spanOf, textOf } from "../../syntax/nodes.ts";
import { atStartOf, before, type Grammar, type Named, statementsIn } from "./grammar.ts";

/** The zero value of each type that has one. */
const ZEROS: [RegExp, string][] = [
  [/^(?:\(\))?$/, "()"],
  [/^bool$/, "false"],
  [/^[iu](?:\d+|size)$/, "0"],
  [/^f\d+$/, "0.0"],
  [/^char$/, "'\\0'"],
  [/^&(?:'\w+ )?str$/, '""'],
  [/^&(?:'\w+ )?\[[^;]*\]$/, "&[]"],
  [/^Option</, "None"],
  [/^(?:\w+::)*Ordering$/, "core::cmp::Ordering::Equal"],
  [/^(?:\w+::)*(?:String|PathBuf|Duration|Vec|VecDeque|(?:Hash|BTree)(?:Map|Set))(?:<|$)/, "Default::default()"],
  [/^Cow<.*\bstr>$/, "Default::default()"],
  [/^(?:\w+::)*fmt::Result$/, "Ok(())"],
];

export const rust: Grammar = {
  kinds: [
    "function_item",
    "impl_item",
    "mod_item",
    "trait_item",
    "struct_item",
    "enum_item",
    "const_item",
    "static_item",
  ],
  named,
  restoreBody(old, now) {
    const body = now.field("body");
    return body ? [atStartOf(body, `if true { return ${textOf(old, "body")}; }`)] : [];
  },
  fileDoc(root) {
    const lines = root.children().filter((node) => node.text().startsWith("//!"));
    return docSpan(lines) ?? { start: 0, end: 0 };
  },
  doctest: /```/,
  tests: (root) =>
    rustTestItems(root)
      .filter((item) => item.parent()?.id() === root.id())
      .map((item) => spanOf(marksBefore(item)[0] ?? item, item)),
};

function named(node: SgNode): Named | undefined {
  const kind = kindOf(node);
  const marks = marksBefore(node);
  const doc = docSpan(marks.filter((mark) => mark.text().startsWith("///"))) ?? before(node);
  const alone = [...marks.filter((mark) => kindOf(mark) === "attribute_item"), node]
    .map((each) => each.text())
    .join("\n");
  const name = textOf(node, "name") || textOf(node, "type").replace(/<.*/s, "");
  const [body, value] = [node.field("body"), node.field("value")];
  if (value) return { kind: "value", name, node: value, statement: node, alone, doc };
  if (kind === "impl_item") return { kind: "scope", name, qualifier: `impl ${textOf(node, "trait")}`, alone, doc };
  if (kind !== "function_item") return { kind: "scope", name, alone, doc };
  const zero = zeroOf(node.field("return_type"), node);
  const emptying =
    zero && body && statementsIn(body).length > 0 ? [atStartOf(body, `if true { return ${zero}; }`)] : undefined;
  return { kind: "function", name, alone, doc, emptying };
}

function zeroOf(type: SgNode | null | undefined, owner: SgNode): string | undefined {
  const text = type?.text() ?? "";
  const known = ZEROS.find(([pattern]) => pattern.test(text))?.[1];
  if (known || !type) return known;
  if (/^(?:\w+::)*Result</.test(text)) {
    const inner = zeroOf(statementsIn(type.field("type_arguments"))[0], owner);
    return inner && `Ok(${inner})`;
  }
  if (kindOf(type) === "tuple_type") {
    const parts = statementsIn(type).map((part) => zeroOf(part, owner));
    return parts.every(Boolean) ? `(${parts.join(", ")},)` : undefined;
  }
  // A builder's method that does nothing gives back what it was given.
  const receiver = /^\(\s*(?:mut )?(&mut |&)?self\b/.exec(textOf(owner, "parameters"));
  const holder = owner.parent()?.parent();
  const own = ["Self", holder && kindOf(holder) === "impl_item" ? textOf(holder, "type") : "Self"];
  return receiver && own.some((name) => text === `${receiver[1] ?? ""}${name}`) ? "self" : undefined;
}

/** Its attributes and comments. */
function marksBefore(item: SgNode): SgNode[] {
  const marks: SgNode[] = [];
  for (let mark = item.prev(); mark && /^(?:attribute_item|line_comment)$/.test(kindOf(mark)); mark = mark.prev()) {
    if (!mark.text().startsWith("//!")) marks.unshift(mark);
  }
  return marks;
}

/** A comment's node ends with its line break. */
function docSpan(lines: SgNode[]): Span | undefined {
  const [first, last] = [lines[0], lines.at(-1)];
  return first && last && { start: spanOf(first).start, end: spanOf(last).start + last.text().trimEnd().length };
}
