import type { EventEmitter } from "node:events";
import type { TestStatus } from "../core/proof/results.ts";
import type { Selection } from "../core/proof/trials.ts";
import { only, report } from "./report.ts";

interface Runnable {
  file?: string;
  title: string;
  parent?: Runnable;
}

interface Suite extends Runnable {
  tests: Runnable[];
  suites: Suite[];
}

interface Mocha {
  reporters: { Spec: new (runner: EventEmitter, options: unknown) => object };
}

// The project's own Mocha, which is the one that loads this file.
const mocha: Mocha = require(require.resolve("mocha", { paths: [require.main?.path ?? ".", process.cwd()] }));

const titlesOf = (test?: Runnable): string[] => (test?.title ? [...titlesOf(test.parent), test.title] : []);
const fileOf = (test?: Runnable): string => (test ? (test.file ?? fileOf(test.parent)) : "");

/** Files on the command line would only add to those in the project's settings. */
function keepOnly(suite: Suite, wanted: Selection): void {
  suite.tests = suite.tests.filter(
    (test) => wanted.files.includes(fileOf(test)) && (wanted.names?.some((name) => test.title.endsWith(name)) ?? true),
  );
  for (const inner of suite.suites) keepOnly(inner, wanted);
}

/** Mocha takes one reporter, so this is its usual one with a report beside it. */
export default class extends mocha.reporters.Spec {
  constructor(runner: EventEmitter & { suite: Suite }, options: unknown) {
    super(runner, options);
    const as = (status: TestStatus) => (test: Runnable, error?: unknown) =>
      report({
        file: fileOf(test),
        name: titlesOf(test).join(" > "),
        status,
        failure: error ? String(error) : undefined,
      });
    if (only) keepOnly(runner.suite, only);
    report("begin");
    runner.on("pass", as("passed")).on("fail", as("failed")).on("pending", as("skipped"));
    runner.once("end", () => report("end"));
  }
}
