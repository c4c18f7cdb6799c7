import type { Span } from "../syntax/nodes.ts";
import { applyEdits, byKey, everyDeclaration, newLineAt, type Source } from "./declarations.ts";
import type { Edit } from "./grammars/grammar.ts";

const slice = ({ text }: Source, span?: Span) => (span ? text.slice(span.start, span.end) : "");

/** Each place for documentation, by the key of what it documents. */
function docsOf(source: Source): Map<string, Span | undefined> {
  const groups = [...byKey(everyDeclaration(source.members))];
  const docOf = (spans: (Span | undefined)[]) => spans.find((span) => slice(source, span)) ?? spans[0];
  return new Map([
    ["", source.doc],
    ...groups.map(([key, group]) => [key, docOf(group.map(({ doc }) => doc))] as const),
  ]);
}

/** The text of the tests that a source file holds: Rust's test modules, and doctests. */
export function inlineTests(source: Source | undefined): string {
  if (!source) return "";
  const { doctest } = source.grammar;
  const docs = doctest?.test(source.text) ? [...docsOf(source).values()] : [];
  const doctests = docs.map((doc) => slice(source, doc)).filter((doc) => doctest?.test(doc));
  return [...source.tests.map((test) => slice(source, test)), ...doctests].join("\n");
}

export const withoutInlineTests = (source: Source): string =>
  applyEdits(
    source.text,
    source.tests.map((span) => ({ ...span, text: "" })),
  );

/** The code of one version of a file, with the tests of another. */
export function withTestsOf(code: Source, tests: Source | undefined): string {
  const theirs = tests && docsOf(tests);
  const docs = [...docsOf(code)].flatMap(([key, span]): Edit[] => {
    const [own, other] = [slice(code, span), tests ? slice(tests, theirs?.get(key)) : ""];
    if (!span || own === other || !code.grammar.doctest?.test(`${own} ${other}`)) return [];
    return [{ ...span, text: own ? other : other + newLineAt(code.text, span.start) }];
  });
  const removals = code.tests.map((span) => ({ ...span, text: "" }));
  const added = tests?.tests.map((span) => `\n${slice(tests, span)}\n`) ?? [];
  return applyEdits(code.text, [...docs, ...removals]) + added.join("");
}
