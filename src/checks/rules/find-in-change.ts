import type { SgNode } from "@ast-grep/napi";
import type { FileChange } from "../../core/changes.ts";
import { mayMatch, type RuleDefinition, type RuleFinding } from "../../profiles/code-rule.ts";
import { matchesOf, parseCode } from "../syntax/parse.ts";
import { covers } from "./covers.ts";
import { codeInSigils, codeInTemplate } from "./templates.ts";

/** The matches that this change brought in. Its `before` is read only if there is a match. */
export function findInChange(change: FileChange, rules: readonly RuleDefinition[]): RuleFinding[] {
  const { path, after = "" } = change;
  const now = sourceFile(path, after);
  let earlier: typeof now | undefined;
  const added = new Set(change.addedLines);

  const findings = rules
    .filter((rule) => covers(rule, path))
    .flatMap((rule) => {
      const matches = now.matches(rule).map((node) => ({ node, line: linesOf(node).find((line) => added.has(line)) }));
      if (matches.every(({ line }) => line === undefined)) return [];

      // A match that the file already had is not the task's, though it was moved, indented or edited further down.
      earlier ??= sourceFile(path, change.before ?? "");
      const spare = new Map<string, number>();
      const count = (text: string, step: number) => spare.set(text, (spare.get(text) ?? 0) + step).get(text) ?? 0;
      for (const node of earlier.matches(rule)) count(earlier.firstLine(node), 1);
      for (const { node, line } of matches) if (line === undefined) count(now.firstLine(node), -1);
      return matches.flatMap(({ node, line }) =>
        line === undefined || count(now.firstLine(node), -1) >= 0
          ? []
          : { rule: rule.id, path, line, ...judge(rule, node, now.lines) },
      );
    });
  const distinct = new Map(findings.map((finding) => [`${finding.line} ${finding.rule} ${finding.message}`, finding]));
  return [...distinct.values()].sort((one, other) => one.line - other.line);
}

function sourceFile(path: string, text: string) {
  const lines = text.split("\n");
  let trees: SgNode[] | undefined;
  return {
    lines,
    firstLine: (node: SgNode) => lines[node.range().start.line]?.trim() ?? "",
    matches(rule: RuleDefinition): SgNode[] {
      if (!mayMatch(rule, path, text)) return [];
      trees ??= treesOf(path, text, rule);
      return trees.flatMap((tree) => matchesOf(tree, rule));
    },
  };
}

function treesOf(path: string, text: string, { language }: RuleDefinition): SgNode[] {
  if (path.endsWith("eex")) return [parseCode(language, codeInTemplate(text, path.endsWith(".heex")))];
  const tree = parseCode(language, text);
  const embedded = language === "elixir" && /~[HLE]/.test(text) && codeInSigils(tree);
  return embedded ? [tree, parseCode(language, embedded)] : [tree];
}

function linesOf(node: SgNode): number[] {
  const { start, end } = node.range();
  return Array.from({ length: end.line - start.line + 1 }, (_, index) => start.line + index + 1);
}

/** An agent can write an ignore comment too, so one hands the finding to the reviewer and does not hide it. */
function judge(rule: RuleDefinition, node: SgNode, lines: string[]): Pick<RuleFinding, "message" | "certain"> {
  const message = rule.message.replace(/\$(?:\$\$)?([A-Z_][A-Z\d_]*)/g, (text, name) => captured(node, name) || text);
  const { line } = node.range().start;
  const waived = [lines[line - 1], lines[line]].some((text = "") => {
    const comment = /ast-grep-ignore(?::(.*))?/.exec(text);
    return comment && (comment[1]?.split(/[\s,]+/).includes(rule.id) ?? true);
  });
  if (waived) return { message: `${message} A comment waives this rule here: is that justified?`, certain: false };
  return { message, certain: rule.severity === "error" };
}

function captured(node: SgNode, name: string): string {
  const list = node.getMultipleMatches(name).filter((each) => each.isNamed());
  const text = node.getTransformed(name) ?? node.getMatch(name)?.text() ?? list.map((each) => each.text()).join(", ");
  return text.replace(/\s+/g, " ").slice(0, 200);
}
