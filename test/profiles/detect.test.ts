import { describe, expect, test } from "vitest";
import { affectedTests } from "../../src/profiles/affected-tests.ts";
import { affectsDetection, detectChecks } from "../../src/profiles/detect.ts";
import { gitRepo } from "../support/scratch.ts";
import { mixFile, packageFile, STACKS, under } from "./projects.ts";

const { elixir, node, python } = STACKS;

async function detected(files) {
  const repo = gitRepo();
  repo.write(files);
  return detectChecks(repo.root, repo.env);
}
const commands = async (files) => (await detected(files)).map(({ tier, run }) => `${tier}: ${run}`);
const scripts = (entries, files = {}) => commands({ "package.json": packageFile({ scripts: entries }), ...files });

describe("Elixir", () => {
  test("a plain project", async () => {
    expect(await commands(elixir.files)).toEqual([
      "task: mix format --check-formatted {files}",
      "task: mix compile --warnings-as-errors --all-warnings",
      "phase: mix test --stale",
      "final: mix test",
    ]);
  });

  test("Credo and migrations come with their dependencies, unless those are commented out", async () => {
    const withDeps = (mark) => ({
      "mix.exs": mixFile("shop", `deps: [\n${mark}{:credo, "~> 1.7"},\n${mark}{:ecto_sql, "~> 3"}\n]`),
    });
    expect((await commands(withDeps(""))).slice(1)).toEqual(["task: mix ecto.migrate", "phase: mix credo --strict"]);
    expect(await commands(withDeps("# "))).toHaveLength(1);
  });
});

describe("Node", () => {
  test.for([
    ["package-lock.json", "npm test"],
    ["pnpm-lock.yaml", "pnpm test"],
    ["yarn.lock", "yarn test"],
    ["bun.lock", "bun run test"],
  ])("%s means %s", async ([lock, run]) => {
    expect(await scripts({ test: "./check" }, { [lock]: "" })).toEqual([`phase: ${run}`]);
  });

  test("scripts that only look are checks, and those that write are their fixes", async () => {
    const entries = { format: "p --write .", "format:check": "p --check .", lint: "e .", "lint:fix": "e --fix ." };
    expect(
      await detected({ "package.json": packageFile({ scripts: { ...entries, typecheck: "tsc" } }) }),
    ).toMatchObject([
      { tier: "task", run: "npm run format:check", fix: "npm run format" },
      { tier: "task", run: "npm run typecheck" },
      { tier: "phase", run: "npm run lint", fix: "npm run lint:fix" },
    ]);
  });

  test.for([
    { test: 'echo "Error: no test specified" && exit 1' },
    { test: "jest --watch" },
    { test: "vitest" },
    { lint: "eslint --fix ." },
  ])("%j is no check in a project without tests", async (entries) => {
    expect(await scripts(entries)).toEqual([]);
  });

  test("a byte-order mark in package.json changes nothing", async () => {
    const marked = { ...node.files, "package.json": `\uFEFF${node.files["package.json"]}` };
    expect(await commands(marked)).toEqual(await commands(node.files));
  });

  test("a workspace's script that runs its members is not repeated in them", async () => {
    const files = {
      "package.json": packageFile({ workspaces: ["packages/*"], scripts: { test: "turbo test" } }),
      ...under("packages/cart", node.files),
    };
    expect((await detected(files)).map(({ name }) => name)).toEqual(["test"]);
  });
});

describe("Python", () => {
  const configured = { ...python.files, "pyproject.toml": "[tool.ruff]\n[tool.ruff.format]\n[tool.mypy]\n" };
  const venv = under(".venv/bin", { python: "#!/bin/sh", ruff: "#!/bin/sh", mypy: "#!/bin/sh" });

  test("tools that are configured are taken from the project's environment", async () => {
    const programs = (await detected({ ...configured, ...venv })).map(({ run }) => run.split(" ")[0]);
    expect(programs).toEqual(["python", "ruff", "ruff", "mypy", "python", "python"].map((name) => `.venv/bin/${name}`));
  });

  test("tools that are only installed are left alone", async () => {
    expect((await commands({ ...python.files, ...venv })).join()).not.toMatch(/ruff|mypy/);
  });
});

test("samples and other people's code are not projects", async () => {
  const folders = ["examples/a", "test/fixtures/b", "node_modules/c", "deps/d", ".cache/e"];
  expect(await commands(Object.assign({}, ...folders.map((dir) => under(dir, node.files))))).toEqual([]);
});

test("two stacks in one folder keep their checks apart", async () => {
  const names = (await detected({ ...elixir.files, ...node.files })).map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["elixir:test", "node:test"]));
  expect(new Set(names).size).toBe(names.length);
});

test.for(Object.keys(STACKS))(
  "as a new %s project grows, each file that changes its checks is noticed",
  async (name) => {
    const repo = gitRepo();
    let before = await detectChecks(repo.root, repo.env);
    expect(before).toEqual([]);
    for (const [path, text] of Object.entries(STACKS[name].files)) {
      repo.write({ [path]: text });
      const after = await detectChecks(repo.root, repo.env);
      if (!affectsDetection(path)) expect(after, path).toEqual(before);
      before = after;
    }
    expect(before.filter(({ suite }) => suite)).toHaveLength(1);
  },
);

describe("affected tests", () => {
  const tests = ["test/shop/cart_test.exs", "test/shop/orders_test.exs"];
  const files = ["mix.exs", ...tests, "deps/x/test/cart_test.exs", "tests/test_cart.py", "go.mod", "cart/a_test.go"];

  test.for([
    ["mix test {tests}", "lib/shop/cart.ex", [tests[0]]],
    ["mix test {tests}", "lib/shop/orders/line.ex", [tests[1]]],
    ["mix test {tests}", tests[1], [tests[1]]],
    ["mix test {tests}", "test/support/factory.ex", tests],
    ["mix test {tests}", "test/shop/deleted_test.exs", []],
    ["mix test {tests}", "README.md", []],
    ["pytest {tests}", "shop/cart.py", ["tests/test_cart.py"]],
    ["go test {tests}", "cart/total.go", ["cart/"]],
  ])("%s after a change to %s", ([run, changed, expected]) => {
    expect(affectedTests({ run }, [changed], files)).toEqual(expected);
  });
});
