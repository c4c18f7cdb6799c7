import { Transform } from "node:stream";
import type { TestEvent } from "node:test/reporters";
import { fileURLToPath } from "node:url";
import { EXITED, report } from "./report.ts";

type Verdict = Extract<TestEvent, { type: "test:pass" | "test:fail" }>;

const groups: string[] = [];
/** By file: how many tests it announced, and how many of them ended. */
const tallies = new Map<string, { begun: number; ended: number; hasExited?: boolean; output: string }>();

function take(event: TestEvent): void {
  const file = pathOf(event.data && "file" in event.data ? event.data.file : undefined);
  const tally = tallies.get(file) ?? { begun: 0, ended: 0, output: "" };
  tallies.set(file, tally);
  if (event.type === "test:stderr") {
    tally.hasExited ||= event.data.message.includes(EXITED);
    if (tally.output.length < 2_000) tally.output += event.data.message;
  }
  if (event.type === "test:enqueue" && !isFile(event.data.name, file)) tally.begun++;
  if (event.type === "test:start") groups.splice(event.data.nesting, groups.length, event.data.name);
  if (event.type !== "test:pass" && event.type !== "test:fail") return;
  if (!isFile(event.data.name, file)) {
    tally.ended++;
    reportTest(event, file);
  } else if (event.type === "test:fail") report({ file, name: "", status: "failed", failure: tally.output });
  // A script with no tests of its own is one test, which passes by exiting with 0.
  else if (tally.begun === 0 && !tally.hasExited) report({ file, name: "", status: "passed" });
}

function reportTest({ type, data }: Verdict, file: string): void {
  const error = type === "test:fail" ? (data.details.error as Error & { failureType?: string }) : undefined;
  // A group counts only when it fails by itself, as when a hook throws.
  if (data.details.type === "suite" && (!error || error.failureType === "subtestsFailed")) return;
  const name = [...groups.slice(0, data.nesting), data.name].join(" > ");
  const status = data.skip || data.todo ? "skipped" : error ? "failed" : "passed";
  report({ file, name, status, failure: error && String(error.cause ?? error) });
}

const pathOf = (file = "") => (file.startsWith("file:") ? fileURLToPath(file) : file);
const isFile = (name: string, file: string) => file === name || (file.endsWith(`/${name}`) && /\.\w+$/.test(name));

report("begin");

/** A reporter for node:test. Its own JUnit reporter does not name files in Node 20, or notice an early exit. */
export default new Transform({
  writableObjectMode: true,
  transform(event, _, done) {
    take(event);
    done();
  },
  flush(done) {
    const isCutShort = [...tallies.values()].some(
      ({ hasExited, begun, ended }) => hasExited && ended < Math.max(begun, 1),
    );
    if (!isCutShort) report("end");
    done();
  },
});
