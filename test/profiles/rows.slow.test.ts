import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checked } from "../checks/running.ts";
import { lacks } from "../support/programs.ts";
import { detecting } from "./detecting.ts";
import { packageFile, STACKS } from "./projects.ts";

const { node, rust } = STACKS;

test("in a fresh clone, doctor gives the install command", async () => {
  const manifest = packageFile({ scripts: { test: "node index.js" }, dependencies: { tax: "1" } });
  const p = detecting({ files: { ...node.files, "package.json": manifest, "index.js": 'import "tax";' } });
  const { stdout } = await p.pawl("doctor", "plan.md");
  expect(stdout).toContain("fix: Run: npm install --no-save");
  expect(stdout).not.toContain("Correct the import");
});

test("with uv.lock and no uv, the check says that uv is missing", async () => {
  const project = checked({ "pyproject.toml": "[tool.ruff]", "uv.lock": 'name = "ruff"' }, { PATH: "/usr/bin:/bin" });
  const { diagnosis } = await project.judge({ "a.py": "" }, ({ name }) => name === "lint");
  expect(diagnosis.cause).toBe("The check needs uv, which is not installed.");
});

test.skipIf(lacks("rustfmt"))("rustfmt leaves alone a module that the task did not touch", async () => {
  const untidy = "pub fn  tax( ) {}\n";
  const project = checked({ ...rust.files, "src/tax.rs": untidy });
  const { check, status } = await project.judge({ "src/lib.rs": "mod   tax;\n" }, ({ name }) => name === "format");
  await project.run({ ...check, run: check.fix }, ["src/lib.rs"]);
  const read = (path) => readFileSync(join(project.root, path), "utf8");
  expect([status, read("src/lib.rs"), read("src/tax.rs")]).toEqual(["failed", "mod tax;\n", untidy]);
  expect((await project.run(check, ["src/lib.rs"])).result.status).toBe("passed");
});

test.for([
  ["Result: 8/10 passed (1/2 doctests, 7/8 tests), 1 skipped", 10],
  ["Result: 10 passed, 3 excluded", 10],
  ["Result: 0 tests", 0],
])("Elixir 1.20's %j is read", async ([line, count]) => {
  const { result, tests } = await checked({ "a.ex": "" }).run(`echo '${line}'`, ["a.ex"]);
  expect([tests.count, result.covers]).toEqual([count, count > 0]);
});
