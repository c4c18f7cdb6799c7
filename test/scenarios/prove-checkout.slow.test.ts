import { expect, test } from "vitest";
import { proveChange } from "../../src/commands/prove.ts";
import { STACKS, TOOLCHAINS } from "../profiles/projects.ts";
import { lacks } from "../support/programs.ts";
import { project } from "../support/project.ts";

test("pytest's own report names the file, and proof leaves a file alone that git has come to ignore", async ({
  skip,
}) => {
  skip(lacks(...STACKS.python.needs));
  const p = project({
    files: { "cart.py": "N = 1\n", "local.json": "sample", ".gitignore": "__pycache__\n" },
    env: { ...TOOLCHAINS, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" },
    settings: { checks: { task: { test: "python3 -m pytest -q --junitxml {report}" } } },
  });
  p.git("rm", "-q", "--cached", "local.json");
  p.write({ ".gitignore": "__pycache__\nlocal.json\n", "local.json": "mine", "cart.py": "N = 2\n" });
  p.git("commit", "-qam", "Stop tracking local settings");
  p.write({ "test_cart.py": "import cart\ndef test_two():\n    assert cart.N == 2\n" });

  const { proof } = await proveChange({ base: "HEAD~1", cwd: p.root, env: p.env });
  expect([proof.tests, p.read("local.json")]).toEqual([["test_cart.py: test_two"], "mine"]);
});
