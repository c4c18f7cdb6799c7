import { stripVTControlCharacters } from "node:util";
import { PawlError } from "../core/errors.ts";
import type { CiJob } from "../core/forge.ts";
import type { Api } from "./api.ts";
import { unless } from "./http.ts";
import { commitStatuses } from "./shared-calls.ts";

const STATES: Record<string, CiJob["state"]> = {
  ...{ success: "green", neutral: "green", skipped: "green" },
  ...{ cancelled: "stopped", action_required: "stopped", stale: "stopped" },
};
const LOG_TAIL = 6000;

/** A check run, a workflow's job or a whole workflow run. A job of Actions is also a check run, with the same id. */
interface Result {
  id: number;
  name?: string | null;
  conclusion: string | null;
  html_url: string | null;
}

interface CheckRun extends Result {
  app: { slug?: string } | null;
  check_suite: { id: number } | null;
  output: { title: string | null; summary: string | null; text: string | null };
}

interface WorkflowRun extends Result {
  workflow_id: number;
  event: string;
  check_suite_id?: number;
  /** Set anew when it is run again. */
  run_started_at?: string;
}

/** Statuses, check runs and workflow runs. A fine-grained token cannot read check runs, so Actions is asked instead. */
export async function jobsOn(api: Api, commit: string): Promise<CiJob[]> {
  // Workflow runs first: one that ends between the two reads is then still seen as pending.
  const runs = await api.list<WorkflowRun>("GET ~/actions/runs", { head_sha: commit }).catch(unless(403, 404));
  const checks = await api.list<CheckRun>("GET ~/commits/{commit}/check-runs", { commit }).catch(unless(403));
  if (!runs && !checks) throw cannotReadCi();
  const jobs = await commitStatuses(api, commit);

  const isIn = (run: WorkflowRun) => (check: CheckRun) => (check.check_suite?.id ?? -1) === run.check_suite_id;
  for (const [order, run] of (runs ?? []).toSorted(oldestFirst).entries()) {
    const parts = checks?.filter(isIn(run)) ?? (await api.list<Result>("GET ~/actions/runs/{id}/jobs", { id: run.id }));
    const own = await Promise.all(parts.map((part) => jobOf(api, part, true)));
    // A run may wait, need approval or fail before it has any job, and lists a job only when that job's turn comes.
    if (!own.some(({ state }) => state === stateOf(run))) own.push(await jobOf(api, run, false));
    jobs.push(...own.map((job) => ({ ...job, source: `workflow ${run.workflow_id}`, run: order, trigger: run.event })));
  }
  for (const check of (checks ?? []).filter((each) => !runs?.some((run) => isIn(run)(each)))) {
    const job = await jobOf(api, check, check.app?.slug === "github-actions");
    jobs.push({ ...job, source: `${check.app?.slug} ${check.name}`, run: check.id });
  }
  return jobs;
}

/** Throws if the token could not follow CI. Gives a warning if it can follow only a part. */
export async function checkCiAccess(api: Api, branch: string): Promise<string | undefined> {
  const tip = { ref: `heads/${branch}`, per_page: 1 };
  await api.send("GET ~/commits/{ref}/status", tip);
  if (await api.send("GET ~/commits/{ref}/check-runs", tip).catch(unless(403))) return undefined;
  if (!(await api.send("GET ~/actions/runs", { per_page: 1 }).catch(unless(403, 404)))) throw cannotReadCi();
  return "This token cannot read check runs, so pawl follows GitHub Actions and commit statuses, and no other app's checks.";
}

const cannotReadCi = () =>
  new PawlError(
    "waiting",
    "The token can read neither check runs nor workflow runs, so pawl could not tell whether CI passes.",
    "Give it the permission to read Actions.",
  );

const oldestFirst = (one: WorkflowRun, other: WorkflowRun) =>
  (one.run_started_at ?? "").localeCompare(other.run_started_at ?? "") || one.id - other.id;

const stateOf = ({ conclusion }: Result) => (conclusion === null ? "pending" : (STATES[conclusion] ?? "red"));

async function jobOf(api: Api, result: Result & Partial<CheckRun>, hasLog: boolean): Promise<CiJob> {
  const { id, name, html_url, output } = result;
  const state = stateOf(result);
  const log = state === "red" && hasLog ? await logOf(api, id) : "";
  const detail = [output?.title, output?.summary, output?.text, log].filter(Boolean).join("\n");
  return { name: name ?? `Workflow run ${id}`, state, detail, url: html_url ?? "" };
}

/** What led up to the last error. After it there is only the runner's clean-up. */
async function logOf(api: Api, id: number): Promise<string> {
  const log = await api.send("GET ~/actions/jobs/{id}/logs", { id }).catch(unless(403, 404, 410));
  if (typeof log !== "string") return "";
  const end = log.indexOf("\n", log.lastIndexOf("##[error]") >>> 0);
  const tail = log.slice(0, end < 0 ? undefined : end).slice(-LOG_TAIL);
  return stripVTControlCharacters(tail).replace(/^\S+Z /gm, "");
}
