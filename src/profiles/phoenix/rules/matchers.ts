import type { Matcher, RuleDefinition } from "../../code-rule.ts";

/** Shorthands that build plain ast-grep matchers for the Elixir grammar. Names are regular expressions. */
export type ElixirRule = Omit<RuleDefinition, "language">;

export const all = (...matchers: Matcher[]): Matcher => ({ all: matchers });
export const any = (...matchers: Matcher[]): Matcher => ({ any: matchers });
export const not = (...matchers: Matcher[]): Matcher => ({ not: any(...matchers) });

export const within = (matcher: Matcher): Matcher => ({ inside: { ...matcher, stopBy: "end" } });
export const containing = (matcher: Matcher): Matcher => ({ has: { ...matcher, stopBy: "end" } });

const whole = (kind: string, name: string): Matcher => ({ kind, regex: `^(?:${name})$` });
export const atom = (name: string): Matcher => whole("atom", `:(?:${name})`);
export const identifier = (name: string): Matcher => whole("identifier", name);

/** A `key: value` pair. */
export const option = (key: string, value: Matcher = { regex: "" }): Matcher =>
  all({ kind: "pair", regex: `^(?:${key}):\\s` }, { has: { ...value, field: "value" } });

/** A call, with or without parentheses, whose arguments include a match for each of `args`. */
export const call = (name: string, ...args: Matcher[]): Matcher =>
  all(
    { kind: "call", has: { field: "target", regex: `^(?:${name})$` } },
    ...args.map((arg) => ({ has: { kind: "arguments", has: arg } })),
  );

export const first = (matcher: Matcher): Matcher => all({ nthChild: 1 }, matcher);

export const operator = (symbol: string, ...parts: Matcher[]): Matcher =>
  all({ kind: "binary_operator", has: { field: "operator", regex: `^(?:${symbol})$` } }, ...parts);
export const side = (field: "left" | "right", matcher: Matcher): Matcher => ({ has: { ...matcher, field } });

/** A call that `source` is piped into. */
export const pipedFrom = (source: Matcher): Matcher => ({
  inside: { ...operator("\\|>", side("left", source)), field: "right" },
});

/** A call whose first argument, written or piped, matches. */
export const callOn = (name: string, subject: Matcher): Matcher =>
  any(call(name, first(subject)), all(call(name), pipedFrom(subject)));

export const definition = (name: string): Matcher =>
  call("defp?|defdelegate", first({ regex: `^(?:${name})(?:[(\\s]|$)` }));

export const inModuleWith = (matcher: Matcher): Matcher =>
  within(all(call("defmodule"), { has: { kind: "do_block", has: matcher } }));

export const interpolated: Matcher = { kind: "string", has: { kind: "interpolation" } };
export const literalText: Matcher = all(
  any({ kind: "string" }, { kind: "sigil" }),
  not({ has: { kind: "interpolation" } }),
);

export const REPO = String.raw`(?:\w+\.)*Repo`;
