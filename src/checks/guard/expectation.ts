import { type Source, type Span, tokens } from "./source.ts";

const VALUE = /^(?:["\d]|:\w|(?:true|false|null|nil|undefined|True|False|None|NaN)$)/;
const JUDGEMENT =
  /^(?:[=!]=|=~|[<>]=?$|[-!]$|&&|\|\||(?:not|or|and|in|is|Ok|Err|Some|rejects|resolves|raises|approx|any\w*)$|(?:to|Status|Err)[A-Z]|assert|refute|is_|\w*(?:Equal|Error|Exception)$)/;
const CONSTANT = /^[A-Z][A-Z_\d]+$/;

/** How many arguments an assertion takes before its message, by how it starts. */
const ARITY: [RegExp, number][] = [
  [/^(?:assert|require)\.(?:Equal|NotEqual|Len|Contains|ErrorIs)\(/, 3],
  [
    /^(?:assert_(?:eq|ne)!|assert(?:Not)?(?:Equal|In)|assert\.\w*[eE]qual|(?:assert|require)\.(?:True|False|Nil|NoError))\(/,
    2,
  ],
  [/^(?:(?:assert|refute)[ (]|(?:assert!|assertTrue|assertFalse|assert\.ok)\()/, 1],
];

export const isValue = (token: string): boolean => VALUE.test(token);

/** The values and comparisons in an assertion. Names and the message are left out, as changing them changes no verdict. */
export function expectation(source: Source, span: Span): string[] {
  const all = tokens(source, span.start, messageStart(source, span));
  const isAccess = (token = "") => token === "." || token === "::";
  const kept = all.filter((token, at) => {
    if (isValue(token) || JUDGEMENT.test(token)) return true;
    // Such as testify's `assert.Nil`, and an expected `Status.Open`.
    const isMember = isAccess(all[at - 1]) && /^[A-Z]/.test(token) && (at === 2 || at === all.length - 1);
    return isMember || (CONSTANT.test(token) && !isAccess(all[at + 1]));
  });
  return isTautology(all) ? [...kept, "itself"] : kept;
}

/** Both sides of the comparison are the same words. */
function isTautology(all: string[]): boolean {
  const words = all
    .slice(1)
    .filter((token) => /^[\w"]/.test(token) && !JUDGEMENT.test(token) && !/^(?:equal|t)$/.test(token));
  const half = words.length / 2;
  return half > 0 && words.slice(0, half).join() === words.slice(half).join();
}

function messageStart({ bare, closers }: Source, { start, end }: Span): number {
  // In Go the assertion is an `if` line, and its block holds only the message.
  if (bare.startsWith("if ", start)) return Math.min(end, bare.indexOf("\n", start) + 1 || end);
  const head = bare.slice(start, start + 40);
  const [pattern, arity = 0] = ARITY.find(([each]) => each.test(head)) ?? [];
  let commas = 0;
  for (
    let at = pattern ? start + (pattern.exec(head)?.[0].length ?? 0) : end;
    at < end;
    at = (closers.get(at) ?? at) + 1
  ) {
    if (bare[at] === "," && ++commas === arity) return at;
  }
  return end;
}
