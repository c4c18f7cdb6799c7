import type { ExpandedMergeRequestSchema, ProjectSchema } from "@gitbeaker/core";
import type { MergeMethod, MergeResult } from "../../core/forge.ts";
import type { Forge } from "../forge.ts";
import { Refusal } from "../http.ts";
import type { Client } from "./client.ts";

/** Values of `detailed_merge_status` that pass with time. */
const PASSING = ["unchecked", "checking", "preparing", "approvals_syncing", "ci_still_running"];

/** The others that are common. One that is not here is shown as GitLab spells it. */
const OBSTACLES: Record<string, string> = {
  ci_must_pass: "A pipeline must succeed first.",
  conflict: "It conflicts with its target branch.",
  discussions_not_resolved: "Its threads must be resolved first.",
  draft_status: "It is a draft.",
  merge_request_blocked: "Another merge request blocks it.",
  not_approved: "It needs an approval.",
  requested_changes: "A reviewer has requested changes.",
  status_checks_must_pass: "Its external status checks must pass first.",
};

/** pawl never sets auto-merge, which would go on to merge after pawl has said that a person is needed. */
export function mergingOn({ rest, repo, again }: Client): Pick<Forge, "merge" | "queueResult"> {
  const show = (number: number) => rest.MergeRequests.show(repo, number);

  async function merge(number: number, sha: string, method?: MergeMethod): Promise<MergeResult> {
    const project = await rest.Projects.show(repo);
    if (method && !allows(project, method)) {
      return { end: "refused", why: `The project's settings do not allow the method ${method}.` };
    }
    const squash = method === "squash" || project.squash_option === "always";
    const hasTrain = Boolean(project.merge_trains_enabled && project.merge_pipelines_enabled);

    return again(async () => {
      const before = outcomeOf(await show(number), sha, hasTrain);
      if (before) return before;
      try {
        if (hasTrain) await rest.MergeTrains.addMergeRequest(repo, number, { sha, squash });
        else await rest.MergeRequests.merge(repo, number, { sha, squash });
        return { end: hasTrain ? "queued" : "merged" };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const raw = await show(number);
        return outcomeOf(raw, sha, hasTrain) ?? refusalOf(error, raw);
      }
    });
  }

  async function queueResult(number: number): Promise<MergeResult> {
    const raw = await show(number);
    if (raw.state === "merged") return { end: "merged" };
    if (raw.state === "locked" || isOnTrain(raw)) return { end: "queued" };
    return { end: "refused", why: `It was taken off the merge train. ${raw.merge_error ?? ""}`.trim() };
  }

  return { merge, queueResult };
}

/** The project chooses between a merge commit and a fast-forward. Only squashing is left to whoever merges. */
function allows({ merge_method, squash_option }: ProjectSchema, method: MergeMethod): boolean {
  if (method === "squash") return squash_option !== "never";
  return squash_option !== "always" && merge_method !== (method === "merge" ? "ff" : "merge");
}

const isOnTrain = (raw: ExpandedMergeRequestSchema) => raw.state === "opened" && raw.merge_when_pipeline_succeeds;

/** Nothing, if all that is left is to ask for the merge. */
function outcomeOf(raw: ExpandedMergeRequestSchema, sha: string, hasTrain: boolean): MergeResult | undefined {
  const status: string = raw.detailed_merge_status;
  if (raw.state === "merged") return { end: "merged" };
  if (raw.sha !== sha) return { end: "moved" };
  if (hasTrain && isOnTrain(raw)) return { end: "queued" };
  if (raw.state === "locked") return { end: "put-off", why: "GitLab is merging it." };
  if (PASSING.includes(status)) return { end: "put-off", why: `GitLab is not ready: ${status}.` };
  if (status === "need_rebase") return { end: "behind", why: "It is behind its target branch." };
  if (status === "mergeable") return undefined;
  return { end: "refused", why: OBSTACLES[status] ?? `GitLab reports ${status}.` };
}

function refusalOf({ status, message }: Refusal, { merge_error, target_branch }: ExpandedMergeRequestSchema) {
  // The token has just served for a read, so here 401 means too low a role.
  if (status === 401) return { end: "refused", why: `This account may not merge into ${target_branch}.` } as const;
  // Without a reason, it lost a race with another merge, and GitLab now calls it mergeable again.
  const isRace = (status === 405 || status === 422) && !merge_error;
  return { end: isRace ? "put-off" : "refused", why: merge_error ?? message } as const;
}
