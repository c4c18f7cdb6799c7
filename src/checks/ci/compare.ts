import { posix } from "node:path";
import { parse } from "unbash";
import type { Check } from "../../core/checks.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { foldersAbove, openProjects, type Project } from "../../profiles/project.ts";
import type { Mask } from "../../system/secrets.ts";
import { shellCommands } from "../guard/shell-commands.ts";
import { githubSteps } from "./github.ts";
import { gitlabSteps } from "./gitlab.ts";
import type { CiStep } from "./step.ts";
import { acts, type Tool, toolsIn } from "./tools.ts";

/** A command of CI, in the form of a check. `file` is where CI has it. */
export type CiCheck = Pick<Check, "name" | "run" | "dir"> & { file: string };

/** A step with such a name is a check, whatever it runs. */
const TITLED_AS_CHECK =
  /^(run(ning)? )?(\S+ ){0,2}(tests?|lint(er|ing)?|check(s|ing)?)\b|^(check|verify|validate|lint|test)\b/i;
const PREPARES =
  /^(|cd|declare|shopt|echo|printf|export|source|\.|set|ls|cat|cp|mv|rm|mkdir|chmod|ln|apt(-get)?|apk|dnf|brew|pip3?|gem|curl|wget|docker|sleep|git|gh|cmake|\[+|test|exit|true)$/;

/** The checks that the project's CI runs and that none of `checks` does. Nothing is run to find them. */
export function ciChecksNotRun(root: string, checks: readonly Pick<Check, "run" | "dir">[]): CiCheck[] {
  const steps = [...githubSteps(root), ...gitlabSteps(root)];
  if (steps.length === 0) return [];
  const projectIn = (dir: string) => openProjects({ root, env: {}, files: [] }, [dir])[0] as Project;
  const known = new Set<string>();
  const learn = (dir: string, { id, parts = [] }: Tool): void => {
    known.add(`${dir} ${id}`);
    for (const part of parts) learn(dir, part);
  };
  const isKnown = (dir: string, { id, parts }: Tool): boolean =>
    [dir, ...foldersAbove(dir)].some((above) => known.has(`${above} ${id}`)) ||
    (parts?.every((part) => isKnown(dir, part)) ?? false);
  for (const { run, dir = "." } of checks) {
    const place = posix.normalize(dir).replace(/\/$/, "");
    for (const tool of [...toolsIn(run, projectIn(place)), { id: run }]) learn(place, tool);
  }

  return steps.flatMap((step) =>
    checksIn(step, projectIn).flatMap(({ run, dir, tools }) => {
      if (tools.every((tool) => isKnown(dir, tool))) return [];
      // A matrix, or a second workflow, repeats it.
      for (const tool of tools) learn(dir, tool);
      return { name: nameOf(tools, step), run, file: step.file, ...(dir !== "." && { dir }) };
    }),
  );
}

/** The same, as the ledger and the report have them. */
export function onlyInCi(root: string, checks: readonly Check[], mask: Mask): string[] | undefined {
  const lines = ciChecksNotRun(root, checks).map(({ run, dir, file }) =>
    mask(`${run}${dir ? ` in ${dir}` : ""} (${file})`),
  );
  return lines.length > 0 ? lines : undefined;
}

/** The commands of a step that check something. The others install, print or deploy. */
function checksIn(step: CiStep, projectIn: (dir: string) => Project) {
  const found: { run: string; dir: string; tools: Tool[] }[] = [];
  let dir = within(".", step.dir);
  let unknown: (typeof found)[number] | undefined;
  for (const text of statementsOf(step.script)) {
    const commands = shellCommands(text, "/");
    const [first] = commands;
    if (first?.program === "cd" && commands.length === 1) dir = within(dir, first.args.at(-1) ?? ".");
    if (commands.some((command) => acts(command) || command.isSilenced)) continue;
    const last = found.at(-1);
    // A formatter that rewrites files is a check only together with this.
    if (last && /^git diff .*--(exit-code|quiet)/.test(text)) last.run += ` && ${text}`;
    const run = withVariables(text, step.variables);
    const tools = toolsIn(run, projectIn(dir));
    if (tools.length > 0) found.push({ run, dir, tools });
    else if (
      !commands.every(
        ({ program, args }) => PREPARES.test(program) || /^(install|ci|sync|update|restore)$/.test(args[0] ?? ""),
      )
    ) {
      unknown = { run, dir, tools: [{ id: run }] };
    }
  }
  const isTitled =
    TITLED_AS_CHECK.test(step.title) &&
    !/install|set ?up|prepare|upload|report|results|publish|release|deploy/i.test(step.title);
  return found.length === 0 && unknown && isTitled ? [unknown] : found;
}

/** A folder that is outside the repository, or made by CI, stands for the one before it. */
function within(dir: string, path: string): string {
  const next = posix.join(dir, path).replace(/\/$/, "");
  return /^[/~]|\$/.test(path) || /^\.\.(\/|$)|(^|\/)_?build$/.test(next) ? dir : next;
}

/** Each line of a script, and each link of a chain of `&&`. */
function statementsOf(script: string): string[] {
  // An expression has spaces in it, which would split a word.
  const source = script.replace(/\$\{\{\s*(.*?)\s*\}\}/g, (_, inner) => `\${{${inner.replace(/\s+/g, "")}}}`);
  return parse(source).commands.flatMap(({ command }) => {
    const isChain = command.type === "AndOr" && command.operators.every((operator) => operator === "&&");
    return (isChain ? command.commands : [command]).map(({ pos, end }) =>
      source.slice(pos, end).replace(/\s*\\\r?\n\s*/g, " "),
    );
  });
}

/** Puts in the values that CI gives to variables. */
const withVariables = (text: string, variables: Record<string, string>): string =>
  text.replace(/\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) => {
    const name = braced ?? bare;
    const value = Object.hasOwn(variables, name) ? variables[name] : undefined;
    return value?.split(" ").every((word) => shellWord(word) === word) ? value : whole;
  });

function nameOf([tool]: Tool[], { title }: CiStep): string {
  const name = tool && /^[\w.:-]+( [\w.:-]+)?$/.test(tool.id) ? tool.id.replace(/^npm /, "") : title;
  return name.toLowerCase().replace(/\W+/g, "-").replace(/^-|-$/g, "") || "ci";
}
