const VALUE = /^(?:["\d]|:\w|(?:true|false|null|nil|undefined|True|False|None|NaN)$)/;
const JUDGEMENT =
  /^(?:[=!]=|=~|[<>]=?$|[-!]$|&&|\|\||(?:not|or|and|in|is|Ok|Err|Some|rejects|resolves|raises|approx|any\w*)$|(?:to|Status|Err)[A-Z]|assert|refute|is_|\w*(?:Equal|Error|Exception)$)/;
const CONSTANT = /^[A-Z][A-Z_\d]+$/;

export const isValue = (token: string): boolean => VALUE.test(token);

/** The values and comparisons among an assertion's tokens. Names are left out, as changing them changes no verdict. */
export function expectation(all: string[]): string[] {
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
