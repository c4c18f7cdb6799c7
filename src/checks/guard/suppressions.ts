import type { Rule, SgNode } from "@ast-grep/napi";
import type { FileChange, Suspicion } from "../../core/changes.ts";
import { findAll, markedBy, outermost, parseFile, spanOf, where, within } from "../syntax/nodes.ts";
import { type Family, familyOf, isGenerated, isTestOnly } from "./languages.ts";
import { rustTestItems } from "./outline/rust.ts";
import { some, Tally, unmatched } from "./tally.ts";

const SUPPRESSION: Record<Family, RegExp> = {
  js: /(?<=(?:\/\/|\/\*)[ *]{0,4})(?:@ts-(?:ignore|nocheck|expect-error)|(?:es|ox|ts)lint[-:]disable|(?:biome|prettier|deno-lint)-ignore|(?:istanbul|[cv]8) ignore)/g,
  python:
    /(?<=# ?)(?:noqa|type: ?ignore|(?:pyright|ty|mypy): ?ignore|(?:ruff|flake8): ?noqa|pylint: ?(?:disable|skip-file)|pragma: ?no cover|nosec|fmt: ?(?:off|skip))/g,
  elixir:
    /(?<=# ?)(?:credo:disable|coveralls-ignore|sobelow_skip)|@dialyzer\b|@sobelow_skip|@compile\b.{0,4}:(?:no_?warn\w*)/g,
  rust: /#!?\[(?:allow|expect)\(|#!?\[rustfmt::skip/g,
  go: /(?<=\/\/ ?)(?:nolint|lint:(?:file-)?ignore|#nosec)/g,
};

/** The nodes that can hold one, where those are not only comments. */
const HOLDERS: Partial<Record<Family, Rule[]>> = {
  elixir: [{ kind: "comment" }, where("unary_operator", /^@(?:dialyzer|sobelow_skip|compile)\b/)],
  rust: [{ kind: "attribute_item" }, { kind: "inner_attribute_item" }],
};
const GENERATED = /Code generated .* DO NOT EDIT|@generated/;

/** Comments and attributes that silence a checker outside the tests, beyond those that the changed files already had. */
export function newSuppressions(changes: FileChange[]): Suspicion[] {
  const written = changes.filter(({ path }) => !isGenerated(path));
  const fresh = written.map(({ path, oldPath, before, after }) => {
    const [old, now] = [suppressionsIn(oldPath ?? path, before), suppressionsIn(path, after)];
    return { path, added: unmatched(now, old), dropped: unmatched(old, now) };
  });
  const moved = new Tally(fresh.flatMap(({ dropped }) => dropped));
  return fresh.flatMap(({ path, added }): Suspicion[] => {
    const words = added.filter((word) => !moved.take(word));
    if (words.length === 0) return [];
    return [
      {
        kind: "suppression-added",
        paths: [path],
        detail: `A checker is silenced in ${path} with ${some(words)}.`,
        allowedBy: "checks",
      },
    ];
  });
}

function suppressionsIn(path: string, text = ""): string[] {
  const family = familyOf(path);
  if (!family || isTestOnly(path) || !text.match(SUPPRESSION[family]) || GENERATED.test(text.slice(0, 500))) return [];
  const root = parseFile(path, text);
  if (!root) return [];
  const holders = findAll(root, ...(HOLDERS[family] ?? [{ kind: "comment" }]));
  return (family === "rust" ? outsideTests(root, holders) : holders).flatMap(
    (holder) => holder.text().match(SUPPRESSION[family]) ?? [],
  );
}

function outsideTests(root: SgNode, attributes: SgNode[]): SgNode[] {
  const items = markedBy(attributes);
  const placed = attributes.map((node, at) => ({ node, ...spanOf(items[at] ?? node) }));
  const inTests = new Set(within(outermost(rustTestItems(root).map((item) => spanOf(item))), placed).flat());
  return placed.filter((each) => !inTests.has(each)).map(({ node }) => node);
}
