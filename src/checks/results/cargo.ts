import type { TestResult, TestStatus } from "../../core/proof/results.ts";
import type { StreamReader } from "./reading.ts";

const STATUSES: Record<string, TestStatus> = { ok: "passed", FAILED: "failed", ignored: "skipped" };
const KEPT_OUTPUT = 2_000;

/** Stable Rust has no JSON for tests, so this reads the lines that libtest has printed since 1.0. */
export function cargoReader(): StreamReader {
  const results: TestResult[] = [];
  let named = new Map<string, TestResult>();
  let explained: TestResult | undefined;
  let file = "";
  const binaries = { begun: 0, ended: 0 };

  return {
    read(line) {
      file = /^ +Running (?:unittests )?(\S+) \(/.exec(line)?.[1] ?? file;
      if (/^running \d+ tests?$/.test(line)) [binaries.begun, named] = [binaries.begun + 1, new Map()];
      if (line.startsWith("test result: ")) binaries.ended++;
      if (line.startsWith("error: could not compile ")) results.push({ file: "", name: "", status: "failed" });

      const [, title, verdict = ""] = /^test (.+?) \.\.\. (ok|FAILED|ignored)\b/.exec(line) ?? [];
      if (title) {
        const result = { ...placeOf(title, file), status: STATUSES[verdict] ?? "failed" };
        named.set(withoutMode(title), result);
        results.push(result);
      }

      const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
      if (heading || line === "failures:") explained = named.get(heading ?? "");
      else if (explained && (explained.failure ?? "").length < KEPT_OUTPUT) {
        explained.failure = `${explained.failure ?? ""}${line}\n`;
        // A doctest is compiled by itself, as it runs.
        if (line.startsWith("Couldn't compile the test")) explained.name = "";
      }
      return undefined;
    },
    end: () =>
      results.length > 0 || binaries.begun > 0 ? { results, isUnfinished: binaries.begun > binaries.ended } : undefined,
  };
}

const withoutMode = (title: string): string => title.replace(/ - (?:should panic|compile(?: fail)?)$/, "");

/** A doctest is named without its line, which any edit above it would change. */
function placeOf(title: string, file: string): Pick<TestResult, "file" | "name"> {
  const [, source, item] = /^(\S+) - (.*?) ?\(line \d+\)/.exec(title) ?? [];
  return source ? { file: source, name: `doctest ${item}`.trim() } : { file, name: withoutMode(title) };
}
