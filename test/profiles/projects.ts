import { homedir, tmpdir } from "node:os";
import { join } from "node:path";

/** What the toolchains need under a scratch HOME. Nothing is downloaded. */
export const TOOLCHAINS = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  RUSTUP_AUTO_INSTALL: "0",
  CARGO_NET_OFFLINE: "true",
  // Shared, or each test would compile the standard library again.
  GOCACHE: join(tmpdir(), `pawl-go-cache-${process.getuid()}`),
  GOPROXY: "off",
  // Quicker on a busy machine: no spinning schedulers, and none of the pytest plugins that happen to be installed.
  ERL_FLAGS: "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none",
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};

export const mixFile = (app, settings = "deps: []") => `defmodule ${app[0].toUpperCase()}${app.slice(1)}.MixProject do
  use Mix.Project

  def project do
    [app: :${app}, version: "0.1.0", ${settings}]
  end
end
`;

export const packageFile = (fields) => JSON.stringify({ name: "shop", version: "1.0.0", type: "module", ...fields });

/**
 * The same small project in each stack: a function `total(a, b)` and one test of it.
 * `code(body)` gives the source file with that expression as the function's body.
 */
export const STACKS = {
  elixir: stack({
    needs: ["mix"],
    source: "lib/cart.ex",
    text: (body) => `defmodule Cart do\n  def total(a, b) do\n    ${body}\n  end\nend\n`,
    test: "test/cart_test.exs",
    tests: `defmodule CartTest do
  use ExUnit.Case

  test "adds prices" do
    assert Cart.total(2, 3) == 5
  end
end
`,
    rest: {
      "mix.exs": mixFile("shop"),
      ".formatter.exs": '[inputs: ["{lib,test}/**/*.{ex,exs}"]]\n',
      ".gitignore": "_build/\n",
      "test/test_helper.exs": "ExUnit.start()\n",
    },
  }),
  node: stack({
    needs: ["npm"],
    source: "src/cart.js",
    text: (body) => `export function total(a, b) {\n  return ${body};\n}\n`,
    test: "test/cart.test.js",
    tests: `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("adds prices", () => {
  assert.strictEqual(total(2, 3), 5);
});
`,
    rest: { "package.json": packageFile({ scripts: { test: "node --test" } }), ".gitignore": "node_modules\n" },
  }),
  python: stack({
    needs: ["python3", "pytest"],
    source: "cart.py",
    text: (body) => `def total(a, b):\n    return ${body}\n`,
    test: "tests/test_cart.py",
    tests: "from cart import total\n\n\ndef test_adds_prices():\n    assert total(2, 3) == 5\n",
    rest: { "pyproject.toml": '[project]\nname = "shop"\nversion = "0.1.0"\n' },
  }),
  rust: stack({
    needs: ["cargo", "rustfmt"],
    source: "src/lib.rs",
    text: (body) => `pub fn total(a: i32, b: i32) -> i32 {\n    ${body}\n}\n`,
    test: "tests/cart.rs",
    tests: "#[test]\nfn adds_prices() {\n    assert_eq!(shop::total(2, 3), 5);\n}\n",
    rest: {
      "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      ".gitignore": "target/\nCargo.lock\n",
    },
  }),
  go: stack({
    needs: ["go", "gofmt"],
    source: "cart.go",
    text: (body) => `package shop\n\nfunc Total(a, b int) int {\n\treturn ${body}\n}\n`,
    test: "cart_test.go",
    tests: `package shop

import "testing"

func TestAddsPrices(t *testing.T) {
	if got := Total(2, 3); got != 5 {
		t.Errorf("got %d, want 5", got)
	}
}
`,
    rest: { "go.mod": "module example.test/shop\n\ngo 1.19\n" },
  }),
};

function stack({ text, rest, ...parts }) {
  const code = (body) => ({ [parts.source]: text(body) });
  return { ...parts, code, files: { ...rest, ...code("a + b"), [parts.test]: parts.tests } };
}

/** The same files, moved into a folder. */
export const under = (dir, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${dir}/${path}`, text]));
