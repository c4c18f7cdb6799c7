import { delimiter, dirname } from "node:path";
import { distFile } from "../../system/dist-file.ts";
import { printedReader } from "./printed.ts";
import type { Selection, TestRunner } from "./test-runner.ts";

/** Selects by name only where each is a plain word. A title, or a case with arguments, might match nothing. */
const byWords =
  (args: (words: string[]) => string[]) =>
  ({ names }: Selection) =>
    names?.every((name) => /^[\w.]+$/.test(name)) ? args(names) : [];

const ruby: Pick<TestRunner, "env"> = {
  // RUBYOPT has no quoting, so the folder goes on the load path.
  env: (_, { RUBYLIB, RUBYOPT }) => ({
    RUBYLIB: [RUBYLIB, dirname(distFile("ruby_reporter.rb"))].filter(Boolean).join(delimiter),
    RUBYOPT: `${RUBYOPT ?? ""} -rruby_reporter`.trim(),
  }),
};

export const STACK_RUNNERS: TestRunner[] = [
  { name: "RSpec", command: /^rspec(?: |$)/, ...ruby, only: ({ files }) => files },
  { name: "Minitest", command: /^(?:rake(?:$| .*\b(?:test|spec))|rails test|ruby .*test)/, ...ruby },
  {
    name: "Maven",
    command: /^(?:sh )?mvnw? (?:.* )?(?:test|package|verify|install)(?: |$)/,
    writes: ["**/target/{surefire,failsafe}-reports/TEST-*.xml"],
    only: byWords((names) => [
      `-Dtest=*#${names.join("+")}`,
      "-DfailIfNoTests=false",
      "-Dsurefire.failIfNoSpecifiedTests=false",
    ]),
  },
  {
    name: "Gradle",
    command: /^(?:sh )?gradlew? (?:.*[ :])?(?:test|\w+Tests?|check|build)(?: |$)/,
    args: () => ["--init-script", distFile("all_tests.gradle")],
    writes: ["**/build/test-results/**/TEST-*.xml"],
  },
  {
    name: "dotnet test",
    command: /^dotnet test(?: |$)/,
    // As properties, which the newer test platform passes over. It would refuse the options.
    env: (report) => ({ VSTestLogger: "trx", VSTestResultsDirectory: report }),
  },
  {
    name: "PHPUnit",
    command: /^(?:php .*\/)?(?:(?:simple-)?phpunit|pest)(?: |$)/,
    args: (report, command) => (command.includes("--log-junit") ? [] : ["--log-junit", report]),
    only: byWords((names) => ["--filter", `/::(${names.join("|")})$/`]),
  },
  {
    name: "deno test",
    command: /^deno test(?: |$)/,
    args: (report, command) => (command.includes("--junit-path") ? [] : [`--junit-path=${report}`]),
    // An example in a comment is named after its lines.
    varying: /[$#]\d+-\d+\.[jt]sx?/g,
  },
  {
    name: "bun test",
    command: /^bun test(?: |$)/,
    args: (report, command) =>
      command.includes("--reporter") ? [] : ["--reporter=junit", `--reporter-outfile=${report}`],
    only: ({ files }) => files,
  },
  {
    name: "CTest",
    command: /^ctest(?: |$)/,
    args: (report, command) => (command.includes("--output-junit") ? [] : ["--output-junit", report]),
    only: byWords((names) => ["--tests-regex", `^(${names.join("|")})$`]),
  },
];

/** For a target of Make, just or Task that starts none of the known runners. */
export const PRINTED_RESULTS: TestRunner = { name: "printed results", command: /^/, stream: printedReader };
