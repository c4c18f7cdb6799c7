import { type FinalResults, Parser, type Result } from "tap-parser";
import type { TestResult } from "../../core/proof/results.ts";
import { GROUP, type Reading } from "./reading.ts";

export function readTap(text: string): Reading {
  const results: TestResult[] = [];
  let isUnfinished = false;

  function listen(parser: Parser, groups: string[]): void {
    // A group is reported like a test, straight after its members.
    let membersFrom: number | undefined;
    parser.on("child", (child: Parser) => {
      membersFrom = results.length;
      listen(child, child.name ? [...groups, child.name] : groups);
    });
    parser.on("assert", ({ ok, name, skip, todo, diag }: Result) => {
      const members = results.slice(membersFrom ?? results.length);
      membersFrom = undefined;
      if (members.length > 0 && (ok || members.some(({ status }) => status === "failed"))) return;
      const status = skip || todo ? "skipped" : ok ? "passed" : "failed";
      const failure =
        status === "failed" && diag ? String(diag.error ?? diag.message ?? JSON.stringify(diag)) : undefined;
      results.push({ file: "", name: [...groups, name].join(GROUP), status, failure });
    });
  }

  const parser = new Parser(({ plan, count, bailout }: FinalResults) => {
    isUnfinished = Boolean(bailout) || plan.end === null || count < plan.end;
  });
  listen(parser, []);
  parser.end(text);
  return { results, isUnfinished };
}
