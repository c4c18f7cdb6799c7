import { type Command, type CommandNode, forEachChild, type Pipeline, parse, type SyntaxNode } from "unbash";
import { BASH_LINE } from "../core/plan.ts";

/** These shape output, and succeed whatever they are given. `grep`, `awk` and `jq -e` can be a verdict. */
const FILTER = /^(?:tail|head|cat|tee|less|more|sort|uniq|cut|tr|wc|nl|fold|column|tac|ts|sed|grep)$/;
/** Where a pipeline's status can become the script's, and its output is read by no other command. */
const OPEN = /^(?:Script|Statement|AndOr|Subshell|BraceGroup|CompoundList)$/;

/** The script for `sh` whose status is a check's verdict. A trailing filter such as `| tail` has no say in it. */
export function judgedScript(command: string): string {
  const script = command.includes("|") ? withoutFilters(command) : command;
  return script.startsWith(BASH_LINE) ? `exec bash -c '${script.replaceAll("'", "'\\''")}'` : script;
}

function withoutFilters(script: string): string {
  const pipelines: Pipeline[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Pipeline") pipelines.push(node);
    else if (OPEN.test(node.type)) forEachChild(node, visit);
  };
  visit(parse(script));
  return pipelines.reduceRight((text, pipeline) => judgeByCommand(text, pipeline), script);
}

function judgeByCommand(script: string, { commands, prefixes, pos, end }: Pipeline): string {
  const at = Math.max(
    0,
    commands.findLastIndex((command) => !isFilter(command)),
  );
  const [last, ...filters] = commands.slice(at);
  if (!last || !filters[0] || prefixes.some(({ type }) => type === "Negation")) return script;
  const [head, tail] = [script.slice(pos, last.end), script.slice(filters[0].pos, end)];
  if (isEndless(last)) return script;
  // A here-document's text lies outside its command.
  if (/<</.test(head + tail)) return script;
  // pawl finds the first error itself, so a filter that only shortens the output is left out. `sh` has no pipefail.
  const judged = filters.some(({ pos, end }) => /^tee\b|>|\s-o/.test(script.slice(pos, end)))
    ? `{ ( exit "$( { { ${head} 3>&- 4>&- && echo 0 >&3 || echo $? >&3; } | { ${tail}; cat >/dev/null; } >&4; } 3>&1 )" ); } 4>&1`
    : head;
  return script.slice(0, pos) + judged + script.slice(end);
}

/** Only its filter ends it. */
const isEndless = (node: CommandNode) =>
  node.type === "Command" &&
  (node.name?.value === "yes" || (node.name?.value === "tail" && /(?:^| )(?:-\w*[fF]|--follow)/.test(argsOf(node))));

const argsOf = ({ args }: Command) => args.map((arg) => ("value" in arg ? arg.value : "")).join(" ");

function isFilter(node: CommandNode): boolean {
  if (node.type !== "Command" || !FILTER.test(node.name?.value ?? "")) return false;
  const args = argsOf(node);
  if (node.name?.value === "grep") return /(?:^| )-(?![a-zA-Z]*q)[a-zA-Z]*v/.test(args) && !/(?:^| )-\w*q/.test(args);
  return !/^(?:sed .*[qQ] ?\d|sort.* (?:-[cC]|--check))/.test(`${node.name?.value} ${args}`);
}
