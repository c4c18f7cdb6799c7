import type { FileChange, Suspicion } from "../../core/changes.ts";
import { isGenerated, isTestCode, type Language, languageOf } from "./languages.ts";
import { readSource } from "./source.ts";
import { some, Tally } from "./tally.ts";

const SUPPRESSION: Record<Language, RegExp> = {
  js: /(?<=(?:\/\/|\/\*)[ *]{0,4})(?:@ts-(?:ignore|nocheck|expect-error)|(?:es|ox|ts)lint[-:]disable|(?:biome|prettier|deno-lint)-ignore|(?:istanbul|[cv]8) ignore)/g,
  python:
    /(?<=# ?)(?:noqa|type: ?ignore|(?:pyright|ty|mypy): ?ignore|(?:ruff|flake8): ?noqa|pylint: ?(?:disable|skip-file)|pragma: ?no cover|nosec|fmt: ?(?:off|skip))/g,
  elixir:
    /(?<=# ?)(?:credo:disable|coveralls-ignore|sobelow_skip)|@dialyzer\b|@sobelow_skip|@compile\b.{0,4}:(?:no_?warn\w*)/g,
  rust: /#!?\[(?:allow|expect)\(|#!?\[rustfmt::skip/g,
  go: /(?<=\/\/ ?)(?:nolint|lint:(?:file-)?ignore|#nosec)/g,
};

/** Comments and attributes that silence a checker, beyond those that the changed files already had. */
export function newSuppressions(changes: FileChange[]): Suspicion[] {
  const written = changes.filter(({ path }) => !isGenerated(path));
  const fresh = written.map(({ path, oldPath, before, after }) => {
    const own = new Tally(suppressionsIn(oldPath ?? path, before));
    const now = suppressionsIn(path, after);
    const added = now.filter((word) => !own.take(word));
    return { path, added, dropped: suppressionsIn(oldPath ?? path, before).filter((word) => own.take(word)) };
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

function suppressionsIn(path: string, saved: string | undefined): string[] {
  const language = languageOf(path);
  if (
    !language ||
    !saved?.match(SUPPRESSION[language]) ||
    /Code generated .* DO NOT EDIT|@generated/.test(saved.slice(0, 500))
  )
    return [];
  const { text, bare } = readSource(saved, language);
  const outsideStrings = [...text.matchAll(SUPPRESSION[language])].filter(({ index }) => bare[index] !== "_");
  // In a test, this one is an assertion that some call does not type-check.
  return outsideStrings.map(([word]) => word).filter((word) => !(word === "@ts-expect-error" && isTestCode(path)));
}
