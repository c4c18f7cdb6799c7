import type { EventEmitter } from "node:events";
import type { TestStatus } from "../core/proof/results.ts";
import { report } from "./report.ts";

interface Runnable {
  file?: string;
  title: string;
  parent?: Runnable;
}

interface Mocha {
  reporters: { Spec: new (runner: EventEmitter, options: unknown) => object };
}

// The project's own Mocha, which is the one that loads this file.
const mocha: Mocha = require(require.resolve("mocha", { paths: [require.main?.path ?? ".", process.cwd()] }));

const titlesOf = (test?: Runnable): string[] => (test?.title ? [...titlesOf(test.parent), test.title] : []);
const fileOf = (test?: Runnable): string => (test ? (test.file ?? fileOf(test.parent)) : "");

/** Mocha takes one reporter, so this is its usual one with a report beside it. */
export default class extends mocha.reporters.Spec {
  constructor(runner: EventEmitter, options: unknown) {
    super(runner, options);
    const as = (status: TestStatus) => (test: Runnable, error?: unknown) =>
      report({
        file: fileOf(test),
        name: titlesOf(test).join(" > "),
        status,
        failure: error ? String(error) : undefined,
      });
    report("begin");
    runner.on("pass", as("passed")).on("fail", as("failed")).on("pending", as("skipped"));
    runner.once("end", () => report("end"));
  }
}
