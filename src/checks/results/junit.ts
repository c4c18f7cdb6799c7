import { Parser } from "htmlparser2";
import type { TestResult } from "../../core/proof/results.ts";
import { GROUP, type Reading } from "./reading.ts";

type Attributes = Record<string, string | undefined>;

export function readJUnit(xml: string): Reading {
  const results: TestResult[] = [];
  const suites: Attributes[] = [];
  let test: TestResult | undefined;
  let isInFailure = false;
  const parser = new Parser(
    {
      onopentag(tag, attributes: Attributes) {
        if (tag === "testsuite") suites.push(attributes);
        if (tag === "testcase") test = describeCase(attributes, suites);
        if (!test) return;
        if (tag === "skipped" && test.status === "passed") test.status = "skipped";
        if (tag !== "failure" && tag !== "error") return;
        isInFailure = true;
        Object.assign(test, { status: "failed", failure: attributes.message ? `${attributes.message}\n` : "" });
        // pytest's words for a file that it could not import.
        if (attributes.message === "collection failure")
          Object.assign(test, { name: "", file: test.file || test.name });
      },
      ontext(text) {
        if (test && isInFailure) test.failure += text;
      },
      onclosetag(tag) {
        isInFailure = false;
        if (tag === "testsuite") suites.pop();
        if (tag !== "testcase" || !test) return;
        results.push(test);
        test = undefined;
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return { results };
}

/** Runners disagree on what `classname` holds: a file, a module and a class, a title, or nothing of use. */
function describeCase({ name = "", classname = "", ...own }: Attributes, suites: Attributes[]): TestResult {
  const isPath = /^\S*\/\S+\.\w+$/.test(classname);
  const file = own.file ?? own.filename ?? suites.findLast((suite) => suite.file)?.file ?? (isPath ? classname : "");
  const module = file.replace(/\.\w+$/, "").replaceAll("/", ".");
  const className = isPath || classname === module ? "" : file ? classname.replace(`${module}.`, "") : classname;
  // node:test calls every class "test", and has its groups as suites.
  const groups =
    classname === "test" ? suites.map((suite) => suite.name) : name.startsWith(className) ? [] : [className];
  const isSkipped = ["notrun", "disabled", "skipped"].includes(own.status ?? "");
  return { file, name: [...groups, name].join(GROUP), status: isSkipped ? "skipped" : "passed" };
}
