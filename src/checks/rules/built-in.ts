import { ECTO_RULES } from "../../profiles/phoenix/rules/ecto.ts";
import { LIVEVIEW_RULES } from "../../profiles/phoenix/rules/liveview.ts";
import { OBAN_RULES } from "../../profiles/phoenix/rules/oban.ts";
import { RUNTIME_RULES } from "../../profiles/phoenix/rules/runtime.ts";
import type { RuleDefinition } from "./rule.ts";

/** Tests break these rules on purpose, and dependencies are not the task's code. */
const EXEMPT = ["**/*_test.exs", "**/test/support/**", "{,*/}{test,deps}/**", "**/apps/*/test/**"];

export const BUILT_IN: readonly RuleDefinition[] = [
  ...ECTO_RULES,
  ...LIVEVIEW_RULES,
  ...OBAN_RULES,
  ...RUNTIME_RULES,
].map((rule) => ({ ...rule, language: "elixir", ignores: [...EXEMPT, ...(rule.ignores ?? [])] }));
