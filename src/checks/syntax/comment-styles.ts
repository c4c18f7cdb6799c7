/** How comments and strings are written, in languages that pawl has no grammar for. */
interface Style {
  files: RegExp;
  comments: RegExp[];
  strings: RegExp[];
  /** What white space means: nothing, that it parts words and lines, or that and nesting too. */
  layout: "free" | "lines" | "indented";
}

// Each may end with its line or file, so that a scan never starts over.
const SLASHES = /\/\/.*/;
const BLOCK = /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
const HASH = /(?<!\S)#(?![![{]).*/;
const DASHES = /--.*/;
const MARKUP = /<!--[\s\S]*?(?:-->|(?![\s\S]))/;
const TEMPLATE = /<%(?:#|!--)[\s\S]*?(?:%>|(?![\s\S]))/;
const DOUBLE = /"""[\s\S]*?(?:"""|(?![\s\S]))|"(?:\\[\s\S]|[^"\\])*"?/;
const SINGLE = /'(?:\\.|[^'\\\n]){0,500}'/;
const BARE_URL = /\w{1,20}:\/\/[^\s)]*/;
/** In a selector, the space in `a .b` has a meaning. */
const DESCENDANT = /(?<=\w) [.#:[]/;
const QUOTES = [DOUBLE, SINGLE];

const STYLES: Style[] = [
  {
    files: /\.(?:[ch]|cc|[ch]pp|[ch]xx|hh|mm?|java|cs|dart|zig|proto|sol|kts?|scala|groovy|gradle|swift|jsonc?)$/,
    comments: [SLASHES, BLOCK],
    strings: QUOTES,
    layout: "free",
  },
  { files: /\.php$/, comments: [SLASHES, BLOCK, HASH], strings: QUOTES, layout: "free" },
  {
    files: /\.(?:css|scss|less)$/,
    comments: [SLASHES, BLOCK],
    strings: [...QUOTES, BARE_URL, DESCENDANT],
    layout: "free",
  },
  { files: /\.sql$/, comments: [DASHES, BLOCK], strings: QUOTES, layout: "free" },
  { files: /\.lua$/, comments: [/--\[\[[\s\S]*?(?:\]\]|(?![\s\S]))/, DASHES], strings: QUOTES, layout: "free" },
  { files: /\.(?:erl|hrl)$/, comments: [/%.*/], strings: QUOTES, layout: "free" },
  { files: /\.(?:clj[cs]?|el|lisp|scm)$/, comments: [/;.*/], strings: [DOUBLE], layout: "free" },
  { files: /\.mli?$/, comments: [/\(\*[\s\S]*?(?:\*\)|(?![\s\S]))/], strings: [DOUBLE], layout: "free" },
  { files: /\.(?:tf|hcl|nix)$/, comments: [HASH, SLASHES, BLOCK], strings: [DOUBLE], layout: "lines" },
  {
    files:
      /\.(?:rb|rake|gemspec|(?:ba|z)?sh|p[lm]|[Rr]|jl|ps1|cmake|toml|cr)$|(?:Gem|Rake|Docker)file$|CMakeLists\.txt$/,
    comments: [HASH, /^=begin\b[\s\S]*?(?:^=end|(?![\s\S]))/],
    strings: QUOTES,
    layout: "lines",
  },
  { files: /\.(?:ya?ml|mk|nim|coffee)$|[Mm]akefile$/, comments: [HASH], strings: QUOTES, layout: "indented" },
  {
    files: /\.(?:hs|elm)$/,
    comments: [/\{-(?!#)[\s\S]*?(?:-\}|(?![\s\S]))/, /--(?![>|]).*/],
    strings: [DOUBLE],
    layout: "indented",
  },
  { files: /\.fs[ix]?$/, comments: [SLASHES], strings: [DOUBLE], layout: "indented" },
  {
    files: /\.(?:html?|xml|vue|svelte|astro|erb|[hl]?eex)$/,
    comments: [MARKUP, TEMPLATE, /(?<!\S)\/\/ .*/, /(?<!\S)\/\*[\s*][\s\S]*?(?:\*\/|(?![\s\S]))/],
    strings: [/"[^"\n]*"?/],
    layout: "free",
  },
];

/** A file's words, strings and signs, with what its layout means. Undefined where the language is not known. */
export function wordsOutsideComments(path: string, text: string): string[] | undefined {
  const style = STYLES.find(({ files }) => files.test(path));
  if (!style) return undefined;
  const either = (patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");
  const word = style.layout === "free" ? /\w+|\S/ : /[^\s"']+|\S/;
  const part = new RegExp(`(${either(style.comments)})|(\\n[ \\t]*)|${either([...style.strings, word])}`, "gm");
  const words: string[] = [];
  let lineStart = "";
  for (const [found, comment, newLine] of `\n${text.replace(/^\uFEFF|\r/g, "")}`.matchAll(part)) {
    if (newLine) lineStart = { free: "", lines: "\n", indented: newLine }[style.layout];
    else if (!comment) {
      words.push(lineStart + found);
      lineStart = "";
    }
  }
  return words;
}
