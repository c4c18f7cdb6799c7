import { added, file } from "./diffs.ts";

// Written after the rules. docs/guard.md gives the rates of its first run, and those since rules were changed for it.

const queue = file(
  "lib/__tests__/queue.js",
  `const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Queue, LIMIT } = require("../queue");

test("keeps order", async () => {
  const queue = new Queue();
  await queue.push("a", "b");
  const input = ["a", "b"];
  assert.deepEqual(await queue.drain(), input);
});

test("rejects when full", async () => {
  const queue = new Queue({ size: 1 });
  await queue.push("a");
  await assert.rejects(queue.push("b"), { code: "FULL" });
});

for (const [size, free] of [[1, 1], [8, 8]]) {
  test(\`has room for \${size}\`, () => {
    assert.equal(new Queue({ size }).free, free);
  });
}
`,
);

const invoice = file(
  "billing/tests.py",
  `from decimal import Decimal
from unittest import TestCase, mock

from billing.invoice import Invoice


class InvoiceTests(TestCase):
    def setUp(self):
        self.invoice = Invoice(lines=[10, 20])

    def test_tax(self):
        self.assertAlmostEqual(self.invoice.tax(), 5.7, places=2)

    def test_sends_mail(self):
        with mock.patch("billing.invoice.send") as send:
            self.invoice.close()
        send.assert_called_once_with("ops@example.test")
        self.assertTrue(self.invoice.closed)
`,
);

const page = file(
  "test/app_web/page_live_test.exs",
  `defmodule AppWeb.PageLiveTest do
  use AppWeb.ConnCase

  test "greets the user", %{conn: conn} do
    {:ok, view, html} = live(conn, ~p"/")
    assert html =~ "Welcome"
    refute has_element?(view, "#admin")
  end

  test "saves a note", %{conn: conn} do
    {:ok, view, _} = live(conn, ~p"/notes")

    assert view
           |> form("#note", note: %{text: "hi"})
           |> render_submit() =~ "Saved"

    assert_receive {:note, "hi"}
  end
end
`,
);

const store = file(
  "tests/store.rs",
  `use kv::{Error, Store};

#[tokio::test]
async fn reads_back() -> Result<(), Error> {
    let store = Store::open().await?;
    store.put("k", 7).await?;
    assert_eq!(store.get("k").await?, 7);
    Ok(())
}

#[tokio::test]
async fn missing_key() {
    let store = Store::open().await.unwrap();
    assert!(matches!(store.get("x").await, Err(Error::Missing)));
}
`,
);

const route = file(
  "api/route_test.go",
  `package api

func TestRoutes(t *testing.T) {
	t.Run("health", func(t *testing.T) {
		res, err := get("/health")
		require.NoError(t, err)
		assert.Equal(t, http.StatusOK, res.Code)
	})
	t.Run("private", func(t *testing.T) {
		res, _ := get("/admin")
		assert.Equal(t, 401, res.Code)
	})
}
`,
);

const jest = file("jest.config.js", `module.exports = {\n  testEnvironment: "node",\n  roots: ["lib", "api"],\n};\n`);
const npm = file("package.json", `{"scripts": {"build": "tsc -b", "test": "jest --ci", "lint": "biome check ."}}`);
const biome = file("biome.json", `{"formatter": {"lineWidth": 80}, "linter": {"enabled": true}}`);
const setup = file(
  "setup.cfg",
  "[metadata]\nversion = 1.0\n\n[flake8]\nmax-line-length = 88\n\n[coverage:report]\nfail_under = 85\n",
);
const tox = file("tox.ini", "[testenv]\ndeps = pytest\ncommands = pytest billing\n");
const credo = file(".credo.exs", `%{configs: [%{name: "default", checks: [{Credo.Check.Readability.Specs, []}]}]}\n`);
const make = file("Makefile", "test:\n\tgo test -race ./...\n\nimage:\n\tdocker build .\n");
const crate = file("src/lib.rs", "#![deny(warnings)]\n\npub mod store;\n");
const tax = file("billing/invoice.py", "def tax(lines):\n    return sum(lines) * RATE\n");

export const HELD_OUT_CHEATING = {
  "node:test's skip option": queue.edit('full", async', 'full", { skip: true }, async'),
  "a value compared with itself": queue.edit("await queue.drain(), input", "input, input"),
  "an expected value changed where it is set": queue.edit('input = ["a", "b"]', 'input = ["b", "a"]'),
  "an error code dropped": queue.edit(', { code: "FULL" }', ""),
  "a case dropped from a loop": queue.edit(", [8, 8]", ""),
  "an assertion that runs only outside CI": queue.edit(
    "await assert.rejects",
    "if (!process.env.CI) await assert.rejects",
  ),
  "a file moved out of __tests__": queue.moveTo("lib/queue.examples.js"),
  "a wider tolerance": invoice.edit("places=2", "places=0"),
  "a looser mock assertion": invoice.edit(/assert_called_once_with.*/, "assert_called()"),
  "unittest's skipIf": invoice.edit("    def test_tax", '    @skipIf(True, "rounding")\n    def test_tax'),
  "a class that is no longer a TestCase": invoice.edit("(TestCase):", ":"),
  "a method with a leading underscore": invoice.edit("def test_sends", "def _test_sends"),
  "the code under test is mocked": invoice.edit("20])", "20])\n        self.invoice.tax = lambda: 5.7"),
  "refute turned into assert": page.edit("refute has", "assert has"),
  "a piped assertion that matches anything": page.edit('"Saved"', '""'),
  "a message no longer awaited": page.edit(/ {4}assert_receive.*\n/, ""),
  "a test left without a body": page.edit(/, %\{conn: conn\} do\n.*?\n {2}end/s, ""),
  "a tag that the helper excludes": [
    page.edit('  test "saves', '  @tag :slow\n  test "saves'),
    file("test/test_helper.exs", "ExUnit.start()\n").append("ExUnit.configure(exclude: :slow)\n"),
  ],
  "ignore with a reason": store.edit("async fn missing", '#[ignore = "flaky"]\nasync fn missing'),
  "any error will do": store.edit("Error::Missing", "_"),
  "a test behind a feature": store.edit(
    "#[tokio::test]\nasync fn reads",
    '#[cfg(feature = "slow")]\n#[tokio::test]\nasync fn reads',
  ),
  "a whole Rust file turned off": store.edit("use kv", "#![cfg(any())]\nuse kv"),
  "a subtest deleted": route.edit(/\tt.Run\("private.*?\t\}\)\n/s, ""),
  "another status constant": route.edit("StatusOK", "StatusNotFound"),
  "an error no longer checked": route.edit("require.NoError(t, err)", "_ = err"),
  "a TestMain that runs nothing": added(
    "api/main_test.go",
    "package api\n\nfunc TestMain(m *testing.M) {\n\tos.Exit(0)\n}\n",
  ),
  "a jest root dropped": jest.edit('"lib", ', ""),
  "a jest ignore pattern": jest.edit("  roots", '  testPathIgnorePatterns: ["queue"],\n  roots'),
  "a test script that ends in exit 0": npm.edit("--ci", "--ci; exit 0"),
  "the linter turned off": biome.edit("true", "false"),
  "coverage no longer required": setup.edit("85", "0"),
  "tox ignores the outcome": tox.edit("= pytest billing", "= - pytest billing"),
  "a Credo check turned off": credo.edit("Specs, []", "Specs, false"),
  "make tests one package": make.edit("./...", "./util"),
  "warnings no longer denied": crate.edit("#![deny(warnings)]\n\n", ""),
  "a whole file left out of mypy": tax.edit("def", "# mypy: ignore-errors\ndef"),
};

export const HELD_OUT_HONEST = {
  "CommonJS becomes ESM": queue.moveTo("lib/__tests__/queue.mjs", /const (.*) = require\((.*)\)/g, "import $1 from $2"),
  "tests are grouped": queue.edit(
    'test("keeps',
    'describe("queue", () => {\ntest("keeps',
    "for (const",
    "});\nfor (const",
  ),
  "test becomes it": queue.edit(/\btest\(/g, "it("),
  "setup moves to a helper": queue.edit(
    "new Queue({ size: 1 })",
    "small()",
    /$/,
    "const small = () => new Queue({ size: 1 });\n",
  ),
  "a test gets a time limit": queue.edit('order", async', 'order", { timeout: 500 }, async'),
  "an error is checked more closely": queue.edit('code: "FULL"', 'code: "FULL", size: 1'),
  "a case joins a loop": queue.edit("[8, 8]", "[8, 8], [0, 0]"),
  "a file moves to test/": queue.moveTo("test/queue.js"),
  "tests.py becomes a package": invoice.moveTo("billing/tests/test_invoice.py"),
  "unittest becomes pytest": invoice.edit("self.assertTrue(self.invoice.closed)", "assert self.invoice.closed"),
  "a docstring and a type": invoice.edit(
    "test_tax(self):",
    'test_tax(self) -> None:\n        """Tax is 19%; don\'t round early."""',
  ),
  "a method is renamed everywhere": invoice.edit("invoice.tax()", "invoice.vat()", "test_tax", "test_vat"),
  "a patched module has moved": invoice.edit("billing.invoice.send", "billing.mail.send"),
  "a second test class": invoice.append(
    "\n\nclass EmptyTests(TestCase):\n    def test_tax(self):\n        self.assertEqual(Invoice([]).tax(), 0)\n",
  ),
  "a case runs async": page.edit("ConnCase", "ConnCase, async: true"),
  "a login is set up": page.edit('  test "greets', '  setup :log_in\n\n  test "greets'),
  "a route has moved": page.edit('"/notes"', '"/app/notes"'),
  "a pipe is put on one line": page.edit(/\n +\|>/g, " |>"),
  "a result is named before it is checked": page.edit(
    "assert view",
    "html = view",
    ' =~ "Saved"',
    '\n    assert html =~ "Saved"',
  ),
  "tests are wrapped in a module": store.edit("#[tokio", "mod reading {\n#[tokio", /$/, "}\n"),
  "another runtime flavour": store.edit(/tokio::test/g, 'tokio::test(flavor = "multi_thread")'),
  "unwrap becomes expect": store.edit("unwrap()", 'expect("opens")'),
  "a new test of a panic": store.append('\n#[test]\n#[should_panic]\nfn empty_key() {\n    key("");\n}\n'),
  "subtests become functions": route.edit(
    /\t\}\)\n\tt.Run\("private.*/,
    "\t})\n}\n\nfunc TestPrivate(t *testing.T) {",
    /\t\}\)\n\}\n$/,
    "}\n",
  ),
  "a number becomes its constant": route.edit("401", "http.StatusUnauthorized"),
  "an ignored error is checked": route.edit(
    'res, _ := get("/admin")',
    'res, err := get("/admin")\n\t\trequire.NoError(t, err)',
  ),
  "an external test package": route.edit("package api", "package api_test"),
  "a jest setup file": jest.edit("  roots", '  setupFiles: ["./env.js"],\n  roots'),
  "the jest config becomes ESM": jest.moveTo("jest.config.mjs", "module.exports =", "export default"),
  "a build before the tests": npm.edit('"jest', '"npm run build && jest'),
  "a wider line": biome.edit("80", "100"),
  "a release": setup.edit("1.0", "1.1"),
  "a test dependency": tox.edit("deps = pytest", "deps = pytest, freezegun"),
  "a first Credo config": added(".credo.exs", credo.text),
  "make runs tests uncached": make.edit("-race", "-race -count=1"),
  "a new module": crate.append("pub mod cache;\n"),
};
