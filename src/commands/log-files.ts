import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Entry } from "../ledger/entry.ts";
import type { PlanPaths } from "../runner/start/plan-paths.ts";

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** The paths of the logs in pawl's store, by the sequence number of their effect, in the order that they were written. */
export function logFiles(planPaths: PlanPaths): Map<number, string[]> {
  const folder = dirname(planPaths.log(0, ""));
  const names = (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((file) => file.isFile() && /^\d+-(?!set-aside-|before-crash-)/.test(file.name))
    .map(({ name }) => name)
    .sort((one, other) => Number(other.endsWith(".md")) - Number(one.endsWith(".md")) || inOrder(one, other));
  const bySeq = new Map<number, string[]>();
  for (const name of names) {
    const seq = Number.parseInt(name, 10);
    bySeq.set(seq, [...(bySeq.get(seq) ?? []), join(folder, name)]);
  }
  return bySeq;
}

/** The job that wrote a log, if `intent` started jobs, and the log's name without what says whose it is. */
export function ownerOfLog(planPaths: PlanPaths, intent: Entry, path: string) {
  const jobs = intent.type === "jobs-started" ? intent.data.jobs : [];
  const prefixOf = (task?: string) => planPaths.log(intent.seq, task === undefined ? "" : `${task}-`);
  // One task's id may begin with another's.
  const [job] = jobs
    .filter(({ task }) => path.startsWith(prefixOf(task)))
    .sort((one, other) => other.task.length - one.task.length);
  return { job, name: path.slice(prefixOf(job?.task).length) || basename(path) };
}
