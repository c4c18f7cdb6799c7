import type { Rule, SgNode } from "@ast-grep/napi";
import { languageOf } from "../../profiles/languages.ts";
import { parseCode } from "./parse.ts";

export interface Span {
  start: number;
  end: number;
}

/** The tree of a file that pawl has a grammar for. Templates are not code, though rules read the code in them. */
export function parseFile(path: string, saved: string): SgNode | undefined {
  const language = path.endsWith("eex") ? undefined : languageOf(path);
  return language && parseCode(language, saved.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"));
}

export const kindOf = (node: SgNode): string => String(node.kind());
export const isComment = (kind: string): boolean => kind.endsWith("comment");
export const textOf = (node: SgNode, field: string): string => node.field(field)?.text() ?? "";

/** The nodes that match any of the rules, in order, each before those inside it. */
export const findAll = (root: SgNode, ...any: Rule[]): SgNode[] => root.findAll({ rule: { any } });

/** A rule for nodes of one kind, whose text or one of whose fields matches. The pattern runs in Rust, so it cannot look around. */
export const where = (kind: string, { source: regex }: RegExp, field?: string): Rule =>
  field ? { kind, has: { field, regex } } : { kind, regex };

export function spanOf(first: SgNode, last = first): Span {
  return { start: first.range().start.index, end: last.range().end.index };
}

/** What each mark, such as an attribute, is for: the next sibling that is no mark or comment, or else itself. */
export function markedBy(marks: SgNode[]): SgNode[] {
  const items = new Map<number, SgNode>();
  return marks.map((mark) => {
    if (!items.has(mark.id())) {
      let item = mark;
      for (const sibling of mark.parent()?.children().reverse() ?? []) {
        if (kindOf(sibling) !== kindOf(mark) && !isComment(kindOf(sibling))) item = sibling;
        items.set(sibling.id(), item);
      }
    }
    return items.get(mark.id()) ?? mark;
  });
}

/** In order, and without those that start inside another. */
export function outermost<Each extends Span>(spans: Each[]): Each[] {
  const kept: Each[] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start || other.end - one.end))
    if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  return kept;
}

/** For each outer span, the inner ones that start in it. Both lists are in order, and no outer ones overlap. */
export function within<Inner extends Span>(outer: Span[], inner: Inner[]): Inner[][] {
  let next = 0;
  const skipTo = (position: number) => {
    while ((inner[next]?.start ?? Number.POSITIVE_INFINITY) < position) next++;
    return next;
  };
  return outer.map(({ start, end }) => inner.slice(skipTo(start), skipTo(end)));
}

/**
 * Flattens trees in reading order. `expand` gives what stands for a node: results, and nodes to expand in turn.
 * It does not recurse, as a tree can be deeper than the stack.
 */
export function flatten(nodes: SgNode[], expand: (node: SgNode) => (SgNode | string)[]): string[] {
  const flat: string[] = [];
  const pending: (SgNode | string)[] = nodes.toReversed();
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === "string") flat.push(next);
    else for (const part of expand(next).toReversed()) pending.push(part);
  }
  return flat;
}
