import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { TestResult, TestStatus } from "../../core/proof/results.ts";
import { readIfPresent } from "../../system/disk.ts";
import { parsed, type StreamReader } from "./reading.ts";

interface GoEvent {
  Action?: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

const STATUSES: Record<string, TestStatus> = { pass: "passed", fail: "failed", skip: "skipped" };
const KEPT_OUTPUT = 2_000;

/** The events of `go test -json`. */
export function goReader(cwd: string): StreamReader {
  const results: TestResult[] = [];
  const running = new Map<string, { pkg: string; name: string; output: string }>();
  const tested = new Set<string>();
  const fileOf = fileFinder(cwd);
  let isUnfinished = false;

  function endPackage(pkg: string, status: TestStatus): void {
    // A panic, a time-out or an exit leaves tests with no verdict.
    for (const [key, { name, output, ...test }] of running) {
      if (test.pkg !== pkg) continue;
      running.delete(key);
      if (status === "failed") results.push({ file: fileOf(pkg, name), name, status, failure: output });
      else isUnfinished = true;
    }
    if (status === "failed" && !tested.has(pkg)) results.push({ file: fileOf(pkg, ""), name: "", status });
    tested.add(pkg);
  }

  return {
    read(line) {
      // Before Go 1.24, a package that does not build has no events.
      const unbuilt = /^FAIL\t(\S+) \[(?:build|setup) failed\]/.exec(line)?.[1];
      if (unbuilt) endPackage(unbuilt, "failed");
      const event = goEvent(line);
      if (!event) return undefined;
      const { Action = "", Package: pkg = "", Test: name, Output = "" } = event;
      const key = `${pkg} ${name}`;
      const test = running.get(key);
      const status = STATUSES[Action];
      if (name) tested.add(pkg);
      if (name && Action === "run" && !name.startsWith("Benchmark")) running.set(key, { pkg, name, output: "" });
      if (test && test.output.length < KEPT_OUTPUT && !Output.startsWith("=== ")) test.output += Output;
      if (status && !name) endPackage(pkg, status);
      if (status && name) {
        running.delete(key);
        results.push({ file: fileOf(pkg, name), name, status, failure: test?.output });
      }
      return Output;
    },
    end: () => (tested.size > 0 ? { results, isUnfinished } : undefined),
  };
}

/** The text that an event carries, for the log. */
export const goOutput = (line: string): string | undefined => {
  const event = goEvent(line);
  return event && (event.Output ?? "");
};

function goEvent(line: string): GoEvent | undefined {
  const event = line.startsWith('{"') ? parsed<GoEvent>(line) : undefined;
  return event?.Action ? event : undefined;
}

/** Go names only the package, so the file is found by the function's name. Failing that, it is the package's folder. */
function fileFinder(cwd: string): (pkg: string, test: string) => string {
  const module = /^module\s+"?([^\s"]+)/m.exec(readIfPresent(join(cwd, "go.mod")) ?? "")?.[1];
  const files = new Map<string, Map<string, string>>();
  return (pkg, test) => {
    const folder = module && `${pkg}/`.startsWith(`${module}/`) ? join(cwd, pkg.slice(module.length)) : undefined;
    if (!folder || !existsSync(folder)) return pkg;
    if (!files.has(pkg)) files.set(pkg, new Map(testFunctionsIn(folder)));
    return files.get(pkg)?.get(test.replace(/\/.*/s, "")) ?? folder;
  };
}

const testFunctionsIn = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith("_test.go"))
    .map((name) => join(folder, name))
    .flatMap((path) =>
      [...(readIfPresent(path) ?? "").matchAll(/^func (\w+)\(/gm)].map(([, name = ""]) => [name, path] as const),
    );
