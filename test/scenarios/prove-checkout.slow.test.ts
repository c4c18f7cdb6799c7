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

test("an edit made while the change is out is named, with a command that brings back only that", async () => {
  const check = 'grep -q new a.txt || { [ -e "$BOX/edited" ] || echo mine >> a.txt; touch "$BOX/edited"; exit 1; }';
  const rest = "1\n2\n3\n4\n";
  const p = project({ files: { "a.txt": `old\n${rest}` }, settings: { checks: { task: { test: check } } } });
  p.write({ "a.txt": `new\n${rest}` });

  const { notes } = await proveChange({ base: "HEAD", cwd: p.root, env: p.env });
  expect(notes).toEqual([expect.stringMatching(/^a.txt changed during proof/)]);
  await p.sh(notes[0].split("If the edit is yours: ")[1]);
  expect(p.read("a.txt")).toBe(`new\n${rest}mine\n`);
});
