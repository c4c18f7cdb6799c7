import type { ProofReport } from "./proof.ts";

interface Sharer {
  title: string;
  files: readonly string[];
}

const names = ({ title, files }: Sharer, path: string) => files.includes(path) || title.includes(path);

/**
 * What a batch's proof says of one of its tasks, which is known by the files that it alone names. With none, any part
 * of the change could be its own, so the tests must notice every part, and there must be a part for each task.
 */
export function shareOf(report: ProofReport, task: Sharer, batch: Sharer[]): ProofReport {
  const { tests, unnoticed, untried, noticed = {}, parts = 0 } = report;
  const files = Object.keys(noticed);
  const own = files.filter((path) => batch.every((each) => names(each, path) === (each === task)));
  const its = [...new Set((own.length > 0 ? own : files).flatMap((path) => noticed[path] ?? []))];
  const isAllNoticed = files.every((path) => noticed[path]?.length) && unnoticed.length === 0 && !untried;
  const isAlone = own.length > 0 && files.length >= batch.length;
  const isProven = isAlone ? its.length > 0 : isAllNoticed && Math.min(tests.length, parts) >= batch.length;
  const listed = unnoticed.filter((label) => own.length === 0 || own.some((path) => label.startsWith(`${path}:`)));
  return { tests: isProven ? its : [], unnoticed: listed, unproven: isProven ? undefined : "shared", untried };
}
