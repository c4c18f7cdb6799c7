import type { Matcher, RuleDefinition } from "../../profiles/code-rule.ts";
import { ECTO_RULES } from "../../profiles/phoenix/rules/ecto.ts";
import { LIVEVIEW_RULES } from "../../profiles/phoenix/rules/liveview.ts";
import { OBAN_RULES } from "../../profiles/phoenix/rules/oban.ts";
import { RUNTIME_RULES } from "../../profiles/phoenix/rules/runtime.ts";

/** Tests break these rules on purpose, and dependencies are not the task's code. */
const EXEMPT = ["**/*_test.exs", "**/test/support/**", "{,*/}{test,deps}/**", "**/apps/*/test/**"];

/** Unicode's `\w` is hundreds of ranges, and compiling it is most of a hook's work. Here all beyond ASCII is a letter. */
const withPlainWords = (matcher: Matcher): Matcher =>
  JSON.parse(JSON.stringify(matcher), (key, value) =>
    key === "regex" ? value.replaceAll("\\w", "[[:word:][:^ascii:]]") : value,
  );

export const BUILT_IN: readonly RuleDefinition[] = [
  ...ECTO_RULES,
  ...LIVEVIEW_RULES,
  ...OBAN_RULES,
  ...RUNTIME_RULES,
].map((rule) => ({
  ...rule,
  rule: withPlainWords(rule.rule),
  language: "elixir",
  ignores: [...EXEMPT, ...(rule.ignores ?? [])],
}));
