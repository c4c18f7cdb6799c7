import { conda } from "./toolchains.ts";

/*
 * The same small project in each stack: `total(a, b)`, and tests that it gives 5.
 * `code(body)` is the source file with that expression as the function's body, and `tests({ name: a })` is the test
 * file with one test of `total(a, 3)` for each entry.
 */

const each = (cases, text) => Object.entries(cases).map(text).join("");

const ruby = {
  code: (body) => ({ "lib/cart.rb": `def total(a, b)\n  ${body}\nend\n` }),
};

const java = {
  code: (body) => ({
    "src/main/java/shop/Cart.java": `package shop;\n\npublic class Cart {\n  static int total(int a, int b) {\n    return ${body};\n  }\n}\n`,
  }),
  tests: (cases) => ({
    "src/test/java/shop/CartTest.java": `package shop;\n\nimport org.junit.*;\n\npublic class CartTest {\n${each(cases, ([name, a]) => `  @Test public void ${name}() {\n    Assert.assertEquals(5, Cart.total(${a}, 3));\n  }\n`)}}\n`,
  }),
};
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

const script = {
  code: (body) => ({ "cart.ts": `export function total(a: number, b: number): number {\n  return ${body};\n}\n` }),
};

const c = {
  code: (body) => ({ "cart.c": `int total(int a, int b) {\n  return ${body};\n}\n` }),
  /** One program that prints TAP. */
  tests: (cases) => ({
    "tests/cart_test.c": `#include <stdio.h>\nint total(int a, int b);\nint main(void) {\n  int failed = 0, got;\n${each(cases, ([name, a], at) => `  got = total(${a}, 3);\n  failed |= got != 5;\n  printf("%s ${at + 1} - ${name}\\n  got %d\\n", got == 5 ? "ok" : "not ok", got);\n`)}  return failed;\n}\n`,
  }),
  broken: /cart.c:2:\d+: error: .c. undeclared/,
  wrong: /not ok 1 - adds\n {2}got -1/,
};
const CC = "cc -o cart_test cart.c tests/cart_test.c && ./cart_test";

/** NuGet is out of reach, so this stands in for xUnit: it hands the static methods of `CartTests` to the real `dotnet test`. */
const ADAPTER = `using System;
using System.Collections.Generic;
using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

[FileExtension(".dll"), DefaultExecutorUri(Id), ExtensionUri(Id)]
public class Adapter : ITestDiscoverer, ITestExecutor {
  const string Id = "executor://shop";
  public void DiscoverTests(IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger log, ITestCaseDiscoverySink sink) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle) {
    foreach (var source in sources)
      foreach (var method in typeof(CartTests).GetMethods(BindingFlags.Public | BindingFlags.Static)) {
        var result = new TestResult(new TestCase("CartTests." + method.Name, new Uri(Id), source));
        result.Duration = TimeSpan.FromMilliseconds(1);
        result.ErrorMessage = (string)method.Invoke(null, null);
        result.Outcome = result.ErrorMessage == null ? TestOutcome.Passed : TestOutcome.Failed;
        handle.RecordResult(result);
      }
  }
}
`;
const csproj = (properties = "", items = "") =>
  `<Project Sdk="Microsoft.NET.Sdk">\n<PropertyGroup><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>${properties}</PropertyGroup>\n<ItemGroup>${items}</ItemGroup>\n</Project>\n`;

/** `broken` is what is said of the body `a + c`, and `wrong` of `a - b`. */
export const STACKS = {
  rspec: {
    ...ruby,
    tests: (cases) => ({
      "spec/cart_spec.rb": `require "cart"\n\nRSpec.describe "total" do\n${each(cases, ([name, a]) => `  it "${name}" do\n    expect(total(${a}, 3)).to eq(5)\n  end\n`)}end\n`,
    }),
    rest: {
      Gemfile: 'gem "rspec"\ngem "rubocop"\n',
      ".rubocop.yml":
        "AllCops:\n  DisabledByDefault: true\n  SuggestExtensions: false\nLayout/SpaceAroundOperators:\n  Enabled: true\n",
      ".gitignore": "Gemfile.lock\n",
    },
    broken: /undefined local variable or method .c'/,
    wrong: /total adds.*got: -1/s,
  },
  minitest: {
    ...ruby,
    tests: (cases) => ({
      "test/cart_test.rb": `require "minitest/autorun"\nrequire "cart"\n\nclass CartTest < Minitest::Test\n${each(cases, ([name, a]) => `  def test_${name}\n    assert_equal 5, total(${a}, 3)\n  end\n`)}end\n`,
    }),
    rest: {
      Gemfile: 'gem "minitest"\ngem "rake"\n',
      Rakefile: 'require "rake/testtask"\n\nRake::TestTask.new { |task| task.pattern = "test/*_test.rb" }\n',
      ".gitignore": "Gemfile.lock\n",
    },
    broken: /undefined local variable or method .c'/,
    wrong: /CartTest#test_adds.*Actual: -1/s,
  },
  maven: {
    ...java,
    rest: {
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${plugin("resources", "3.3.0")}${plugin("compiler", "3.10.1")}${plugin("surefire", "2.22.3")}</plugins></build>
</project>\n`,
      ".mvn/maven.config": "--offline\n-Dmaven.repo.local=/usr/share/maven-repo\n",
      ".gitignore": "target/\n",
    },
    broken: /Cart.java:\[5,\d+\] cannot find symbol/,
    wrong: /adds.*expected:<5> but was:<-1>/s,
  },
  gradle: {
    ...java,
    path: conda("gradle", "bin"),
    rest: {
      "settings.gradle": 'rootProject.name = "shop"\n',
      "build.gradle":
        'plugins { id "java" }\ndependencies { testImplementation files("/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar") }\n',
      ".gitignore": "build/\n.gradle/\n",
    },
    broken: /Cart.java:5: error: cannot find symbol/,
    wrong: /CartTest > adds FAILED.*AssertionError/s,
  },
  dotnet: {
    path: conda("dotnet-sdk", "lib/dotnet"),
    code: (body) => ({
      "src/Shop/Cart.cs": `public static class Cart {\n  public static int Total(int a, int b) {\n    return ${body};\n  }\n}\n`,
    }),
    tests: (cases) => ({
      "tests/Shop.Tests/CartTests.cs": `public static class CartTests {\n${each(cases, ([name, a]) => `  public static string ${name}() => Cart.Total(${a}, 3) is var got && got == 5 ? null : $"Actual: {got}";\n`)}}\n`,
    }),
    rest: {
      "Shop.slnx":
        '<Solution><Project Path="src/Shop/Shop.csproj" /><Project Path="tests/Shop.Tests/Shop.Tests.csproj" /></Solution>\n',
      "nuget.config": "<configuration><packageSources><clear /></packageSources></configuration>\n",
      "src/Shop/Shop.csproj": csproj(),
      "tests/Shop.Tests/Shop.Tests.csproj": csproj(
        "<IsTestProject>true</IsTestProject><GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles><AssemblyName>Shop.TestAdapter</AssemblyName>",
        '<ProjectReference Include="../../src/Shop/Shop.csproj" />' +
          // The test host, which would otherwise come from NuGet too.
          '<Host Include="$(MSBuildExtensionsPath)testhost.dll;$(MSBuildExtensionsPath)Microsoft.*TestPlatform.*.dll;$(MSBuildExtensionsPath)Newtonsoft.Json*.dll" /><Reference Include="@(Host)" />',
      ),
      "tests/Shop.Tests/Adapter.cs": ADAPTER,
      ".gitignore": "bin/\nobj/\n",
    },
    broken: /Cart.cs\(3,\d+\): error CS0103/,
    wrong: /Failed CartTests.adds.*Actual: -1/s,
  },
  php: {
    code: (body) => ({
      "src/cart.php": `<?php\n\nfunction total(int $a, int $b): int\n{\n    return ${body.replace(/\b[ab]\b/g, "$$$&")};\n}\n`,
    }),
    tests: (cases) => ({
      "tests/CartTest.php": `<?php\n\nclass CartTest extends PHPUnit\\Framework\\TestCase\n{\n${each(cases, ([name, a]) => `    public function test_${name}(): void\n    {\n        $this->assertSame(5, total(${a}, 3));\n    }\n`)}}\n`,
    }),
    rest: {
      "phpunit.xml":
        '<phpunit bootstrap="src/cart.php" cacheResult="false"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n',
    },
    broken: /Undefined constant "c"/,
    wrong: /CartTest::test_adds\nFailed asserting that -1 is identical to 5/,
  },
  deno: {
    ...script,
    path: conda("deno", "bin"),
    tests: (cases) => ({
      "cart_test.ts": `import { total } from "./cart.ts";\n${each(cases, ([name, a]) => `\nDeno.test("${name}", () => {\n  const got = total(${a}, 3);\n  if (got !== 5) throw new Error("got " + got);\n});\n`)}`,
    }),
    rest: { "deno.json": '{ "fmt": {}, "lint": {} }\n' },
    broken: /TS2304 \[ERROR\]: Cannot find name 'c'/,
    wrong: /adds => .*got -1/s,
  },
  bun: {
    ...script,
    path: conda("bun", "bin"),
    tests: (cases) => ({
      "cart.test.ts": `import { expect, test } from "bun:test";\nimport { total } from "./cart.ts";\n${each(cases, ([name, a]) => `\ntest("${name}", () => expect(total(${a}, 3)).toBe(5));\n`)}`,
    }),
    rest: { "package.json": '{ "name": "shop" }\n' },
    broken: /c is not defined/,
    wrong: /Received: -1.*\(fail\) adds/s,
  },
  cmake: {
    ...c,
    tests: (cases) =>
      Object.fromEntries(
        Object.entries(cases).map(([name, a]) => [`tests/${name}.c`, c.tests({ [name]: a })["tests/cart_test.c"]]),
      ),
    rest: {
      "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(shop C)
option(SHOP_BUILD_TESTS "Build the tests" OFF)
add_library(cart cart.c)
if(SHOP_BUILD_TESTS)
  enable_testing()
  file(GLOB tests tests/*.c)
  foreach(source \${tests})
    get_filename_component(name \${source} NAME_WE)
    add_executable(\${name} \${source})
    target_link_libraries(\${name} cart)
    add_test(NAME \${name} COMMAND \${name})
  endforeach()
endif()
`,
    },
  },
  make: {
    ...c,
    rest: { Makefile: `cart.o: cart.c\n\n.PHONY: test\ntest:\n\t${CC}\n`, ".gitignore": "cart_test\n*.o\n" },
  },
  just: { ...c, path: conda("just", "bin"), rest: { justfile: `test:\n  ${CC}\n`, ".gitignore": "cart_test\n" } },
  task: {
    ...c,
    path: conda("go-task", "bin"),
    rest: { "Taskfile.yml": `version: "3"\ntasks:\n  test:\n    cmds:\n      - ${CC}\n`, ".gitignore": "cart_test\n" },
  },
};

export const filesOf = ({ rest, code, tests }) => ({ ...rest, ...code("a + b"), ...tests({ adds: 2 }) });
