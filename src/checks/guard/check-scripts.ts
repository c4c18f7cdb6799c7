import { posix } from "node:path";
import type { FileChange } from "../../core/changes.ts";
import { findAll, textOf, where } from "../syntax/nodes.ts";
import { parseCode } from "../syntax/parse.ts";
import { isTestCode } from "./languages.ts";
import { unmatched } from "./tally.ts";

const CHECK_NAME = /^(?:pre|post)?(?:test|lint|check|type-?check|verify|ci|precommit)\b/;
const RUNS_A_CHECK = /\b(?:test|lint|check|pytest|vitest|jest|tsc|mypy|ruff|clippy|credo|dialyzer|vet)\b/;
const ESCAPE =
  /\|\| ?(?:true|:|echo)|\bexit[ (]0|\bset \+e|^[ \t]*-(?=[a-z$@])|^commands ?= ?- |continue-on-error: true|allow_failure: true|\bif: false|--(?:passWithNoTests|if-present|exit-zero|ignore\S*|exclude|deselect|skip|only|grep|no-run|noCheck|test(?:NamePattern|PathIgnorePatterns|-name-pattern|-skip-pattern))\b|(?<= )-(?:k|t|A|run|skip|short)(?=[ =]|$)|(?<!\S)\S{0,200}?(?:test_\w{1,80}\.py|_test\.exs|\w\.test\.[jt]sx?)/gm;
const PIPELINE =
  /^\.(?:github|gitea)\/workflows\/|^\.gitlab-ci\.yml$|^\.husky\/|^\.pre-commit-config\.yaml$|(?:^|\/)tox\.ini$/;

/** The ways in which a change makes a script that the checks run do less. */
export function weakenedScripts(
  { path, oldPath = path, status, before, after = "" }: FileChange,
  commands: string[],
): string[] {
  if (status === "added" || before === undefined) return [];
  const name = posix.basename(oldPath);
  const called = commands.flatMap(words).map((word) => posix.normalize(word));
  if (name === "package.json") return compareNamed(packageScripts(before), packageScripts(after), called);
  if (/^(?:GNUmakefile|[Mm]akefile|[Jj]ustfile)$/.test(name))
    return compareNamed(recipes(before), recipes(after), called);
  if (name === "mix.exs") return compareNamed(mixAliases(before), mixAliases(after), called);
  if (name === "conftest.py")
    return unmatched(collectionHooks(after), collectionHooks(before)).map((hook) => `adds ${hook}`);
  if (/^(?:lib|main)\.rs$/.test(name))
    return unmatched(deniedLints(before), deniedLints(after)).map((lint) => `drops ${lint}`);
  if (PIPELINE.test(oldPath)) return compare(before, after, (text) => steps(text).flatMap(words));
  // A check may run in a folder of its own, so its paths are matched from the end.
  const isCalled = called.some((word) => /[./]/.test(word) && `/${oldPath}`.endsWith(`/${word}`));
  // A program that a check merely tries out, as in `node cli.js --help`, is the work itself.
  const isScript =
    /\.(?:ba)?sh$/.test(name) || /(?<![a-z])(?:test|lint|check|verify|ci)s?(?![a-z])|^scripts\//.test(oldPath);
  return isCalled && isScript && !isTestCode(oldPath) ? compare(before, after) : [];
}

const uncommented = (text: string) => text.replace(/(?<=^|\s)(?:#|\/\/ ).*/gm, "");
const words = (text: string): string[] => uncommented(text).match(/[^\s"'`;&|()[\],\\]+/g) ?? [];
const steps = (text: string) =>
  text
    .split("\n")
    .filter(
      (line) => RUNS_A_CHECK.test(line) && !/^\[|^deps\b|^[\s-]*(?!run:|script:|entry:|id:)[\w-]+:(?: |$)/.test(line),
    );

function compare(before: string, after: string, demands = words): string[] {
  const escapes = (text: string) => uncommented(text).match(ESCAPE) ?? [];
  const said = (text: string) => demands(text.replace(/^[ \t]*@?(?:echo|printf) [^;&|\n]*$/gm, "").replace(ESCAPE, ""));
  return [
    ...unmatched(escapes(after), escapes(before)).map((found) => `adds ${found.trim()}`),
    ...unmatched(said(before), said(after)).map((word) => `drops ${word}`),
  ];
}

/** Compares the scripts that are checks by name, that a check calls, or that those call in turn. */
function compareNamed(before: Map<string, string>, after: Map<string, string>, called: string[]): string[] {
  const names = new Set(
    [...before.keys()].filter((name) => CHECK_NAME.test(name) || (name !== "run" && called.includes(name))),
  );
  const reach = (scripts: Map<string, string>) => {
    const reached = new Set(names);
    for (const name of reached)
      for (const word of words(scripts.get(name) ?? "")) if (scripts.has(word)) reached.add(word);
    return [...reached].map((name) => scripts.get(name) ?? "").filter((script) => !/no test specified/.test(script));
  };
  return compare(reach(before).join("\n"), reach(after).join("\n"));
}

function packageScripts(text: string): Map<string, string> {
  try {
    const { scripts = {} } = JSON.parse(text.trim());
    return new Map(Object.entries(scripts).map(([name, script]) => [name, String(script)]));
  } catch {
    return new Map();
  }
}

function recipes(text: string): Map<string, string> {
  const found = text.replaceAll("\r", "").matchAll(/^([\w-]+):(?!=)(.*(?:\n[ \t#].*)*)/gm);
  return new Map([...found].map(([, name = "", body = ""]) => [name, body]));
}

function mixAliases(text: string): Map<string, string> {
  const inside = { any: [where("call", /^defp? aliases\b/), where("pair", /^aliases:/)], stopBy: "end" as const };
  const pairs = findAll(parseCode("elixir", text), { kind: "pair", inside, not: { regex: "^do:" } });
  return new Map(pairs.map((pair) => [textOf(pair, "key").replace(/[":\s]/g, ""), textOf(pair, "value")]));
}

const deniedLints = (text: string) =>
  findAll(parseCode("rust", text), where("inner_attribute_item", /^#!\[(?:deny|forbid)\(/)).flatMap((attribute) =>
    words(attribute.text().replace(/^#!\[\w+/, "")),
  );

const COLLECTION_HOOK = /^pytest_(?:collection_modifyitems|ignore_collect|sessionfinish|runtest_makereport)$/;
const collectionHooks = (text: string) =>
  findAll(parseCode("python", text), where("function_definition", COLLECTION_HOOK, "name")).map((hook) =>
    textOf(hook, "name"),
  );
