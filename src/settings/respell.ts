import type * as z from "zod";

type Issue = z.core.$ZodIssue;

const TRUTH: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

/**
 * Rewrites in place the values that a schema refused but that can mean only one thing, such as `Never`, `"2"` or `off`.
 * Says whether there were any.
 */
export function respell(data: unknown, issues: readonly Issue[]): boolean {
  let isChanged = false;
  for (const issue of issues.flatMap(alternatives)) {
    const holder = issue.path.slice(0, -1).reduce((inner, key) => Object(inner[key]), Object(data));
    const key = issue.path.at(-1) ?? "";
    const meant = typeof holder[key] === "string" ? meaningOf(holder[key], issue) : undefined;
    if (meant === undefined || meant === holder[key]) continue;
    holder[key] = meant;
    isChanged = true;
  }
  return isChanged;
}

function alternatives(issue: Issue): Issue[] {
  if (issue.code !== "invalid_union") return [issue];
  return issue.errors.flat().flatMap((inner) => alternatives({ ...inner, path: [...issue.path, ...inner.path] }));
}

function meaningOf(typed: string, issue: Issue): unknown {
  const word = typed.trim().toLowerCase();
  const truth = Object.hasOwn(TRUTH, word) ? TRUTH[word] : undefined;
  if (issue.code === "invalid_value") return issue.values.find((value) => String(value) === word || value === truth);
  if (issue.code !== "invalid_type") return undefined;
  if (issue.expected === "boolean") return truth;
  return issue.expected === "number" && /^\d+(?:\.\d{1,2})?$/.test(word) ? Number(word) : undefined;
}
