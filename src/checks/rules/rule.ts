import type { NapiConfig } from "@ast-grep/napi";
import picomatch from "picomatch";
import { type Language, languageOf } from "./languages.ts";

export type Matcher = NapiConfig["rule"];

/** A rule as ast-grep's YAML gives it. */
export interface RuleDefinition extends Pick<NapiConfig, "rule" | "constraints" | "utils" | "transform"> {
  id: string;
  language: Language;
  severity: "error" | "warning" | "info" | "hint" | "off";
  message: string;
  files?: string[];
  ignores?: string[];
}

export interface CodeRule extends RuleDefinition {
  covers(path: string): boolean;
}

export interface RuleFinding {
  rule: string;
  path: string;
  line: number;
  message: string;
  /** A certain finding fails the check. Any other goes to the reviewer. */
  certain: boolean;
}

export function defineRule(definition: RuleDefinition): CodeRule {
  const { language, severity, files = ["**"], ignores = [] } = definition;
  const [included, ignored] = [picomatch(files, { dot: true }), picomatch(ignores, { dot: true })];
  return {
    ...definition,
    covers: (path) => severity !== "off" && languageOf(path) === language && included(path) && !ignored(path),
  };
}
