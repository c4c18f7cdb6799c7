import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Document, isMap, isNode, LineCounter, parseAllDocuments } from "yaml";
import { z } from "zod";
import { PawlError } from "../../core/errors.ts";
import { mentionsOf, type RuleDefinition } from "../../profiles/code-rule.ts";
import { LANGUAGE_NAMES, languageNamed } from "../../profiles/languages.ts";
import { matchesOf, parseCode } from "../syntax/parse.ts";
import { BUILT_IN } from "./built-in.ts";

const globs = z.array(z.string().min(1));
const unused = z.unknown().optional();
const mapping = z.record(z.string(), z.unknown());

/** Strict, because a misspelt `severity` would quietly turn a check into advice. ast-grep judges the matchers. */
const FIELDS = z.strictObject({
  id: z.string().min(1),
  language: z.string().optional(),
  severity: z.enum(["error", "warning", "info", "hint", "off"]).optional(),
  message: z.string().optional(),
  note: z.string().optional(),
  files: globs.optional(),
  ignores: globs.optional(),
  rule: mapping.optional(),
  constraints: mapping.optional(),
  utils: mapping.optional(),
  transform: mapping.optional(),
  ...{ fix: unused, rewriters: unused, labels: unused, metadata: unused, url: unused },
});

const SHAPE = "A rule has `id`, `language` and `rule`, and may have `severity`, `message`, `files` and `ignores`.";

type Refuse = (key: PropertyKey | undefined, problem: string, fix: string) => PawlError;

/** The built-in rules, with those in the user's files added or laid over them. */
export function readRules(root: string, paths: readonly string[]): RuleDefinition[] {
  const rules = new Map(BUILT_IN.map((rule) => [rule.id, rule]));
  const fileOfRule = new Map<string, string>();
  const files = new Map(paths.flatMap((path) => ruleFiles(root, path)).map((file) => [resolve(root, file), file]));
  for (const [absolute, file] of files) {
    for (const { value, refuse } of documentsIn(file, readFileSync(absolute, "utf8").replace(/\r\n?/g, "\n"))) {
      const rule = toRule(value, refuse);
      const other = fileOfRule.get(rule.id);
      if (other) throw refuse("id", `the id ${rule.id} is already used in ${other}`, "Give each rule its own id.");
      fileOfRule.set(rule.id, file);
      rules.set(rule.id, rule);
    }
  }
  return [...rules.values()];
}

function ruleFiles(root: string, path: string): string[] {
  const stats = statSync(resolve(root, path), { throwIfNoEntry: false });
  if (!stats)
    throw new PawlError("usage", `\`rules:\` names ${path}, which does not exist.`, "Correct it in pawl.yaml.");
  if (!stats.isDirectory()) return [path];
  const names = readdirSync(resolve(root, path), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => /\.ya?ml$/i.test(name))
    .sort()
    .map((name) => join(path, name));
}

function documentsIn(file: string, text: string): { value: unknown; refuse: Refuse }[] {
  const lineCounter = new LineCounter();
  const at = (offset: number, problem: string, fix: string) =>
    new PawlError("usage", `${file}:${lineCounter.linePos(offset).line}: ${problem}`, fix);

  return parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true }).flatMap((document) => {
    const fix = "Correct the YAML. Put a pattern in quotes if it holds `: ` or ` #`, or starts with punctuation.";
    const [error] = document.errors;
    if (error) throw at(error.pos[0], error.message, fix);
    const refuse: Refuse = (key, ...rest) => at(offsetOf(document, key), ...rest);
    try {
      const value: unknown = document.toJS();
      return value === null ? [] : { value, refuse };
    } catch (error) {
      throw refuse(undefined, (error as Error).message, fix);
    }
  });
}

function offsetOf({ contents }: Document, key: PropertyKey | undefined): number {
  const node = (isMap(contents) && contents.items.find((pair) => String(pair.key) === key)?.key) || contents;
  return (isNode(node) && node.range?.[0]) || 0;
}

function toRule(value: unknown, refuse: Refuse): RuleDefinition {
  const { data, error } = FIELDS.safeParse(value);
  if (!data) {
    const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
    const key = issue?.code === "unrecognized_keys" ? issue.keys[0] : issue?.path[0];
    throw refuse(key, [...(issue?.path.slice(0, 1) ?? []), issue?.message].join(": "), SHAPE);
  }

  // With no matcher of its own, an entry adjusts the built-in rule of that id.
  const base = data.rule ? undefined : BUILT_IN.find(({ id }) => id === data.id);
  const fields = { severity: "hint", message: `It matches the rule ${data.id}.`, ...base, ...data };
  if (!fields.rule) throw refuse("id", `${data.id} has no \`rule\`, and is not the id of a built-in rule`, SHAPE);

  const language = languageNamed(fields.language ?? "");
  if (!language) {
    const problem = fields.language ? `pawl has no grammar for ${fields.language}` : `${data.id} has no \`language\``;
    throw refuse("language", problem, `Set \`language\` to one of ${LANGUAGE_NAMES.join(", ")}.`);
  }

  const message = [fields.message, data.note].join(" ").trim();
  const rule = { ...fields, language, message } as RuleDefinition;
  try {
    matchesOf(parseCode(language, ""), rule);
  } catch (error) {
    const reason = (error as Error).message.replace(/\s*\|->/g, " ");
    const key = /`(constraints|utils|transform)`/.exec(reason)?.[1] ?? "rule";
    throw refuse(key, `ast-grep refuses ${rule.id}: ${reason}`, `Correct its \`${key}\`.`);
  }
  return { ...rule, mentions: base?.mentions ?? mentionsOf(rule.rule) };
}
