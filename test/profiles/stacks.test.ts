import { delimiter, dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { affectedTests } from "../../src/profiles/affected-tests.ts";
import { detectCandidates } from "../../src/profiles/detect.ts";
import { findProgram } from "../../src/system/environment.ts";
import { gitRepo, scratch, writeFiles } from "../support/scratch.ts";
import { packageFile, STACKS, under } from "./projects.ts";

/** What is detected on a machine that has git and these programs, by name. */
async function detected(files, programs = []) {
  const repo = gitRepo();
  repo.write(files);
  const bin = scratch();
  writeFiles(bin, {
    git: `#!/bin/sh\nPATH='${[dirname(findProgram("git", repo.env, "/")), repo.env.PATH].join(delimiter)}' exec git "$@"`,
    ...Object.fromEntries(programs.map((name) => [name, "#!/bin/sh"])),
  });
  const found = await detectCandidates(repo.root, { ...repo.env, PATH: bin });
  return Object.fromEntries(found.map(({ name, run, lacks }) => [name, lacks ? `lacks ${lacks}` : run]));
}
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const JAVA_TEST = empty("core/src/test/java/CartTest.java");

describe("the test command", () => {
  test.for([
    ["bundle exec rspec", empty("Gemfile", "spec/cart_spec.rb")],
    ["rspec", empty("spec/cart_spec.rb")],
    ["bundle exec rake test", { ...empty("Gemfile", "test/spec_cart.rb"), Rakefile: "Rake::TestTask.new" }],
    ["bin/rails test", empty("Gemfile", "bin/rails", "test/models/cart_test.rb")],
    ["mvn --batch-mode --fail-at-end test", { ...empty("pom.xml", "core/pom.xml"), ...JAVA_TEST }],
    ["./mvnw --batch-mode --fail-at-end test", { "pom.xml": "", mvnw: "#!/bin/sh", ...JAVA_TEST }],
    [
      "sh gradlew --no-daemon --console=plain --continue test",
      { ...empty("settings.gradle.kts", "gradlew"), ...JAVA_TEST },
    ],
    [
      "gradle --no-daemon --console=plain --continue jvmTest",
      { "build.gradle.kts": 'kotlin("multiplatform")\nkotlin { jvm() }', "src/commonTest/kotlin/CartTest.kt": "" },
    ],
    ["dotnet test Shop.sln", empty("Shop.sln", "Shop.Samples.sln", "test/Shop.Tests/Shop.Tests.csproj")],
    ["dotnet test 'my tests/A.csproj'", { "a/B.csproj": "", "my tests/A.csproj": 'Include="xunit"' }],
    [
      "vendor/bin/phpunit",
      { "composer.json": '"phpunit/phpunit": "^11"', ...empty("phpunit.xml.dist", "t/CartTest.php") },
    ],
    ["vendor/bin/pest tests", { "composer.json": '"pestphp/pest": "^3"', "tests/CartTest.php": "" }],
    ["deno test --allow-all", empty("deno.json", "cart_test.ts")],
    ["deno task test", { "deno.jsonc": '// Tasks\n{ "tasks": { "test": "deno test -P" } }', "cart_test.ts": "" }],
    ["bun test", { "package.json": "{}", "cart.test.ts": 'import { test } from "bun:test";' }],
    ["make check", { Makefile: "test := 1\nall check: a\n\t./a" }],
    ["just test", { justfile: "@test *args:\n  ./a {{args}}", Makefile: "deploy:\n\t./b" }],
    ["task test", { "Taskfile.yml": "vars:\n  lint: 1\ntasks:\n  test:\n    cmds: [./a]" }],
    [undefined, { justfile: "test name:\n  ./a {{name}}" }],
  ])("%s", async ([run, files]) => {
    expect((await detected(files)).test).toBe(run);
  });
});

describe("beside another stack", () => {
  const { node, go } = STACKS;

  test.for([
    ["a Makefile", { Makefile: "test:\n\tnpm test\nlint:\n\t./lint" }],
    ["CMake for an addon", { "CMakeLists.txt": "project(addon)\nenable_testing()" }],
    ["a Gemfile for the docs", { Gemfile: 'gem "jekyll"' }],
    ["an Android shell with no tests", { "android/build.gradle": "" }],
    ["a deno.json to publish with", { "deno.json": "{}" }],
  ])("%s adds no check", async ([, files]) => {
    expect(await detected({ ...node.files, ...files }, ["ruby", "java", "cmake", "deno"])).toEqual(
      await detected(node.files),
    );
  });

  test("a second suite runs where its runtime is installed, and is named where it is not", async () => {
    const files = { ...go.files, ...under("sdk", empty("Gemfile", "spec/cart_spec.rb")) };
    expect((await detected(files, ["ruby"]))["sdk:test"]).toBe("bundle exec rspec");
    expect((await detected(files))["sdk:test"]).toBe("lacks ruby");
  });

  test("the main stack keeps its checks, to say that its runtime is missing", async () => {
    const files = { ...empty("deno.json", "a.ts", "b.ts", "c.ts", "a_test.ts"), ...under("tool", go.files) };
    expect((await detected(files)).test).toBe("deno test --allow-all");
  });

  test("Make's targets stand in where the known stack is a small part", async () => {
    const files = {
      Makefile: "all: a.o\ntest:\n\t./t\nlint:\n\t./l --fix",
      ...empty("a.c", "b.c", "c.c", "d.c", "e.c"),
    };
    expect(await detected({ ...files, ...under("binding", go.files) })).toMatchObject({
      compile: "make",
      test: "make test",
      "binding:test": "go test -v ./...",
    });
    expect(await detected(files)).not.toHaveProperty("lint");
  });
});

describe("tools that a project uses", () => {
  const { node, go, python } = STACKS;

  test("golangci-lint", async () => {
    const files = { ...go.files, ".golangci.yml": "" };
    expect((await detected(files, ["golangci-lint"])).lint).toMatch(/^golangci-lint run/);
    expect((await detected(files)).lint).toBe("lacks golangci-lint");
    expect(await detected(go.files, ["golangci-lint"])).not.toHaveProperty("lint");
  });

  test("Biome", async () => {
    const manifest = packageFile({ devDependencies: { "@biomejs/biome": "2" } });
    expect(await detected({ ...node.files, "package.json": manifest, "biome.json": "{}" })).toEqual({
      format: expect.stringMatching(/biome format .*\{files\}/),
      lint: expect.stringMatching(/biome lint/),
    });
  });

  test.for([
    { ".pre-commit-config.yaml": "- id: ruff-format" },
    { ".github/workflows/ci.yml": "- run: uv run ruff format --check" },
    { "ruff.toml": "[format]" },
  ])("ruff format, by %j", async (files) => {
    expect((await detected({ ...python.files, ...files }, ["ruff"])).format).toMatch(/^ruff format .*--force-exclude/);
  });

  test("with uv.lock and no uv, Ruff and mypy stay, to fail for want of uv", async () => {
    const files = { "pyproject.toml": "[tool.ruff]\n[tool.mypy]", "uv.lock": 'name = "ruff"\nname = "mypy"' };
    expect(await detected(files)).toMatchObject({
      lint: expect.stringMatching(/^uv run --frozen ruff/),
      types: "uv run --frozen mypy .",
    });
  });
});

test("a folder of scripts with its own requirements has no suite, and a service has", async () => {
  const found = await detected({
    ...STACKS.python.files,
    ...under("profiler", { "requirements.txt": "", "test_for_profiler.py": "def test_it(): ..." }),
    ...under("service", empty("requirements.txt", "app.py", "test_app.py")),
  });
  expect(Object.keys(found).filter((name) => name.endsWith("test"))).toEqual(["test", "service:test"]);
  expect(found.test).toMatch(/ --ignore=profiler$/);
});

describe("affected tests", () => {
  test.for([
    [
      "TZ=UTC vitest run --config unit.ts",
      "TZ=UTC node_modules/.bin/vitest related --run --config unit.ts --passWithNoTests {files}",
    ],
    ["jest --runInBand", "node_modules/.bin/jest --runInBand --passWithNoTests --findRelatedTests {files}"],
    ["jest --coverage", undefined],
  ])("of the script %s", async ([script, affected]) => {
    const manifest = packageFile({ scripts: { test: script }, devDependencies: { vitest: "4", jest: "30" } });
    expect((await detected({ ...STACKS.node.files, "package.json": manifest }))["affected tests"]).toBe(affected);
  });

  test("in Go are those of a package and of its importers", () => {
    const files = {
      "go.mod": "module example.test/shop",
      ...empty("tax/tax.go", "cart/a_test.go", "web/a_test.go", "other/a_test.go"),
      "cart/cart.go": 'import "example.test/shop/tax"',
      "web/web.go": 'import (\n\tc "example.test/shop/cart"\n)',
      "mock/a_test.go": 'import "example.test/shop/tax"',
      "other/other.go": 'import "example.test/shop/mock"\nvar name = "example.test/shop/tax"',
    };
    const after = (path) =>
      affectedTests({ run: "go test {tests}" }, [path], Object.keys(files), (each) => files[each]);
    expect(after("tax/tax.go")).toEqual(["cart/", "mock/", "web/"]);
    expect(after("cart/a_test.go")).toEqual(["cart/"]);
  });
});
