// What the jobs on a commit come to.
import type { Ci, CiJob } from "../forge.ts";

/** A workflow that these begin answers people, and tests nothing. pawl's own is one, and must not wait for itself. */
const REPLIES = ["issues", "issue_comment", "pull_request_review", "pull_request_review_comment"];
/** A failure often cancels the jobs beside it, so it outranks them. */
const WORST_FIRST = ["pending", "red", "stopped"] as const;

/** `required` are the checks that the base branch demands. */
export function ciOf(all: CiJob[], required: string[] = []): Ci {
  const jobs = jobsThatCount(all, required);
  const worst = WORST_FIRST.find((state) => jobs.some((job) => job.state === state));
  const isAwaited = missingChecks(jobs, required).length > 0;
  const state = worst ?? (isAwaited ? "pending" : jobs.length > 0 ? "green" : "none");
  const failed = state === "red" || state === "stopped" ? jobs.filter((job) => job.state === state) : [];
  return { state, failures: failed.map(({ name, detail, url }) => ({ name, detail, url })) };
}

export const jobsThatCount = (all: CiJob[], required: string[]): CiJob[] =>
  all
    .filter(({ name, trigger = "" }) => !REPLIES.includes(trigger) || required.includes(name))
    .filter((job, _, jobs) => !jobs.some((other) => replaces(other, job)));

export const missingChecks = (jobs: CiJob[], required: string[]): string[] =>
  required.filter((pattern) => !jobs.some(({ name }) => matches(pattern, name)));

/** A workflow's runs for a push and for a pull request are two verdicts, unless the one cancelled the other. */
const replaces = (newer: CiJob, job: CiJob): boolean =>
  (newer.source ?? newer.name) === (job.source ?? job.name) &&
  (newer.run ?? 0) > (job.run ?? 0) &&
  (newer.trigger === job.trigger || job.state === "stopped");

function matches(pattern: string, name: string): boolean {
  const literals = pattern.split(/\*+/).map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`).test(name);
}
