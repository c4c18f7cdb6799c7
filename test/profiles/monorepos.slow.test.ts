import { expect, test } from "vitest";
import { checked } from "../checks/running.ts";
import { lacks } from "../support/programs.ts";
import { mixFile, packageFile, STACKS, under } from "./projects.ts";

const { elixir, node, python, rust, go } = STACKS;
const isTest = ({ name }) => name.includes("test");
const without = (files, ...names) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !names.includes(path)));

test.skipIf(lacks("go", "pytest"))("a change runs the checks of its own project only", async () => {
  const project = checked({
    ...under("web [new]", { ...node.files, ...node.code("0") }),
    ...under("services/api", go.files),
    ...under("ml", python.files),
  });
  expect(await project.judge(under("services/api", go.code("b + a")))).toMatchObject({
    name: "services/api:test",
    status: "passed",
    covers: true,
  });
  expect((await project.judge(under("ml", python.code("a - b")))).diagnosis.error).toContain("assert -1 == 5");
  expect((await project.judge(under("web [new]", node.code("1")))).diagnosis.error).toContain("1 !== 5");
  expect(await project.judge({ "README.md": "Words" })).toBeUndefined();
});

test("in an npm workspace, a change runs the tests of the packages that depend on it", async () => {
  const project = checked({
    "package.json": packageFile({ name: "root", workspaces: ["packages/*"] }),
    ...under("packages/cart", { "package.json": packageFile({ name: "cart" }), ...node.code("a + b") }),
    ...under("packages/shop", {
      "package.json": packageFile({ scripts: { test: "node --test" }, dependencies: { cart: "*" } }),
      [node.test]: node.tests.replace("../src", "../../cart/src"),
    }),
    ...under("packages/broken", { "package.json": packageFile({ name: "broken", scripts: { test: "false" } }) }),
  });
  const { name, diagnosis } = await project.judge(under("packages/cart", node.code("a - b")));
  expect([name, diagnosis.kind]).toEqual(["packages/shop:test", "assertion"]);
  expect(await project.judge(under("packages/cart", node.code("b + a")))).toMatchObject({ status: "passed" });
});

test.skipIf(lacks("mix"))("an umbrella is checked from its root", async () => {
  const project = checked({
    "mix.exs": mixFile("all", 'apps_path: "apps"').replace("app: :all, ", ""),
    ".gitignore": "_build/\n",
    ...under("apps/shop", without(elixir.files, ".formatter.exs")),
  });
  const { name, diagnosis } = await project.judge(under("apps/shop", elixir.code("a - b")), isTest);
  expect([name, diagnosis.kind]).toEqual(["affected tests", "assertion"]);
});

test.skipIf(lacks("cargo"))("a Cargo workspace is checked from its root", async () => {
  const project = checked({
    "Cargo.toml": '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n',
    ".gitignore": "target/\n",
    ...under("crates/shop", rust.files),
  });
  const { name, diagnosis } = await project.judge(under("crates/shop", rust.code("a - b")));
  expect([name, diagnosis.kind]).toEqual(["test", "assertion"]);
});

test("a declared dependency that is not installed has a remedy, which cures it", async () => {
  const project = checked({
    ...node.files,
    "package.json": packageFile({ scripts: { test: "node --test" }, dependencies: { tax: "file:vendor/tax" } }),
    ...under("vendor/tax", { "package.json": packageFile({ name: "tax" }), "index.js": "" }),
  });
  const change = { [node.source]: `import "tax";\n${node.files[node.source]}` };
  const { remedy } = await project.judge(change);
  expect(remedy).toBe("npm install --no-save");
  await project.run(remedy);
  expect(await project.judge(change)).toMatchObject({ status: "passed" });
  expect(project.git("status", "--porcelain")).toBe(` M ${node.source}`);
});
