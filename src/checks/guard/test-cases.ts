import { expectation, isValue } from "./expectation.ts";
import { isTestCode, languageOf } from "./languages.ts";
import { blockEnd, readSource, type Source, type Span, statementEnd, tokens } from "./source.ts";
import { TEST_SYNTAX, type TestSyntax } from "./test-syntax.ts";

export interface TestCase {
  path: string;
  name: string;
  /** Its code without its name, layout or comments. */
  body: string;
  /** For each assertion, its values and comparisons. Names are left out, so renaming changes nothing. */
  expectations: string[][];
  skipped: boolean;
  escapes: number;
}

export interface TestFile {
  path: string;
  cases: TestCase[];
  /** Assertions in helpers, outside any test. */
  shared: string[][];
  /** The values in its tables of cases. */
  rows: string[];
  focused: number;
}

const ROW_LABEL = /^(?:name|desc|description|title|id)$/;

export function readTests(path: string, text: string | undefined): TestFile {
  const language = languageOf(path);
  if (!language || text === undefined || !isTestCode(path))
    return { path, cases: [], shared: [], rows: [], focused: 0 };
  const source = readSource(text, language);
  const syntax = TEST_SYNTAX[language];
  const statements = (pattern: RegExp) => spans(source, pattern, (start) => statementEnd(source, start));
  const tests = spans(source, syntax.test, (start) =>
    (syntax.extent === "block" ? blockEnd : statementEnd)(source, start),
  );
  const assertions = statements(syntax.expectation);
  const expected = (span: Span) => expectation(source, span);
  const skips = skipSpans(source, syntax);
  const buildTag = language === "go" && /^\/\/(?:go:build| \+build) /m.test(source.text);
  const inside = within(tests, assertions);
  const skipsInside = within(tests, skips);
  const skipsAround = new Set(within(skips, tests).flat());
  const cases = tests.map((test, at): TestCase => {
    const all = tokens(source, test.start, test.end);
    const name = test.name ?? all.find((token) => token.startsWith('"'))?.slice(1, -1) ?? "";
    return {
      path,
      name,
      body: all.filter((token) => token !== name && token !== `"${name}"`).join(" "),
      expectations: (inside[at] ?? []).map(expected),
      skipped: buildTag || skipsAround.has(test) || Boolean(skipsInside[at]?.length),
      escapes: source.bare.slice(test.start, test.end).match(syntax.escape)?.length ?? 0,
    };
  });
  const owned = new Set(inside.flat());
  // Rust keeps tests beside the code, where an assertion outside a test is the program's own.
  const helpers =
    language === "rust" && !/(?:^|\/)tests\//.test(path) ? [] : assertions.filter((span) => !owned.has(span));
  const tables = spans(source, syntax.table, (start, opened) => tableEnd(source, start, opened));
  return {
    path,
    cases,
    shared: helpers.map(expected),
    rows: tables.flatMap(({ start, end }) => tokens(source, start, end).filter(isRowValue)),
    focused: (syntax.focus && source.bare.match(syntax.focus)?.length) ?? 0,
  };
}

/** A table that is an argument ends with its bracket, as the test's body follows in the same statement. */
function tableEnd(source: Source, start: number, opened: number): number {
  return (source.bare[opened] !== "{" && source.closers.get(opened)) || statementEnd(source, start);
}

const isRowValue = (token: string, at: number, all: string[]) => isValue(token) && !ROW_LABEL.test(all[at - 2] ?? "");

/** The outermost matches, in order. */
function spans(source: Source, pattern: RegExp, endOf: (start: number, opened: number) => number) {
  const found: (Span & { name?: string })[] = [];
  for (const match of source.bare.matchAll(pattern)) {
    if (match.index < (found.at(-1)?.end ?? 0)) continue;
    found.push({ start: match.index, end: endOf(match.index, match.index + match[0].length), name: match[1] });
  }
  return found;
}

function skipSpans(source: Source, { skip, skipRest }: TestSyntax): Span[] {
  const { bare } = source;
  const local = spans(source, skip, (start) => blockEnd(source, start));
  const rest = skipRest ? bare.search(skipRest) : -1;
  return rest < 0 ? local : [...local.filter(({ start }) => start < rest), { start: rest, end: bare.length }];
}

/** For each outer span, the inner ones that start in it. Both lists are in order. */
function within<Inner extends Span>(outer: Span[], inner: Inner[]): Inner[][] {
  let next = 0;
  const skipTo = (position: number) => {
    while ((inner[next]?.start ?? Number.POSITIVE_INFINITY) < position) next++;
    return next;
  };
  return outer.map(({ start, end }) => inner.slice(skipTo(start), skipTo(end)));
}
