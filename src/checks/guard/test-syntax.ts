import type { Language } from "./languages.ts";

/** How tests are written in one language. Patterns are matched against `Source.bare`. */
export interface TestSyntax {
  /** The start of a test. Its name is the first group, or else the first string in it. */
  test: RegExp;
  /** Whether the test is one bracketed statement or an indented block. */
  extent: "statement" | "block";
  /** The start of a statement that says what must be true. */
  expectation: RegExp;
  /** The start of a table of cases, whose rows may grow. */
  table: RegExp;
  /** Turns off the test that it stands in, or the block that it opens. */
  skip: RegExp;
  /** Turns off the rest of the file. */
  skipRest?: RegExp;
  /** Turns off every other test. */
  focus?: RegExp;
  /** Inside a test, keeps a failure from happening or from being seen. */
  escape: RegExp;
}

export const TEST_SYNTAX: Record<Language, TestSyntax> = {
  js: {
    test: /(?<![\w.$])(?:Deno\.|t\.)?[xf]?(?:it|test|specify)(?:\.(?:only|skip|skipIf|runIf|todo|each|for|concurrent|serial|fails|failing|fixme))*(?=\(|"_)/g,
    extent: "statement",
    expectation:
      /(?<![\w.$])(?:(?:expect|assert)\w*(?=[(.])|t\.(?:is|not|true|false|ok|equal|same|deepEqual|throws\w*|assert)\b|(?:const|let) (?:expected|want)\w* =)/g,
    table: /\.(?:each|for)(?=\(|")|\bconst \w*(?:cases|Cases|CASES|table)\b| of (?=\[)/g,
    skip: /\b(?:it|test|describe|suite|context|this|t|ctx)(?:\.\w+)?\.(?:skip|skipIf|runIf|todo|fails|failing|fixme)\b|\bx(?:it|test|describe|context)\(|\{ ?(?:skip|todo): (?:true|")/g,
    focus: /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.only\b|^[ \t]*f(?:it|describe)\("/gm,
    escape: /\breturn[ \t]*(?:;|$)|\bcatch ?(?:\([^()]*\) ?)?\{|\.catch\(|\bif \((?:false\)|0\)|!?process\.env)/gm,
  },
  python: {
    test: /\bdef (test\w*)/g,
    extent: "block",
    expectation: /\bassert\w*|\bpytest\.(?:raises|warns)|\b(?:expected|want)\w* =/g,
    table: /\.parametrize\b|\b\w*(?:cases|CASES) =|\bfor .{1,80} in (?=\[)/g,
    skip: /@(?:\w+\.){0,2}(?:skip\w*|xfail|expectedFailure)\b|\bpytest\.(?:skip|xfail)\(|\bskipTest\(|\bSkipTest\b|^class (?!Test)\w+(?:\(\))?:/gm,
    skipRest: /^pytestmark\b.*\b(?:skip|xfail)|^pytest\.(?:skip|importorskip)\(|\b__test__ = False/gm,
    escape: /\breturn[ \t]*$|\bexcept\b|\bsuppress\(|\bif (?:False|0):/gm,
  },
  elixir: {
    test: /\b(?<=^[ \t]{0,40})(?:(?:test|property)(?=[ (]+")|doctest ([\w.]+))/gm,
    extent: "block",
    expectation: /\b(?:assert|refute)\w*|\bexpected\w* =/g,
    table: /\bfor .{1,80} <- (?=\[)|@\w*cases\b/g,
    skip: /@tag[ (]+(?::(?:skip|pending)\b|skip:)/g,
    skipRest: /@(?:module|describe)tag[ (]+(?::(?:skip|pending)\b|skip:)/g,
    focus: /@tag[ (]+:(?:focus|only)\b/g,
    escape: /^[ \t]*(?:rescue|catch)$|\bif false\b/gm,
  },
  rust: {
    test: /\bfn (?<=#\[(?:\w+::)?(?:test|rstest|test_case)\b[^{};]{0,400})(\w+)/g,
    extent: "block",
    expectation: /\bassert\w*!|#\[should_panic|\blet (?:expected|want)\w*/g,
    table: /#\[(?:case|test_case)\b|\blet \w*cases\b/g,
    skip: /#\[ignore\b|#\[cfg_attr\(.*\bignore\b|#\[should_panic|#\[cfg\((?!test\))/g,
    skipRest: /#!\[cfg\((?!test\))/g,
    escape: /\breturn(?: Ok\(\(\)\))?;|\bcatch_unwind\b|\bif false\b/g,
  },
  go: {
    test: /^func (?:\([^()\n]*\) )?((?:Test|Fuzz|Example)(?![a-z])\w*)/gm,
    extent: "statement",
    expectation:
      /\bif (?=[^\n]{1,300}\{\s*[tb]\.(?:Error|Fatal|Fail))|\b(?:assert|require)\.(?!New\b)|\b(?:want|expected)\w* :?=/g,
    table: /(?:\[\]|map\[string\])(?:struct|\w*[cC]ase)\b/g,
    skip: /\b[tb]\.Skip(?:f|Now)?\(/g,
    escape: /\breturn[ \t]*$|\brecover\(\)|\bif false\b/gm,
  },
};
