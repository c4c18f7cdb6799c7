import { stripVTControlCharacters } from "node:util";
import type { PipelineSchema } from "@gitbeaker/core";
import type { CiJob } from "../../core/forge.ts";
import type { Forge } from "../forge.ts";
import { unless } from "../http.ts";
import { type Client, LONG_PAGES } from "./client.ts";

const LOG_TAIL = 6000;

/** Any other status is on its way. A `manual` pipeline waits for someone to start a job that it cannot do without. */
const STATES: Record<string, CiJob["state"]> = {
  success: "green",
  skipped: "green",
  failed: "red",
  canceled: "stopped",
  manual: "stopped",
};
/** Values of `failure_reason` that no change to the code can mend. */
const NOT_THE_CODE = /runner|quota|^(api|scheduler|data_integrity|stuck_or_timeout)_failure$|^stuck_|^user_blocked$/;

type Failure = Pick<CiJob, "name" | "state" | "detail" | "url">;

export function pipelinesOn({ rest, repo }: Client): Pick<Forge, "jobs" | "requiredChecks"> {
  /** A merged-results pipeline runs on a merge of the commit with its target, so only its merge request knows it. */
  async function mergedResults(commit: string): Promise<PipelineSchema[]> {
    const found: PipelineSchema[] = [];
    for (const { iid, state, sha } of (await rest.Commits.allMergeRequests(repo, commit).catch(unless(404))) ?? []) {
      if (state !== "opened" || sha !== commit) continue;
      const { head_pipeline: pipeline } = await rest.MergeRequests.show(repo, iid);
      if (pipeline?.ref !== `refs/merge-requests/${iid}/merge`) continue;
      // After a push, it is the last commit's pipeline for a while.
      const merge = await rest.Commits.show(repo, pipeline.sha).catch(unless(404));
      if (merge?.parent_ids?.includes(commit)) found.push(pipeline);
    }
    return found;
  }

  /** Its jobs, the pipelines that it started, and the statuses that other services added to it. */
  async function failuresOf({ id, sha, web_url }: PipelineSchema, project: string | number = repo): Promise<Failure[]> {
    const failures: Failure[] = [];
    const jobs = await rest.Jobs.all(project, { ...LONG_PAGES, pipelineId: id, scope: "failed" });
    for (const { id, name, failure_reason = "", web_url } of jobs.filter(counts)) {
      const log = (await rest.Jobs.showLog(project, id).catch(unless(403, 404))) ?? "";
      const state = NOT_THE_CODE.test(failure_reason) ? "stopped" : "red";
      failures.push({ name, state, detail: tailOf(log) || failure_reason, url: web_url });
    }
    const bridges = await rest.Jobs.allPipelineBridges(project, id, { scope: "failed" });
    for (const { name, downstream_pipeline: started, web_url } of bridges.filter(counts)) {
      // It may be in a project that this token cannot read.
      const inner = started
        ? await failuresOf(started as PipelineSchema, Number(started.project_id)).catch(unless(403, 404))
        : undefined;
      const named = inner?.map((failure) => ({ ...failure, name: `${name}: ${failure.name}` }));
      failures.push(...(named ?? [{ name, state: "red", detail: "", url: web_url } as const]));
    }
    const known = new Set([...jobs, ...bridges].map((job) => job.id));
    for (const status of (await rest.Commits.allStatuses(project, sha).catch(unless(404))) ?? []) {
      if (status.pipeline_id !== id || status.status !== "failed" || known.has(status.id) || !counts(status)) continue;
      failures.push({
        name: status.name,
        state: "red",
        detail: status.description ?? "",
        url: status.target_url ?? "",
      });
    }
    if (failures.length > 0) return failures;
    const { yaml_errors } = await rest.Pipelines.show(project, id);
    return [{ name: "The pipeline", state: "red", detail: String(yaml_errors ?? ""), url: web_url }];
  }

  async function jobsOf(pipeline: PipelineSchema): Promise<CiJob[]> {
    const { id, status, source, web_url } = pipeline;
    const state = STATES[status] ?? "pending";
    const parts =
      state === "red" ? await failuresOf(pipeline) : [{ name: "The pipeline", state, detail: "", url: web_url }];
    const trigger = source === "external" ? undefined : source;
    return parts.map((part) => ({ ...part, source: seriesOf(pipeline), run: id, trigger }));
  }

  return {
    async jobs(commit) {
      const onCommit = await rest.Pipelines.all(repo, { ...LONG_PAGES, sha: commit });
      const oldestFirst = [...onCommit, ...(await mergedResults(commit))].sort((one, other) => one.id - other.id);
      const newest = new Map(oldestFirst.map((pipeline) => [seriesOf(pipeline), pipeline]));
      return (await Promise.all([...newest.values()].map(jobsOf))).flat();
    },
    requiredChecks: async () => ((await rest.Projects.show(repo)).only_allow_merge_if_pipeline_succeeds ? ["*"] : []),
  };
}

const counts = ({ allow_failure }: { allow_failure: boolean }) => !allow_failure;

/** A pipeline replaces the earlier ones of its series. A merge request's may run on its head or on its merge. */
const seriesOf = ({ ref, source }: PipelineSchema) =>
  `${source === "external" ? "statuses" : "pipeline"} of ${ref.replace(/^(refs\/merge-requests\/\d+)\/\w+$/, "$1")}`;

/** The end of the job's own script, without the runner's marks, time stamps and clean-up. */
function tailOf(log: string): string {
  const end = log.search(/section_end:\d+:step_script/);
  const tail = log.slice(0, end < 0 ? undefined : end).slice(-4 * LOG_TAIL);
  return stripVTControlCharacters(tail)
    .replace(/section_(?:start|end):\d+:\S+\r?|\r/g, "")
    .replace(/^\S+Z [\da-f]{2}[OE][ +]?/gm, "")
    .trimEnd()
    .slice(-LOG_TAIL);
}
