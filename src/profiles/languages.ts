/** `grammar` is the package that holds the parser, for the languages that ast-grep does not have built in. */
export const LANGUAGES = {
  elixir: { files: /\.(?:exs?|[hl]eex|html\.eex)$/, aliases: ["ex"], grammar: "@ast-grep/lang-elixir" },
  javascript: { files: /\.(?:[cm]?js|jsx)$/, aliases: ["js", "jsx"] },
  typescript: { files: /\.[cm]?ts$/, aliases: ["ts"] },
  tsx: { files: /\.tsx$/, aliases: [] },
  python: { files: /\.pyi?$/, aliases: ["py"], grammar: "@ast-grep/lang-python" },
  rust: { files: /\.rs$/, aliases: ["rs"], grammar: "@ast-grep/lang-rust" },
  go: { files: /\.go$/, aliases: ["golang"], grammar: "@ast-grep/lang-go" },
};

export type Language = keyof typeof LANGUAGES;

export const LANGUAGE_NAMES = Object.keys(LANGUAGES) as Language[];

export const languageOf = (path: string): Language | undefined =>
  LANGUAGE_NAMES.find((name) => LANGUAGES[name].files.test(path));

export const languageNamed = (name: string): Language | undefined =>
  LANGUAGE_NAMES.find((each) => [each, ...LANGUAGES[each].aliases].includes(name.toLowerCase()));
