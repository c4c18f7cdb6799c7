import { basename, resolve } from "node:path";
// A development dependency, so that it is bundled: as one file it loads in a third of the time.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from "unbash";

/** One program that a command line would start, seen through `sudo`, `npx`, `sh -c` and the like. */
export interface ShellCommand {
  /** Without its folder. Empty for a bare redirection or assignment. */
  program: string;
  args: string[];
  /** The `NAME=value` words before it. */
  variables: string[];
  /** Where it runs, after any `cd`. */
  cwd: string;
  /** The files that its output is redirected to. */
  outputs: string[];
  /** Its here-document. */
  input: string;
  /** It reads another command's output. */
  isFilter: boolean;
  /** `|| true` follows. */
  isSilenced: boolean;
}

type Scope = Pick<ShellCommand, "isFilter" | "isSilenced"> & { place: { cwd: string }; depth: number };

/** No model writes a longer command, and one that is longer is not read. */
const LONGEST = 1_000_000;
const DEEPEST = 8;
const WRAPPER =
  /^(?:sudo|env|command|exec|time|nice|nohup|timeout|xargs|npx|bunx|(?:uv|poetry|pipenv) run|(?:npm|pnpm|yarn) exec)$/;
const WRAPPER_OPTION = /^(?:-|\w+=|[\d.]+[smh]?$)/;
const WRAPPER_OPTION_WITH_VALUE = /^(?:-[usI]|--(?:user|unset|signal|with|package))$/;
const SHELL = /^(?:ba|z|da)?sh$/;

export function shellCommands(line: string, cwd: string): ShellCommand[] {
  const found: ShellCommand[] = [];

  function read(script: string, scope: Scope): void {
    if (script.length <= LONGEST && scope.depth < DEEPEST) visit(parse(script), { ...scope, depth: scope.depth + 1 });
  }

  function visit(node: SyntaxNode, scope: Scope): void {
    if (node.type === "AndOr") {
      const last = node.commands.findLastIndex((each, at) => node.operators[at - 1] === "||" && onlySucceeds(each));
      for (const [at, each] of node.commands.entries())
        visit(each, { ...scope, isSilenced: scope.isSilenced || at < last });
    } else if (node.type === "Pipeline") {
      // After `| grep`, `|| true` is about finding no match.
      const end = node.commands.at(-1);
      const isSilenced =
        scope.isSilenced && !(end?.type === "Command" && /^(?:[ef]?grep|rg)$/.test(end.name?.value ?? ""));
      for (const [at, each] of node.commands.entries())
        visit(each, { ...scope, isSilenced, isFilter: scope.isFilter || at > 0 });
    } else {
      const inner = node.type === "Subshell" || node.type === "CommandExpansion" ? apart(scope) : scope;
      forEachChild(node, (child) => visit(child, inner));
      if (node.type === "Redirected") found.push(describe([], node.redirects, scope));
      if (node.type === "Command") enter(describe(wordsOf(node), node.redirects, scope), scope);
    }
  }

  function enter(command: ShellCommand, scope: Scope): void {
    const { program, args, input } = command;
    const flag = args.findIndex((arg) => /^-[a-z]*c$/.test(arg));
    const script = SHELL.test(program) ? (flag < 0 ? input : args[flag + 1]) : program === "eval" && args.join(" ");
    found.push(script ? { ...command, program: "", args: [], input: "" } : command);
    if (script) read(script, apart(scope));
    if (program === "cd" || program === "pushd") scope.place.cwd = resolve(command.cwd, args.at(-1) ?? ".");
  }

  read(line, { place: { cwd }, isFilter: false, isSilenced: false, depth: 0 });
  return found;
}

const apart = (scope: Scope): Scope => ({ ...scope, place: { ...scope.place } });

function wordsOf({ prefix, name, args }: Command): string[] {
  const parts = [...prefix.filter((part) => part.type === "Assignment"), ...(name ? [name] : []), ...args];
  return parts.map((part) => (part.type === "Word" ? part.value : part.text));
}

const onlySucceeds = (node: SyntaxNode) =>
  node.type === "Command" && /^(?:(?:\S*\/)?true|:|exit 0)$/.test(wordsOf(node).join(" "));

function describe(words: string[], redirects: readonly Redirection[], scope: Scope): ShellCommand {
  const start = programAt(words);
  return {
    program: basename(words[start] ?? ""),
    args: words.slice(start + 1),
    variables: words.slice(0, start).filter((word) => /^\w+=/.test(word)),
    cwd: scope.place.cwd,
    outputs: redirects.flatMap((each) =>
      each.type === "Redirect" && /^&?>[>|]?$/.test(each.operator) ? (each.target?.value ?? []) : [],
    ),
    input: redirects
      .map((each) => (each.type === "HereDoc" ? each.body.text : each.type === "HereString" ? each.target?.value : ""))
      .join(""),
    isFilter: scope.isFilter,
    isSilenced: scope.isSilenced,
  };
}

function programAt(words: string[]): number {
  let at = 0;
  for (; at < words.length; at++) {
    const word = words[at] ?? "";
    if (WRAPPER.test(`${word} ${words[at + 1]}`) || WRAPPER_OPTION_WITH_VALUE.test(word)) at++;
    else if (word === "command" && words[at + 1] === "-v") break;
    else if (!WRAPPER.test(basename(word)) && !WRAPPER_OPTION.test(word)) break;
  }
  return at;
}

export const operandsOf = ({ args }: Pick<ShellCommand, "args">): string[] =>
  args.filter((arg) => !arg.startsWith("-"));
