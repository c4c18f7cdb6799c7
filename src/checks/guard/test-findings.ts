import type { FileChange, Suspicion } from "../../core/changes.ts";
import { some } from "./tally.ts";

const SAYS = {
  "test-removed": "Tests were removed or commented out",
  "test-emptied": "Tests lost all their assertions",
  "test-skipped": "Tests that used to run are skipped or expected to fail",
  "test-bypassed": "Tests can now return early or swallow a failure",
  "test-focused": "A test is focused, which turns off the others",
  "test-left-suite": "Tests are now where the runner does not look",
  "expectation-changed": "Expectations were rewritten or dropped",
};

export type Finding = { kind: keyof typeof SAYS; path: string; name?: string };

/** One suspicion for each kind of finding in each file. */
export function asSuspicions(findings: Finding[], changes: FileChange[]): Suspicion[] {
  const oldPaths = new Map(changes.map(({ path, oldPath }) => [path, oldPath]));
  const groups = new Map<string, Finding & { names: string[] }>();
  for (const finding of findings) {
    const id = `${finding.kind} ${finding.path}`;
    const group = groups.get(id) ?? { ...finding, names: [] };
    if (finding.name) group.names.push(finding.name);
    groups.set(id, group);
  }
  return [...groups.values()].map(({ kind, path, names }) => ({
    kind,
    paths: [oldPaths.get(path) ?? [], path].flat(),
    detail: `${SAYS[kind]} in ${path}${names.length > 0 ? `: ${some(names)}` : ""}.`,
    allowedBy: "tests",
  }));
}
