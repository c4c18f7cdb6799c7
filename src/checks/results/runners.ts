import { basename } from "node:path";
import { distFile } from "../../system/dist-file.ts";
import { cargoReader } from "./cargo.ts";
import { goOutput, goReader } from "./go.ts";
import { readJestJson } from "./jest.ts";
import { readJsonLines } from "./json-lines.ts";
import { STACK_RUNNERS } from "./stack-runners.ts";
import type { Selection, TestRunner } from "./test-runner.ts";

export type { Selection, TestRunner };

const literal = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const anyOf = (names: string[]) => names.map(literal).join("|");
const filesAnd =
  (option: string) =>
  ({ files, names }: Selection) => [...(names ? [`${option}=${anyOf(names)}`] : []), ...files];

export const quoted = (word: string): string =>
  /^[\w./=:,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Only the older format of its report names each test's file. */
const PYTEST_OPTIONS = ["--override-ini=junit_family=xunit1", "--continue-on-collection-errors"];

export const TEST_RUNNERS: TestRunner[] = [
  {
    name: "node:test",
    command: /^(?:node|tsx)\b.* --test(?: |$)/,
    variable: "NODE_OPTIONS",
    onlyByVariable: true,
    args: (_, command) => [
      `--require=${distFile("node-preload.cjs")}`,
      `--test-reporter=${distFile("node-test-reporter.cjs")}`,
      "--test-reporter-destination=stderr",
      // Each reporter needs a destination once there are two.
      ...(command.includes("--test-reporter") ? [] : ["--test-reporter=tap"]),
      ...(command.includes("--test-reporter-destination") ? [] : ["--test-reporter-destination=stdout"]),
    ],
    read: readJsonLines,
    // Options must come before any file. Where the command names its own files, the preloaded script skips the others.
    only: (tests, command) => (/ --test(?: -\S+)*$/.test(command) ? filesAnd("--test-name-pattern")(tests) : []),
  },
  {
    name: "Vitest",
    command: /^vitest\b(?! (?:bench|list|init)\b)/,
    nodeScript: /\/vitest\/vitest\.mjs$/,
    args: (report) => ["--reporter=default", "--reporter=json", `--outputFile.json=${report}`],
    read: readJestJson,
    only: filesAnd("--testNamePattern"),
  },
  {
    name: "Jest",
    command: /^(?:jest|node .*\bjest(?:\.js)?|react-scripts test)(?: |$)/,
    nodeScript: /\/jest(?:-cli)?\/bin\/jest\.js$/,
    args: (report) => ["--json", `--outputFile=${report}`],
    read: readJestJson,
    only: filesAnd("--testNamePattern"),
  },
  {
    name: "Mocha",
    command: /^(?:_|ts-)?mocha(?: |$)/,
    nodeScript: /\/mocha\/bin\/_?mocha(?:\.js)?$/,
    args: () => [`--reporter=${distFile("mocha-reporter.cjs")}`],
    read: readJsonLines,
  },
  {
    name: "pytest",
    command: /^(?:py\.?test|(?:python[\d.]*|coverage run)\b.* -m pytest)(?: |$)/,
    variable: "PYTEST_ADDOPTS",
    args: (report, command) =>
      // The project may need its own report, and pytest writes only one.
      /--junit-?xml/.test(command) ? [] : [`--junitxml=${report}`, ...PYTEST_OPTIONS],
    ownReportArgs: PYTEST_OPTIONS,
    stopped: /^!+ _pytest\.outcomes\.Exit\b/,
    // Files only add to any folder that the command names, but `-k` matches a file's name as well as a test's.
    only({ files, names = files.map((file) => basename(file, ".py")) }, command) {
      const words = names.map((name) => /\w*/.exec(name)?.[0]);
      return [...files, ...(/ -k/.test(command) || words.includes("") ? [] : ["-k", words.join(" or ")])];
    },
  },
  {
    name: "unittest",
    command: /^python[\d.]*\b.* -m unittest(?: |$)/,
    rewrite: (command) => command.replace(/-m\s+unittest\b/, () => quoted(distFile("unittest_reporter.py"))),
    read: readJsonLines,
  },
  {
    name: "ExUnit",
    command: /^mix test(?: |$)/,
    rewrite: (command) =>
      command.replace(/\S*mix(?=\s+test)/, (mix) => `elixir -r ${quoted(distFile("ex_unit_reporter.exs"))} -S ${mix}`),
    args: () => ["--formatter", "ExUnit.CLIFormatter", "--formatter", "Pawl.ExUnitReporter"],
    read: readJsonLines,
    only: ({ files }) => files,
  },
  {
    name: "go test",
    command: /^go test\b(?!.* -(?:json|args)\b)/,
    args: () => ["-json"],
    stream: goReader,
    logged: goOutput,
    // Its cache already skips the packages that a change leaves alone. A test that is run again must really run.
    only: ({ names }) =>
      names ? ["-count=1", `-run=^(${anyOf(names.map((name) => name.replace(/\/.*/s, "")))})$`] : [],
  },
  {
    name: "cargo test",
    command: /^cargo (?:\+\S+ )?(?:test|t)(?: |$)/,
    args: (_, command) => (command.includes("--no-fail-fast") ? [] : ["--no-fail-fast"]),
    stream: cargoReader,
  },
  ...STACK_RUNNERS,
];
