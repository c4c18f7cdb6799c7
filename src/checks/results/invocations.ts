import { basename, join } from "node:path";
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";
import { scriptsOf } from "../../profiles/scripts.ts";
import { readIfPresent } from "../../system/disk.ts";
import { TEST_RUNNERS, type TestRunner } from "./runners.ts";
import { PRINTED_RESULTS } from "./stack-runners.ts";

/** One place where a check starts a test runner. */
export interface Invocation {
  runner: TestRunner;
  /** Its words, from the program on. */
  command: string;
  /** Where in the check's own text arguments reach it, if anywhere. `lead` goes before them. */
  opening?: { at: number; lead: string[]; from?: number };
}

interface Simple {
  words: string[];
  from: number;
  /** After the last word. */
  end: number;
  /** Before `--`, else the same. */
  beforeDashes: number;
}

const WRAPPER =
  /^(?:env|exec|time|nice|timeout|npx|bunx|c8|nyc|cross-env|xvfb-run|(?:uv|poetry|pipenv|pdm|hatch) run|(?:npm|pnpm|yarn|bundle|composer) exec)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun|composer|deno)$/;
const SCRIPT_RUNNER = /^(?:run-[sp]|npm-run-all2?|concurrently)$/;
const RECIPES: Record<string, string[]> = {
  make: ["GNUmakefile", "Makefile", "makefile"],
  just: ["justfile", "Justfile"],
  task: ["Taskfile.yml", "Taskfile.yaml"],
};
const DEEPEST = 6;

/** Looks through package scripts, Makefiles and shell scripts. Nothing is run. */
export function invocationsIn(script: string, cwd: string, depth = 0): Invocation[] {
  if (depth > DEEPEST) return [];
  const behind = (text = "") => invocationsIn(text, cwd, depth + 1).map(({ runner, command }) => ({ runner, command }));

  return simpleCommands(script).flatMap(({ words, from, end, beforeDashes }): Invocation[] => {
    const [path = "", ...args] = words;
    const program = basename(path);
    const own = runnerOf(words, { at: beforeDashes, lead: [], from });
    if (own.length > 0) return own;
    if (RECIPES[program]) {
      const known = RECIPES[program].flatMap((name) => behind(recipesIn(join(cwd, name))));
      return known.length > 0 ? known : [{ runner: PRINTED_RESULTS, command: words.join(" ") }];
    }
    if (SCRIPT_RUNNER.test(program)) return scriptsLike(args, cwd).flatMap((text) => behind(text));
    if (!PACKAGE_MANAGER.test(program)) return behind(shellScript(words, cwd));

    const scripts = scriptsIn(cwd, program);
    const operands = args.filter((arg) => !/^(?:-|(?:run(?:-script)?|task)$)/.test(arg));
    const name = operands[0] === "t" ? "test" : (operands[0] ?? "");
    const text = scripts[name];
    // `yarn jest` runs the program itself.
    if (text === undefined) return runnerOf(args.slice(args.indexOf(name)), { at: end, lead: [] });
    const lead = /^(?:npm|composer)$/.test(program) && !args.includes("--") ? ["--"] : [];
    const main = invocationsIn(text, cwd, depth + 1).map(({ runner, command, opening }) => {
      // A package manager adds arguments to the end of the script.
      const isLast = opening?.at === text.trimEnd().length;
      return { runner, command, ...(isLast && { opening: { at: end, lead: [...lead, ...opening.lead] } }) };
    });
    return [...behind(scripts[`pre${name}`]), ...main, ...behind(scripts[`post${name}`])];
  });
}

function runnerOf([path = "", ...args]: string[], opening: Invocation["opening"]): Invocation[] {
  const command = [basename(path), ...args].join(" ");
  const runner = TEST_RUNNERS.find((each) => each.command.test(command));
  return runner && !/ (?:--help|-h|--version)(?: |$)/.test(command) ? [{ runner, command, opening }] : [];
}

function simpleCommands(script: string): Simple[] {
  const found: Simple[] = [];
  const visit = (node: SyntaxNode): void => {
    // What runs inside `$( )` is run for its output.
    if (node.type === "Command") found.push(...simple(node));
    else forEachChild(node, visit);
  };
  visit(parse(script));
  return found;
}

function simple({ name, args }: Command): Simple[] {
  const all = [...(name ? [name] : []), ...args];
  const values = all.map((part) => (part.type === "Word" ? part.value : part.text));
  let start = 0;
  for (; start < values.length; start++) {
    const word = values[start] ?? "";
    if (WRAPPER.test(`${word} ${values[start + 1]}`) || /^(?:--reporter|-r|--with|--extra|--group)$/.test(word))
      start++;
    else if (!WRAPPER.test(basename(word)) && !/^(?:-|\w+=|[\d.]+[smh]?$)/.test(word)) break;
  }
  const [first, last] = [all[start], all.at(-1)];
  if (!first || !last) return [];
  const beforeDashes = (all[values.indexOf("--", start) - 1] ?? last).end;
  return [{ words: values.slice(start), from: first.pos, end: last.end, beforeDashes }];
}

const scriptsIn = (cwd: string, program = "npm") => scriptsOf(program, (name) => readIfPresent(join(cwd, name)) ?? "");

/** The scripts that `run-s test:*` or `concurrently npm:unit` names. */
function scriptsLike(patterns: string[], cwd: string): (string | undefined)[] {
  const names = patterns.map((pattern) => pattern.replace(/^npm:/, ""));
  const isNamed = (script: string) =>
    names.some((name) => (name.endsWith("*") ? script.startsWith(name.replace(/\*+$/, "")) : script === name));
  return Object.entries(scriptsIn(cwd)).flatMap(([name, text]) => (isNamed(name) ? text : []));
}

/** Every indented line, since which of them a target runs is for Make to say. */
const recipesIn = (path: string): string =>
  (readIfPresent(path)?.match(/(?<=^[\t ]+(?:[@-] ?)*)[\w./$][^'"`\n]*/gm) ?? [])
    .map((line) => line.replace(/\$[({]PYTHON\w*[)}]/, "python").replace(/\$\([^)]*\)/g, ""))
    .join("\n");

function shellScript([program = "", first = ""]: string[], cwd: string): string | undefined {
  if (/^(?:ba|z|da)?sh$/.test(basename(program)))
    return first.startsWith("-") ? undefined : readIfPresent(join(cwd, first));
  const isScript = /^(?!\/|.*\/(?:\.?venv|node_modules)\/|\.?venv\/|node_modules\/).*\/(?:[^./]+|[^/]+\.sh)$/.test(
    program,
  );
  const text = isScript ? readIfPresent(join(cwd, program)) : undefined;
  return text && /^#!.*sh\b/.test(text) ? text : undefined;
}
