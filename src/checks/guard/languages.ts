import { type Language, languageOf } from "../../profiles/languages.ts";

/** Languages that write their tests alike. */
export type Family = "js" | Exclude<Language, "javascript" | "typescript" | "tsx">;

export function familyOf(path: string): Family | undefined {
  const language = path.endsWith("eex") ? undefined : languageOf(path);
  return language === "javascript" || language === "typescript" || language === "tsx" ? "js" : language;
}

/** The names that each language's usual runners collect. */
const COLLECTED: Record<Family, RegExp> = {
  js: /[._-](?:test|spec|cy)\.\w+$|(?:^|\/)(?:__tests__\/|test[-.][^/]*$)/,
  python: /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/,
  elixir: /(?:^|\/)test\/.*_test\.exs$/,
  rust: /./,
  go: /^(?!(?:.*\/)?(?:_|testdata\/)).*_test\.go$/,
};

export const isParked = (path: string): boolean =>
  /(?:^|\/)[._]*(?:disabled|skip(?:ped)?|quarantined?|archived?|attic|broken|fixtures)_*\//.test(path);

export function isCollected(path: string): boolean {
  const family = familyOf(path);
  return family !== undefined && COLLECTED[family].test(path) && !isParked(path);
}

const OTHER_CODE =
  /\.(?:rb|java|kts?|scala|groovy|cs|fs|php|swift|dart|c|cc|cpp|m|zig|erl|clj|hs|ml|lua|pl|R|jl|sql|(?:ba|z)?sh)$/;
const NAMED_AS_TEST = /(?:[._-](?:tests?|spec)|[a-z\d](?:Tests?|Spec))\.\w+$|(?:^|\/)test[_-][^/]*$/;

/** A test in a language that the guard does not read, which is known by its name alone. */
export const isUnreadTest = (path: string): boolean =>
  (/\.(?:bats|feature)$/.test(path) || (OTHER_CODE.test(path) && NAMED_AS_TEST.test(path))) && !isParked(path);

/** Also takes in shared helpers, and the plain names that Mocha and `node --test` run. */
export const isTestCode = (path: string): boolean =>
  isCollected(path) || (familyOf(path) !== undefined && /(?:^|\/)(?:tests?|specs?)\//.test(path));

/** Test code and nothing else. A Rust file may hold both the program and its tests. */
export function isTestOnly(path: string): boolean {
  const inTestFolder = /(?:^|\/)tests?\//.test(path);
  if (familyOf(path) === "rust") return inTestFolder || /(?:^|[/_])tests?\.rs$/.test(path);
  // unittest would collect a library's `testing.py`, but it is there for users.
  return inTestFolder ? isTestCode(path) : isCollected(path) && !/(?:^|\/)test[a-z]{2,}\.py$/.test(path);
}

/** Written by a tool or by strangers, so what it holds is not the agent's choice. */
export const isGenerated = (path: string): boolean =>
  /(?:^|\/)(?:node_modules|vendor|deps|dist|_build|target|generated|__generated__|fixtures|testdata)\/|\.(?:min|gen|generated|pb)\.\w+$|_pb2\w*\.pyi?$/.test(
    path,
  );
