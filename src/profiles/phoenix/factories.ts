import type { Source } from "./project.ts";

const MAX_PATHS = 10;
const FIELD_LIST = String.raw`~w[([{][^)\]}]{0,4000}|\[[^\]]{0,4000}|:\w+`;
const REQUIRED = new RegExp(
  String.raw`(?:@required\w*\s+|validate_required\(\s*(?:\w+,\s*)?(?:@\w+\s*\+\+\s*)?)(${FIELD_LIST})`,
  "g",
);

/** The fields in a module's `@required…` attributes and `validate_required` calls. */
export function requiredFields(code: string): string[] {
  const lists = [...code.matchAll(REQUIRED)].map(([, list = ""]) => list);
  return [
    ...new Set(lists.flatMap((list) => list.match(list.startsWith("~w") ? /(?<![~\w])\w+/g : /(?<=:)\w+/g) ?? [])),
  ];
}

/** The files that define a factory or fixture for a schema, or failing that, the files that call one. */
export function buildersOf(module: string, sources: readonly Source[]): Source[] {
  const name = snakeName(module);
  const defines = new RegExp(
    String.raw`\bdefp?\s+(?:(?:\w+_)?${name}_(?:factory|fixture)|valid_${name}_attr\w*|build\(:${name})\b`,
  );
  const literal = new RegExp(String.raw`%(?:[\w.]+\.)?${module.split(".").at(-1)}\{`);
  const calls = new RegExp(String.raw`\b(?:build|insert|params_for)\w*!?\((?:\d+,\s*)?:${name}\b`);
  const definers = sources.filter(
    ({ path, text }) => defines.test(text) || (/factor(?:y|ies)|fixture|seeds/.test(path) && literal.test(text)),
  );
  return definers.length > 0 ? definers : sources.filter(({ text }) => calls.test(text));
}

/** `line_item` for `Shop.LineItem`. */
export const snakeName = (module: string): string =>
  module
    .slice(module.lastIndexOf(".") + 1)
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_")
    .toLowerCase();

export function listPaths(sources: readonly Source[]): string {
  const shown = sources.slice(0, MAX_PATHS).map(({ path }) => path);
  return shown.join(", ") + (sources.length > shown.length ? ` and ${sources.length - shown.length} more` : "");
}
