import { expect, test } from "vitest";
import { phoenixAdvice, reviewLaws, securityChecklist, staleFactories } from "../../src/profiles/phoenix/advice.ts";
import { edited } from "../checks/rules/changes.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { schemaFile } from "./phoenix-stand-ins.ts";
import { under } from "./projects.ts";
import { task } from "./routes/tasks.ts";

const SHOP = {
  "mix.exs": "",
  "lib/shop/user.ex": schemaFile("User", ["name"], ["name"]),
  "lib/shop/line_item.ex": schemaFile("LineItem", ["name"]),
  "lib/shop/accounts.ex": 'defmodule Shop.Accounts do\n  @doc """\n  defmodule Shop.Billing do\n  """\nend',
  "test/support/factory.ex": 'def user_factory, do: %Shop.User{name: "a"}',
  "test/support/fixtures/accounts_fixtures.ex": 'def user_fixture, do: create(%{name: "a", email: "b"})',
  "test/cart_test.exs": "insert(:line_item)\nbuild(:user)",
};

function shop(files = SHOP) {
  const root = scratch();
  writeFiles(root, files);
  return root;
}

test.for([
  ["Make email required for users", "test/support/factory.ex, test/support/fixtures/accounts_fixtures.ex before"],
  ["Add sku to @required_fields of LineItem", "in test/cart_test.exs before"],
  ["Create module `Shop.Accounts`", "Shop.Accounts already exists in lib/shop/accounts.ex."],
  ["Extract to a new Accounts module", "Shop.Accounts already exists"],
])("%j is told %j", ([title, text]) => {
  expect(phoenixAdvice(task(title), shop())).toEqual([expect.stringContaining(text)]);
});

test.for(["Add an optional bio to users", "Create Shop.Billing", "Extract Shop.Tax from Shop.Accounts"])(
  "%j needs no advice",
  (title) => expect(phoenixAdvice(task(title), shop())).toEqual([]),
);

test.for(["backend", "apps/shop"])("a project in %s is advised too", (dir) => {
  const [advice] = phoenixAdvice(task("Create Shop.Accounts"), shop(under(dir, SHOP)));
  expect(advice).toContain(`${dir}/lib/shop/accounts.ex`);
});

test("a diff that requires a new field names the factories that lack it", () => {
  const change = (after) => [edited("lib/shop/user.ex", SHOP["lib/shop/user.ex"], after, [1])];
  expect(staleFactories(change(schemaFile("User", ["name", "email"], ["name", "email"])), shop())).toEqual([
    "Shop.User now requires email. Supply that in the factories and fixtures in test/support/factory.ex.",
  ]);
  expect(staleFactories(change(schemaFile("User", ["name", "bio"], ["name"])), shop())).toEqual([]);
});

test("the laws and the security checklist are for Elixir only", () => {
  expect(reviewLaws(["lib/a.heex"])).not.toEqual([]);
  expect(reviewLaws(["a.js"])).toEqual([]);
  const paths = ["lib/user_auth.ex", "lib/author.ex", "lib/auth/user.ex", "auth.js", "login.html.heex"];
  expect(paths.filter(securityChecklist)).toEqual(["lib/user_auth.ex", "login.html.heex"]);
});
