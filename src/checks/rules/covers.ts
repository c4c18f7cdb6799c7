import picomatch from "picomatch";
import type { RuleDefinition } from "../../profiles/code-rule.ts";
import { languageOf } from "../../profiles/languages.ts";

const compiled = new Map<string, (path: string) => boolean>();

/** Whether the rule applies to the file at this path. */
export const covers = ({ severity, language, files, ignores = [] }: RuleDefinition, path: string): boolean =>
  severity !== "off" &&
  languageOf(path) === language &&
  (files?.some((glob) => isMatch(glob, path)) ?? true) &&
  !ignores.some((glob) => isMatch(glob, path));

function isMatch(glob: string, path: string): boolean {
  const matcher = compiled.get(glob) ?? picomatch(glob, { dot: true });
  compiled.set(glob, matcher);
  return matcher(path);
}
