import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checked } from "../checks/running.ts";
import { writing } from "../profiles/detecting.ts";
import { STACKS } from "../profiles/projects.ts";
import { project } from "../support/project.ts";
import { conda, toolchain } from "./toolchains.ts";

const { go, python } = STACKS;

test("Ruff formats only the task's files, and its old errors are excused by name", async () => {
  const untidy = "import os\nx  =  1\n";
  const p = project({
    files: { "pyproject.toml": '[tool.ruff]\nexclude = ["made"]\n[tool.ruff.format]\n', "old.py": untidy },
    env: toolchain(conda("ruff", "bin")),
    settings: { checks: undefined, knownRed: true },
    agent: {
      T1: [writing({ "a.py": "y  =  missing", "made/b.py": untidy }), writing({ "a.py": "import sys\ny  =  1" })],
    },
  });
  const run = await p.work();
  expect(run.code, run.output).toBe(0);
  expect(p.prompt(2)).toMatch(/first error:\W+F821 Undefined name `missing`/);
  expect(["a.py", "made/b.py", "old.py"].map((path) => p.read(path).trimStart())).toEqual(["y = 1\n", untidy, untidy]);
});

test("uv's fix for a wrong import leaves an installed extra in place", async () => {
  const manifest = `${python.files["pyproject.toml"]}[project.optional-dependencies]\ndev = ["tax"]\n[tool.uv]\nfind-links = ["wheels"]\nno-index = true\n`;
  const wheel = {
    "tax.py": "",
    "tax-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tax\nVersion: 1\n",
    "tax-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "tax-1.dist-info/RECORD": "tax.py,,\n",
  };
  const tests =
    "import unittest\nimport cart\n\n\nclass Cart(unittest.TestCase):\n    def test_it(self):\n        pass\n";
  const repo = checked(
    { "pyproject.toml": manifest, ".gitignore": ".venv\n", "test_cart.py": tests, "cart.py": "" },
    { ...toolchain(conda("uv", "bin")), UV_PYTHON: "/usr/bin/python3" },
  );
  const sh = (script) => execFileSync("sh", ["-c", script], { cwd: repo.root, env: repo.env, stdio: "pipe" });
  repo.write(Object.fromEntries(Object.entries(wheel).map(([path, text]) => [`wheels/${path}`, text])));
  sh("(cd wheels && python3 -m zipfile -c tax-1-py3-none-any.whl tax.py tax-1.dist-info) && uv sync --extra dev");

  const { remedy } = await repo.judge({ "cart.py": "import wrong\n" });
  expect((await repo.run(remedy)).result.status).toBe("passed");
  expect(await repo.judge({ "cart.py": "import tax\n" })).toMatchObject({ name: "test", status: "passed" });
});

test("golangci-lint's finding is the first error", async () => {
  const repo = checked({ ...go.files, ".golangci.yml": 'version: "2"\n' }, toolchain(conda("golangci-lint", "bin")));
  const unused = `${readFileSync(join(repo.root, go.source), "utf8")}\nfunc spare() {}\n`;
  const { name, diagnosis } = await repo.judge({ [go.source]: unused });
  expect([name, diagnosis.error]).toEqual(["lint", expect.stringMatching(/^cart.go:7:6: func .?spare.? is unused/)]);
});
