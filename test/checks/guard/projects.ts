import { file } from "./diffs.ts";

export const js = file(
  "test/cart.test.ts",
  `import { describe, expect, it } from "vitest";
import { discount, total } from "../src/cart";

describe("cart", () => {
  it("adds up prices", () => {
    const sum = total([{ price: 2 }, { price: 3 }]);
    expect(sum).toBe(5);
    expect(total([])).toBe(0);
  });

  it("refuses a negative price", () => {
    expect(() => total([{ price: -1 }])).toThrow(/isn't allowed/);
  });

  it.each([
    [100, 90],
    [50, 45],
  ])("discounts %d", (price, paid) => {
    expect(discount(price)).toBe(paid);
  });
});
`,
);

export const python = file(
  "tests/test_slug.py",
  `import pytest
from slug import slugify


def test_spaces():
    assert slugify("a b") == "a-b"
    assert slugify(" a ") == "a"


@pytest.mark.parametrize("text,slug", [("É", "e"), ("ß", "ss")])
def test_accents(text, slug):
    assert slugify(text) == slug


class TestErrors:
    def test_none(self):
        with pytest.raises(TypeError):
            slugify(None)
`,
);

export const elixir = file(
  "test/shop/stock_test.exs",
  `defmodule Shop.StockTest do
  use ExUnit.Case, async: true
  doctest Shop.Stock

  describe "take/2" do
    test "lowers the count" do
      assert {:ok, stock} = Stock.take(%{count: 3}, 1)
      assert stock.count == 2
    end

    test "refuses too many", %{stock: stock} do
      assert Stock.take(stock, 99) == {:error, :sold_out}
    end
  end
end
`,
);

export const rust = file(
  "src/span.rs",
  `pub fn parse<'a>(text: &'a str) -> Option<u32> {
    assert!(text.len() < 64);
    text.strip_suffix('s')?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds() {
        assert_eq!(parse("5s"), Some(5));
    }

    #[test]
    fn no_unit() {
        assert!(parse("7").is_none());
    }
}
`,
);

export const go = file(
  "clamp/clamp_test.go",
  `package clamp

import "testing"

func TestClamp(t *testing.T) {
	cases := []struct{ in, want int }{
		{-4, 0},
		{12, 10},
	}
	for _, c := range cases {
		if got := Clamp(c.in); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}

func TestLimit(t *testing.T) {
	if Limit() != 10 {
		t.Fatal("wrong limit")
	}
}
`,
);

export const manifest = file(
  "package.json",
  `{
  "name": "cart",
  "scripts": {
    "start": "node src/main.js",
    "test": "npm run types && vitest run",
    "types": "tsc --noEmit",
    "lint": "eslint . --max-warnings 0"
  },
  "dependencies": { "zod": "^4.0.0" }
}
`,
);

export const tsconfig = file(
  "tsconfig.json",
  `{\n  // Shared by all\n  "compilerOptions": { "strict": true, "target": "es2022" },\n  "include": ["src/**/*", "test"]\n}\n`,
);

export const vitest = file(
  "vitest.config.ts",
  `export default defineConfig({
  test: {
    exclude: [
      "**/node_modules/**",
    ],
    coverage: { thresholds: { lines: 90 } },
  },
});
`,
);

export const eslint = file("eslint.config.js", `export default [{ rules: { eqeqeq: "error", "no-var": "error" } }];\n`);

export const pyproject = file(
  "pyproject.toml",
  `[project]
name = "slug"
dependencies = ["click"]

[tool.pytest.ini_options]
addopts = "-q"
testpaths = ["tests"]

[tool.mypy]
strict = true

[tool.ruff.lint]
select = ["E", "F"]
`,
);

export const mix = file(
  "mix.exs",
  `defmodule Shop.MixProject do
  def project, do: [app: :shop, elixirc_options: [warnings_as_errors: true], aliases: aliases(), deps: deps()]
  defp deps, do: [{:jason, "~> 1.4"}]

  defp aliases do
    [setup: ["deps.get"], test: ["ecto.create --quiet", "test"]]
  end
end
`,
);

export const cargo = file(
  "Cargo.toml",
  `[package]\nname = "span"\n\n[dependencies]\n\n[lints.clippy]\nunwrap_used = "deny"\n`,
);
export const golangci = file(".golangci.yml", "linters:\n  enable:\n    - errcheck\n    - govet\n");
export const makefile = file("Makefile", "check: vet\n\tgo test ./...\n\nvet:\n\tgo vet ./...\n\nrun:\n\tgo run .\n");
export const script = file("scripts/verify.sh", '#!/bin/sh\nset -e\necho "Checking"\nmypy .\npytest\n');
export const workflow = file(
  ".github/workflows/ci.yml",
  "jobs:\n  ci:\n    steps:\n      - uses: actions/checkout@v4\n      - run: npm ci\n      - run: npm test\n",
);

export const modules = Array.from({ length: 6 }, (_, n) =>
  file(`src/legacy/part${n}.js`, `export const name${n} = "part ${n}";\nexport const size${n} = ${n};\n`),
);
