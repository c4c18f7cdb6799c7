import {
  all,
  any,
  atom,
  call,
  containing,
  definition,
  type ElixirRule,
  first,
  interpolated,
  not,
  operator,
  option,
  REPO,
  side,
  within,
} from "./matchers.ts";

const PLAINLY_MONEY = "(?:price|cost|fee|salary|wage|revenue|subtotal)s?";
const OFTEN_MONEY = `${PLAINLY_MONEY}|(?:amount|balance|charge|payment|budget|discount)s?`;
const MONEY = `(?:${OFTEN_MONEY}|total)`;
const QUALIFIER = `(?:${MONEY}|account|order|invoice|cart|grand|tax|refund|net|gross|due|paid|in|cents|usd|eur|gbp)`;

/** The whole name must speak of money: `unit_price` and `amount_due` do, `rate_limit` and `total_distance` do not. */
const MONEY_NAME = `(?:\\w+_)?${PLAINLY_MONEY}|(?:${QUALIFIER}_)*${MONEY}(?:_${QUALIFIER})*|(?:hourly_)?rate`;

const floatColumn = (name: string) =>
  call("field|add|add_if_not_exists|modify", first(atom(name)), all({ nthChild: 2 }, atom("float")));
const rollingBack = within(definition("down"));
const source = operator("in");
const MIGRATIONS = ["**/migrations/*.exs"];

export const ECTO_RULES: ElixirRule[] = [
  {
    id: "no-float-money",
    mentions: [":float"],
    severity: "error",
    message: "A float cannot hold money exactly. Use :decimal, or :integer for cents.",
    rule: all(floatColumn(MONEY_NAME), not(rollingBack)),
  },
  {
    id: "possible-float-money",
    mentions: [":float"],
    severity: "warning",
    message: "If this float is money, it should be :decimal, or :integer for cents.",
    rule: all(floatColumn(`(?:\\w+_)?(?:${OFTEN_MONEY})(?:_\\w+)?`), not(floatColumn(MONEY_NAME), rollingBack)),
  },
  {
    id: "no-implicit-cross-join",
    mentions: ["from"],
    severity: "error",
    message: "Two sources in one `from` pair every row with every other. Use `join:` with `on:`, or `cross_join:`.",
    rule: all(
      source,
      { follows: { ...source, stopBy: "end" } },
      { inside: { kind: "arguments", inside: call("(?:Ecto\\.Query\\.)?from") } },
    ),
  },
  {
    id: "interpolated-sql",
    mentions: ["fragment|.query", "#{|<>"],
    severity: "warning",
    message: "This builds SQL by interpolation. Pass values as parameters, or pin them with ^.",
    rule: call(`fragment|(?:${REPO}|Ecto\\.Adapters\\.SQL)\\.query!?`, any(interpolated, operator("<>"))),
  },
  {
    id: "unpinned-query-value",
    mentions: ["where|having|on:"],
    severity: "warning",
    message: "A variable in a query needs the pin: ^$VALUE.",
    rule: all(
      operator(
        "==|!=|<=?|>=?|in",
        side("left", { kind: "call", regex: "^\\w+\\.\\w+$" }),
        side("right", { kind: "identifier", pattern: "$VALUE" }),
      ),
      within(any(all(option("where|or_where|having|on"), within(call("from"))), call("where|or_where|having"))),
      not(within({ kind: "unary_operator", regex: "^\\^" })),
    ),
  },
  {
    id: "destructive-migration",
    mentions: ["remove|rename|modify|drop"],
    severity: "warning",
    message: "This can lose data, lock the table or break the release that is still running. Is it safe to deploy?",
    files: MIGRATIONS,
    rule: all(
      any(call("remove|remove_if_exists|rename|modify"), call("drop|drop_if_exists", call("table"))),
      not(rollingBack),
    ),
  },
  {
    id: "required-column-without-default",
    mentions: ["alter", "null:"],
    severity: "warning",
    message: "Adding a `null: false` column with no default fails on a table that has rows.",
    files: MIGRATIONS,
    rule: all(
      call("add|add_if_not_exists"),
      containing(option("null", { regex: "^false$" })),
      not(containing(option("default"))),
      within(call("alter")),
    ),
  },
  {
    id: "blocking-index",
    mentions: ["create", "index"],
    severity: "warning",
    message: "Indexing the existing table $TABLE blocks writes to it. If it is large, use `concurrently: true`.",
    files: MIGRATIONS,
    rule: all(
      call("create|create_if_not_exists", call("index|unique_index", first({ pattern: "$TABLE" }))),
      not(
        containing(option("concurrently")),
        within(
          all(
            call("defmodule"),
            containing(call("create|create_if_not_exists", call("table", first({ pattern: "$TABLE" })))),
          ),
        ),
      ),
    ),
  },
];
