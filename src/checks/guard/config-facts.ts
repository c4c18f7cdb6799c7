import type { SgNode } from "@ast-grep/napi";
import { parse as parseIni } from "ini";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { isComment, kindOf, parseFile, textOf } from "../syntax/nodes.ts";
import { isText, unquoted } from "./tokens.ts";

/** One value in a configuration file, under the keys that lead to it, each after a dot. */
export interface Fact {
  key: string;
  value: string;
}

const INI = /\.(?:ini|cfg)$|(?:flake8|coveragerc|pylintrc)$/;

/** What a file of settings says, whatever its format, layout and order. One that cannot be parsed says nothing. */
export function configFacts(path: string, saved: string): Fact[] {
  const text = saved.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const root = parseFile(path, text);
  try {
    if (root) return factsInCode(root, "");
    if (INI.test(path)) return factsIn(parseIni(oneLineEach(text)), "").flatMap(eachWord);
    return factsIn(parseData(path, text), "").flatMap((fact) => (fact.key.endsWith("addopts") ? eachWord(fact) : fact));
  } catch {
    return [];
  }
}

/** A file such as `.eslintrc` may be JSON or YAML. */
function parseData(path: string, text: string): unknown {
  if (path.endsWith(".toml")) return parseToml(text);
  const isJson = /\.jsonc?$/.test(path) || (!/\.ya?ml$/.test(path) && /^\s*[{/]/.test(text));
  return isJson ? parseJson(text) : parseYaml(text, { logLevel: "error", merge: true });
}

/** Python's INI files may have `key: value`, and a value may go on over indented lines. */
const oneLineEach = (text: string) =>
  text
    .replace(/(?<=^|[ \t])[#;].*/gm, "")
    .replace(/^([\w-]+)[ \t]*:/gm, "$1=")
    .replace(/\n\s*\n/g, "\n")
    .replace(/\n[ \t]+/g, " ");

const eachWord = ({ key, value }: Fact): Fact[] =>
  (value.match(/[^\s,]+/g) ?? []).map((word) => ({ key, value: word }));

function factsIn(data: unknown, key: string): Fact[] {
  if (data === null || data === undefined) return [];
  if (Array.isArray(data)) return data.flatMap((item) => factsIn(item, key));
  if (typeof data !== "object") return [{ key, value: String(data) }];
  return Object.entries(data).flatMap(([name, value]) => factsIn(value, `${key}.${name}`));
}

function factsInCode(node: SgNode, key: string): Fact[] {
  const kind = kindOf(node);
  if (isComment(kind) || kind.startsWith("import")) return [];
  if (isText(kind)) return [{ key, value: unquoted(node) }];
  const children = node.namedChildren();
  if (children.length === 0 || kind === "member_expression")
    return /^:?\w/.test(node.text()) ? [{ key, value: node.text() }] : [];
  const name = keyGivenBy(node, kind);
  const [inner, values] = name ? [`${key}.${name}`, children.slice(1)] : [key, children];
  return values.flatMap((child) => factsInCode(child, inner));
}

/** The key that a node's first child gives to the rest. The name of a whole configuration is no key. */
function keyGivenBy(node: SgNode, kind: string): string | undefined {
  if (kind === "pair") return unquoted(node.child(0) ?? node).replace(/^do:\s*$|:\s*$/, "");
  if (kind === "variable_declarator") return node.field("value")?.kind() === "array" ? textOf(node, "name") : undefined;
  if (kind.includes("assignment")) return textOf(node, "left").replace(/^.*\bexports$|^.*\./, "");
  return kind.startsWith("call") ? /^\w*ignores?/i.exec(textOf(node, "function"))?.[0] : undefined;
}
