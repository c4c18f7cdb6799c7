import type { MergeRequestSchema } from "@gitbeaker/core";
import type { Pull } from "../../core/forge.ts";
import type { Forge } from "../forge.ts";
import { type Client, LONG_PAGES } from "./client.ts";
import { fromGitlab, toGitlab } from "./quick-actions.ts";
import { labelsOf } from "./threads.ts";

type MergeRequests = Pick<Forge, "pull" | "pullFrom" | "openPull" | "description" | "describePull" | "retarget">;

/** By `detailed_merge_status`. It names only the first obstacle, so any other may hide a conflict. */
const MERGEABILITY: Record<string, Pull["mergeability"]> = {
  mergeable: "clean",
  conflict: "conflict",
  need_rebase: "behind",
  unchecked: "checking",
  checking: "checking",
  preparing: "checking",
};

export function mergeRequestsOn({ rest, repo, again }: Client): MergeRequests {
  async function pullFrom(branch: string): Promise<Pull | undefined> {
    const listed = await rest.MergeRequests.all({ ...LONG_PAGES, projectId: repo, sourceBranch: branch });
    // Anyone can open a merge request from a fork's branch of the same name.
    const pulls = listed.filter((raw) => raw.source_project_id === raw.target_project_id).map(toPull);
    return pulls.find(({ state }) => state === "open") ?? pulls[0];
  }

  return {
    pullFrom,
    async pull(number) {
      const raw = await rest.MergeRequests.show(repo, number);
      return { ...toPull(raw), mergeability: MERGEABILITY[raw.detailed_merge_status] };
    },
    openPull: ({ branch, base, title, body }) =>
      again(async () => {
        const found = await pullFrom(branch);
        if (found?.state === "open") return found;
        return toPull(await rest.MergeRequests.create(repo, branch, base, title, { description: toGitlab(body) }));
      }),
    description: async (number) => fromGitlab((await rest.MergeRequests.show(repo, number)).description),
    async describePull(number, body) {
      await rest.MergeRequests.edit(repo, number, { description: toGitlab(body) });
    },
    async retarget(number, base) {
      await rest.MergeRequests.edit(repo, number, { targetBranch: base });
    },
  };
}

const toPull = (raw: MergeRequestSchema): Pull => ({
  number: raw.iid,
  // One that is `locked` is being merged.
  state: raw.state === "merged" || raw.state === "closed" ? raw.state : "open",
  branch: raw.source_branch,
  // It has none while GitLab prepares a new one.
  head: raw.sha ?? "",
  base: raw.target_branch,
  // A fast-forward makes no commit of its own.
  mergeCommit: raw.state === "merged" ? (raw.merge_commit_sha ?? raw.squash_commit_sha ?? raw.sha) : undefined,
  labels: labelsOf(raw),
  url: raw.web_url,
});
