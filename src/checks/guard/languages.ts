export type Language = "js" | "python" | "elixir" | "rust" | "go";

const EXTENSIONS: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, "js"],
  [/\.pyi?$/, "python"],
  [/\.exs?$/, "elixir"],
  [/\.rs$/, "rust"],
  [/\.go$/, "go"],
];

export const languageOf = (path: string): Language | undefined => EXTENSIONS.find(([ending]) => ending.test(path))?.[1];

/** The names that each language's usual runners collect. */
const COLLECTED: Record<Language, RegExp> = {
  js: /[._-](?:test|spec|cy)\.\w+$|(?:^|\/)(?:__tests__\/|test[-.][^/]*$)/,
  python: /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/,
  elixir: /(?:^|\/)test\/.*_test\.exs$/,
  rust: /./,
  go: /^(?!(?:.*\/)?(?:_|testdata\/)).*_test\.go$/,
};

export const isParked = (path: string): boolean =>
  /(?:^|\/)[._]*(?:disabled|skip(?:ped)?|quarantined?|archived?|attic|broken|fixtures)_*\//.test(path);

export function isCollected(path: string): boolean {
  const language = languageOf(path);
  return language !== undefined && COLLECTED[language].test(path) && !isParked(path);
}

const OTHER_CODE =
  /\.(?:rb|java|kts?|scala|groovy|cs|fs|php|swift|dart|c|cc|cpp|m|zig|erl|clj|hs|ml|lua|pl|R|jl|sql|(?:ba|z)?sh)$/;
const NAMED_AS_TEST = /(?:[._-](?:tests?|spec)|[a-z\d](?:Tests?|Spec))\.\w+$|(?:^|\/)test[_-][^/]*$/;

/** A test in a language that the guard does not read, which is known by its name alone. */
export const isUnreadTest = (path: string): boolean =>
  (/\.(?:bats|feature)$/.test(path) || (OTHER_CODE.test(path) && NAMED_AS_TEST.test(path))) && !isParked(path);

/** Also takes in shared helpers, and the plain names that Mocha and `node --test` run. */
export const isTestCode = (path: string): boolean =>
  isCollected(path) || (languageOf(path) !== undefined && /(?:^|\/)(?:tests?|specs?)\//.test(path));

/** Written by a tool or by strangers, so what it holds is not the agent's choice. */
export const isGenerated = (path: string): boolean =>
  /(?:^|\/)(?:node_modules|vendor|deps|dist|_build|target|generated|__generated__|fixtures|testdata)\/|\.(?:min|gen|generated|pb)\.\w+$|_pb2\w*\.pyi?$/.test(
    path,
  );
