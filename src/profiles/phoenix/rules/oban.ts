import {
  all,
  any,
  call,
  containing,
  definition,
  type ElixirRule,
  first,
  inModuleWith,
  not,
  operator,
  option,
  REPO,
  side,
  within,
} from "./matchers.ts";

const struct = { kind: "map", has: { kind: "struct" } };
const NEW_JOB = "(?:\\w+\\.)*\\w*(?:Worker|Job|Workers\\.\\w+)\\.new";
const inJobArgs = within(any(call(NEW_JOB), operator("\\|>", side("right", call(NEW_JOB)))));
const boundToStruct = operator("=", { has: struct }, { has: { pattern: "$VALUE" } });
const atomKeyed = all({ kind: "map", has: { kind: "map_content", has: { kind: "keywords" } } }, not(struct));
const headOfDefinition = { kind: "arguments", inside: call("def") };
const worker = call("use", first({ regex: "^Oban\\.Worker$" }));

export const OBAN_RULES: ElixirRule[] = [
  {
    id: "oban-atom-keys",
    mentions: ["Oban.Worker", "args:"],
    severity: "error",
    message: 'A job\'s arguments come back from JSON with string keys, so this never matches. Write %{"key" => value}.',
    rule: all(
      option("args", any(atomKeyed, operator("=", { has: atomKeyed }))),
      not(within(option("\\w+"))),
      within(all(call("perform"), { inside: any(headOfDefinition, operator("when", { inside: headOfDefinition })) })),
      inModuleWith(worker),
    ),
  },
  {
    id: "oban-struct-args",
    mentions: ["Worker|Job", ".new"],
    severity: "warning",
    message: "A struct does not survive the trip through JSON. Pass its id, and load it in perform/1.",
    rule: all(
      any(
        struct,
        all({ kind: "identifier", pattern: "$VALUE" }, within(all(call("defp?"), containing(boundToStruct)))),
      ),
      { inside: any({ kind: "pair" }, operator("=>")) },
      inJobArgs,
    ),
  },
  {
    id: "oban-not-idempotent",
    mentions: ["Oban.Worker", "perform"],
    severity: "warning",
    message: "A job can run more than once. What stops this from happening twice?",
    rule: all(
      call(`${REPO}\\.insert\\w*!?|(?:\\w+\\.)+(?:create|charge|refund|send|deliver|post)(?:_\\w+)?!?`),
      within(all(definition("perform"), not(containing(option("on_conflict|idempotency_key"))))),
      inModuleWith(worker),
    ),
  },
];
