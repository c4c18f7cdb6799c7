import {
  all,
  any,
  atom,
  call,
  callOn,
  containing,
  definition,
  type ElixirRule,
  inModuleWith,
  literalText,
  not,
  option,
  within,
} from "./matchers.ts";

const TO_ATOM = "String\\.to_atom|:erlang\\.binary_to_atom";
/** Code in an attribute, a macro or a module's body runs in the compiler, where no user can reach it. */
const atCompileTime = any(
  within(any(call("defmacrop?|unquote"), { kind: "unary_operator", regex: "^@" })),
  all(
    within(call("defmodule")),
    not(
      within(
        any(call("defp?"), { kind: "anonymous_function" }, { kind: "do_block", inside: not(call("defmodule|for")) }),
      ),
    ),
  ),
);
/** Scripts and Mix tasks end soon, and take their input from the developer. */
const SCRIPTS = ["**/*.exs", "**/mix/tasks/**"];

export const RUNTIME_RULES: ElixirRule[] = [
  {
    id: "no-string-to-atom",
    mentions: ["String.to_atom|binary_to_atom"],
    severity: "error",
    message:
      "Atoms are never freed, so input can exhaust them. Use String.to_existing_atom/1, or match the known values.",
    ignores: SCRIPTS,
    rule: all(call(TO_ATOM), not(callOn(TO_ATOM, literalText), atCompileTime)),
  },
  {
    id: "possible-dynamic-atom",
    mentions: [":\"|:'|List.to_atom|:atoms"],
    severity: "warning",
    message: "This makes atoms at run time, and they are never freed. Can a user influence them?",
    ignores: SCRIPTS,
    rule: all(
      any(
        { kind: "quoted_atom", has: { kind: "interpolation" } },
        call("List\\.to_atom"),
        all(option("keys", atom("atoms")), within(call("\\w+\\.decode!?"))),
      ),
      not(atCompileTime),
    ),
  },
  {
    id: "no-unsupervised-process",
    mentions: ["GenServer.start_link|Agent.start_link"],
    severity: "error",
    message: "Nothing restarts this process. Start it from a supervisor, through a start_link/1 or a child spec.",
    ignores: SCRIPTS,
    rule: all(
      call("(?:GenServer|Agent)\\.start_link"),
      not(
        inModuleWith(any(definition("start_link|child_spec|init"), call("use", { regex: "^(?:Dynamic)?Supervisor$" }))),
        // A child spec may name any function, and a process that its starter stops is not long-lived.
        inModuleWith(containing(option("start", { kind: "tuple" }))),
        within(all(call("defp?"), containing(call("(?:GenServer|Agent)\\.stop")))),
      ),
    ),
  },
];
