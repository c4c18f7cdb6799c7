import { BASH_LINE } from "../../core/plan.ts";
import type { Line } from "./lines.ts";

const SPAN = /``(.{1,4000}?)``|`([^`]+)`/g;
const PROGRAMS =
  `mix elixir npm npx pnpm yarn bun bunx deno node tsc eslint biome prettier vitest jest python python3 pytest
  uv poetry tox ruff mypy cargo go gofmt golangci-lint make just rake bundle rspec mvn gradle dotnet swift composer php
  sh bash test cd openspec`.split(/\s+/);
/** Any shell runs this alike, so it needs no bash. */
const PLAIN_COMMAND = /^(?!(?:source|set|shopt|declare|let|pushd|popd) )[\w ./:=@,-]+$/;
const DOCUMENT = /^\S+\.(?:md|txt|json|ya?ml|toml|html|css)$/;
const PASSING =
  /^(?:[\s,.✅]|and|then|&&|all|tests|still|must|should|is|are|pass(?:es)?|succeeds?|green|clean(?:ly)?|runs|exits (?:with )?0|with(?:out| no) (?:errors|warnings))*$/iu;

export const codeSpans = (text: string): string[] =>
  [...text.matchAll(SPAN)].map(([, double, single]) => (double ?? single ?? "").trim()).filter(Boolean);

/** Backticks also hold the names of files and functions, and a command with a `<placeholder>` cannot be run. */
function looksRunnable(code: string): boolean {
  const [program = "", ...rest] = code.split(/\s+/).filter((word) => !/^[A-Z_]+=/.test(word));
  const isKnown = PROGRAMS.includes(program) && (rest.length > 0 || /^(?:make|pytest|tsc|tox|rspec)$/.test(program));
  return (isKnown || /^\.\/[\w/-]+(?:\.sh)?$/.test(program)) && !/<[\w -]+>|…/.test(code);
}

/** The command, when the text says nothing but that it is to be run or must pass. */
export function soleCommand(text: string): string | undefined {
  if (text.length > 1000) return undefined;
  const spans = codeSpans(text);
  const words = text.replace(/^(?:run|verify|ensure|confirm):?\s+/i, "");
  const isAll = words.startsWith("`") && PASSING.test(words.replace(SPAN, " "));
  return isAll && spans.length > 0 && spans.every(looksRunnable) ? spans.join(" && ") : undefined;
}

/** The commands that a value starts with: "`a` and `b` pass", but not "that `total` is right". */
export function leadingCommands(text: string): string[] {
  const words = text.trim().replace(/^run:?\s+/i, "");
  const [first, ...others] = codeSpans(words);
  if (!first || !words.startsWith("`")) return [];
  const prose = words.replace(SPAN, " ").trim();
  if (PASSING.test(prose.slice(0, 200))) return [first, ...others].filter((code) => !DOCUMENT.test(code));
  // One word with a sentence after it is the name of a test or a function.
  return (/^[-—–(#:]/.test(prose) && first.includes(" ")) || looksRunnable(first) ? [first] : [];
}

/** A fenced block is one script, because its lines may depend on each other. Its first line says if it needs bash. */
export function scriptIn(lines: Line[]): string[] {
  const code = lines.filter(({ kind, text }) => kind === "code" && !/^\s*(?:#|$)/.test(text));
  const margin = code[0]?.text.search(/\S/) ?? 0;
  const commands = code.map(({ text }) =>
    text
      .slice(Math.min(margin, text.search(/\S/)))
      .trimEnd()
      .replace(/^\$ /, ""),
  );
  const saysBash = lines.some(({ text }) => /^\s*(?:[`~]{3,}\s*|#!.*)bash\b/i.test(text));
  const needsBash = saysBash && commands.some((command) => !PLAIN_COMMAND.test(command));
  if (commands.length < 2 && !needsBash) return commands;
  return [[...(needsBash ? [BASH_LINE] : []), "set -e", ...commands].join("\n")];
}
