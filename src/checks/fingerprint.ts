import { createHash } from "node:crypto";

/** Quoted source and stack frames, which change with any edit nearby. */
const CONTEXT =
  /^[\s#]*(?![\s#])(>? *\d+ *[|│]|[|│^~\s]+$|at \S|❯ |[\w.<> ]+ \(\S+:\d+:\d+\)$|@@ |code: [^'"]|File ".*", line \d+, in )/;

/** What differs between two runs of one error. Other numbers stay, as they may be the expected and actual values. */
const VARYING: readonly [RegExp, string][] = [
  [/(\/private)?\/(tmp|var\/tmp|var\/folders)\/[^\s'"`:),]*/g, "<tmp>"],
  [/(\.[a-z]\w{0,5}|<\w+>)(:\d+(:\d+)?|\(\d+,\d+\))/gi, "$1"],
  [/\b(line|column|position) \d+|^\s*\d+:\d+\s/g, ""],
  [/^\s*(not ok \d+|\d+\)|\d+ failing)/g, ""],
  [/\b(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d([.,]\d+)?Z?/g, "<time>"],
  [/([([]|\b(in|after|took|Duration|Time):? +)\d[\d.]* ?([mµun]?s|(milli)?seconds)\b|\s\d[\d.]* ?m?s$/g, "<time>"],
  [
    /\b0x[\da-f]{6,}|\+0x[\da-f]+|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|#(PID|Reference|Port|Function)<[^>]*>/gi,
    "<id>",
  ],
  [/\b(pid|process|seed|goroutine|node)[ :=]+\d+|(?<=^thread '.*') \(\d+\)/gi, "<id>"],
  [/(localhost|127\.0\.0\.1|::1\]?):\d{5}\b/g, "$1"],
  [/\s+/g, " "],
];

export const withoutContext = (lines: readonly string[]): string[] => lines.filter((line) => !CONTEXT.test(line));

export function fingerprint(kind: string, lines: readonly string[]): string {
  const essence = withoutContext(lines).map((line) =>
    VARYING.reduce((text, [pattern, constant]) => text.replace(pattern, constant), line).trim(),
  );
  return createHash("sha256")
    .update([kind, ...essence].join("\n"))
    .digest("hex")
    .slice(0, 16);
}
