import type { Language } from "./languages.ts";

/** Three views of one file. They have the same length, so a position means the same in each. */
export interface Source {
  language: Language;
  text: string;
  /** With comments blanked. */
  code: string;
  /** With comments blanked and strings filled with `_`: whatever matches here is syntax. */
  bare: string;
  /** From each opening bracket to its partner. */
  closers: Map<number, number>;
}

export type Span = { start: number; end: number };

// Every literal may end at the end of its line or file, so a scan never starts over.
const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH = /#.*/;
const QUOTED = /"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?/;
const TRIPLE = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)/;
const LONG = /"(?:\\[\s\S]|[^"\\])*"?/;
const JS_PATTERN = /\/(?<=[(,=:] ?\/)(?:\\.|\[(?:\\.|[^\]\\\n]){0,80}\]|[^/\\\n[]){1,200}\//;

const SIGILS = ["//", "||", "()", "[]", "{}"].map(
  ([open, close]) => new RegExp(`\\${open}(?<=~[a-zA-Z].)(?:\\\\[^]|[^\\${close}\\\\])*\\${close}?`),
);

const scanner = (comment: RegExp, ...literals: RegExp[]) =>
  new RegExp(`(${comment.source})|${literals.map(({ source }) => source).join("|")}`, "g");

const SCANNERS: Record<Language, RegExp> = {
  js: scanner(SLASHES, QUOTED, /`(?:\\[\s\S]|[^`\\])*`?/, JS_PATTERN),
  python: scanner(HASH, TRIPLE, QUOTED),
  elixir: scanner(HASH, TRIPLE, LONG, QUOTED, /(?<!\w)\?\\?\S/, ...SIGILS),
  rust: scanner(SLASHES, /(?<=r#)"[\s\S]*?(?:"(?=#)|$)/, LONG, /'(?:\\.|[^'\\\n])'/),
  go: scanner(SLASHES, QUOTED, /`[^`]*`?/),
};

export function readSource(saved: string, language: Language): Source {
  const text = saved.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const view = (literal: (found: string) => string) =>
    text.replace(SCANNERS[language], (found, comment) => (comment ? found.replace(/[^\n]/g, " ") : literal(found)));
  const bare = view((found) => (found.length < 2 ? " " : `"${"_".repeat(found.length - 2)}"`));
  return { language, text, code: view((found) => found), bare, closers: pairBrackets(bare) };
}

function pairBrackets(bare: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of bare.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) open.push(index);
    else closers.set(open.pop() ?? -1, index);
  }
  return closers;
}

/** Where the statement that starts at `start` ends, however it is wrapped. */
export function statementEnd({ bare, closers }: Source, start: number): number {
  const goesOn = /(?<=[,.=&|+\\<>]\s{0,3})\n|\n[ \t]*(?:\.|\|>|&&|\|\||[=!]=)/y;
  for (let at = start; at < bare.length; at = (closers.get(at) ?? at) + 1) {
    const character = bare.charAt(at);
    goesOn.lastIndex = at;
    if (")]};".includes(character) || (character === "\n" && !goesOn.test(bare))) return at;
  }
  return bare.length;
}

/** Where the indented block ends that the line at `start` opens, after any attributes on it. */
export function blockEnd(source: Source, start: number): number {
  const { bare } = source;
  const lines = /^([ \t]*)(\S{1,2})/gm;
  lines.lastIndex = bare.lastIndexOf("\n", start) + 1;
  let depth: number | undefined;
  for (let line = lines.exec(bare); line; line = lines.exec(bare)) {
    const [, indent = "", opening = ""] = line;
    if (depth !== undefined && indent.length <= depth) return line.index;
    if (!/^(?:@|#\[)/.test(opening)) depth ??= indent.length;
    lines.lastIndex = Math.max(lines.lastIndex, statementEnd(source, line.index));
  }
  return bare.length;
}

const TOKEN = /"_*"|\d[\w.]*|[\w$]+|=>|->|[=!]==?|=~|[<>]=|&&|\|\||::|[^\s()[\]{},;\\]/g;
const TOKEN_OR_ATOM = new RegExp(`:\\w+|${TOKEN.source}`, "g");

/** What is left of a stretch of code once all that a formatter may change is gone. */
export function tokens({ language, code, bare }: Source, start: number, end: number): string[] {
  return [...bare.slice(start, end).matchAll(language === "elixir" ? TOKEN_OR_ATOM : TOKEN)].map(
    ({ 0: token, index }) => {
      if (/^\d/.test(token))
        return token
          .replaceAll("_", "")
          .replace(/(?<=\.\d{1,30}?)0{1,30}$/, "")
          .toLowerCase();
      if (!token.startsWith('"')) return token;
      const after = start + index + token.length;
      const literal = code.slice(start + index + 1, after - 1).replace(/["'\\]/g, "");
      const isKey = language === "js" && bare[after] === ":" && /^[a-zA-Z_$][\w$]*$/.test(literal);
      return isKey ? literal : `"${literal.replace(/\n\s*/g, "\n")}"`;
    },
  );
}
