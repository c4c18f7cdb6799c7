import type { NapiConfig } from "@ast-grep/napi";
import { type Language, languageOf } from "./languages.ts";

export type Matcher = NapiConfig["rule"];

/** A rule as ast-grep's YAML gives it, and `mentions`. It is plain data, so that a run can hand it to the hooks. */
export interface RuleDefinition extends Pick<NapiConfig, "rule" | "constraints" | "utils" | "transform"> {
  id: string;
  language: Language;
  severity: "error" | "warning" | "info" | "hint" | "off";
  message: string;
  files?: string[];
  ignores?: string[];
  /** A file with a match holds each of these texts, or one of its alternatives between `|`. */
  mentions: string[];
}

export interface RuleFinding {
  rule: string;
  path: string;
  line: number;
  message: string;
  /** A certain finding fails the check. Any other goes to the reviewer. */
  certain: boolean;
}

/** Loading a parser and compiling a rule cost far more than this look at the text, which rules most of them out. */
export const mayMatch = ({ severity, language, mentions }: RuleDefinition, path: string, text: string): boolean =>
  severity !== "off" &&
  languageOf(path) === language &&
  text !== "" &&
  mentions.every((choices) => choices.split("|").some((choice) => text.includes(choice)));

/** The names that a matcher's patterns spell out. Where a match might do without them, there are none. */
export function mentionsOf({ pattern, all = [], any = [], has, inside, follows, precedes }: Matcher): string[] {
  // A comment in a pattern need not be in the code, and a pattern object can make any part of itself optional.
  const code = typeof pattern === "string" && !/#|\/[/*]/.test(pattern) ? pattern : "";
  const names = code.split(/[^\p{L}\p{N}_$]+/u).filter((word) => /^[A-Za-z]\w*$/.test(word));
  const choices = any.map((choice) => mentionsOf(choice).sort((one, other) => other.length - one.length)[0]);
  return [
    ...names,
    ...[...all, has, inside, follows, precedes].flatMap((part) => (part ? mentionsOf(part) : [])),
    ...(choices.length > 0 && choices.every(Boolean) ? [choices.join("|")] : []),
  ];
}
