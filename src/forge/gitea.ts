import { PawlError } from "../core/errors.ts";
import { type CiJob, MERGE_METHODS } from "../core/forge.ts";
import type { Api } from "./api.ts";
import type { Dialect, RawLabel, RawPull, RawRepository } from "./dialect.ts";
import { unless } from "./http.ts";
import { commitStatuses, hasWritePermission } from "./shared-calls.ts";

const LABEL_COLOR = "#ededed";

export function gitea(api: Api, repo: string): Dialect {
  const labels = new Map<string, Promise<RawLabel>>();

  /** Gitea ignores a label that does not exist, and will create two of the same name. */
  function labelNamed(name: string): Promise<RawLabel> {
    const findOrCreate = async () =>
      (await api.list<RawLabel>("GET ~/labels")).find((label) => label.name === name) ??
      api.sendOnce<RawLabel>("POST ~/labels", { name, color: LABEL_COLOR });
    const label = labels.get(name) ?? api.again(findOrCreate).finally(() => labels.delete(name));
    labels.set(name, label);
    return label;
  }

  /** Only an administrator may ask about others. In a person's repository, the assignees are exactly the writers. */
  async function isAssignee(login: string): Promise<boolean> {
    if (await api.send("GET /orgs/{owner}", { owner: repo.split("/")[0] }).catch(unless(404))) {
      const fix = `Make pawl's account an administrator of ${repo}.`;
      throw new PawlError("waiting", `Gitea will not tell pawl whether ${login} has write permission.`, fix);
    }
    return (await api.send<{ login: string }[]>("GET ~/assignees")).some((user) => user.login === login);
  }

  return {
    ownLogin: async () => (await api.send<{ login: string }>("GET /user")).login,
    mayWrite: async (login) => (await hasWritePermission(api, login).catch(unless(403))) ?? isAssignee(login),
    subIssues: async () => [],
    async blockedBy(number) {
      type Link = { number: number; repository: { full_name: string } };
      // This list is paged, with no Link header.
      const links: Link[] = [];
      for (let page = 1, before = -1; links.length > before; page++) {
        before = links.length;
        const route = "GET ~/issues/{number}/dependencies";
        links.push(...((await api.send<Link[]>(route, { number, page }).catch(unless(404))) ?? []));
      }
      const here = links.filter(({ repository }) => repository.full_name.toLowerCase() === repo.toLowerCase());
      return here.map((link) => link.number);
    },
    async addLabel(number, name) {
      await api.send("POST ~/issues/{number}/labels", { number, labels: [(await labelNamed(name)).id] });
    },
    async removeLabel(number, name) {
      for (const { id, name: found } of await api.list<RawLabel>("GET ~/issues/{number}/labels", { number })) {
        if (found === name) await api.send("DELETE ~/issues/{number}/labels/{id}", { number, id });
      }
    },
    async checkAccess() {
      if ((await api.send<RawRepository>("GET ~")).permissions?.push !== false) return undefined;
      throw new PawlError("waiting", `The token's account may not push to ${repo}.`, "Give it write permission.");
    },
    async requiredChecks(branch) {
      type Branch = { enable_status_check: boolean; status_check_contexts: string[] | null };
      const found = await api.send<Branch>("GET ~/branches/{branch}", { branch }).catch(unless(404));
      if (!found?.enable_status_check) return [];
      // These are globs. One that is widened to `*` can only end the wait sooner, and Gitea itself guards the merge.
      const patterns = (found.status_check_contexts ?? []).map((glob) =>
        glob.replace(/\\(.)|\?|\[.+?\]|\{.+?\}/g, (_, escaped = "*") => escaped),
      );
      return patterns.length > 0 ? patterns : ["*"];
    },
    async mergeRules() {
      const flags = await api.send<RawRepository>("GET ~");
      const allowed = {
        merge: flags.allow_merge_commits,
        squash: flags.allow_squash_merge,
        rebase: flags.allow_rebase,
      };
      return { methods: MERGE_METHODS.filter((method) => allowed[method]), hasQueue: false };
    },
    // Gitea says false for a conflict, for a draft, and while it is checking.
    mergeabilityOf: ({ mergeable }) => (mergeable ? "clean" : undefined),
    pullsFrom: (branch) =>
      api.list<RawPull>(
        "GET ~/pulls",
        { state: "all" },
        ({ head, base }) => head.label === branch && head.repo?.id === base.repo.id,
      ),
    // Once the branch is deleted, only the label still has its name.
    branchOf: ({ head }) => head.label,
    merge: (number, head_commit_id, Do) => api.sendOnce("POST ~/pulls/{number}/merge", { number, head_commit_id, Do }),
    jobs: async (commit) => (await commitStatuses(api, commit)).map(asActionsJob),
    async notes(number, review) {
      type Note = { path: string; body: string; position: number; original_position: number };
      const notes = await api.list<Note>("GET ~/pulls/{number}/reviews/{review}/comments", { number, review });
      return notes.map(({ path, body, position, original_position }) => ({
        path,
        body,
        line: position || original_position || undefined,
      }));
    },
  };
}

/** Gitea Actions reports a job as a status named "workflow / job (event)", and a cancelled one as a failure. */
function asActionsJob(status: CiJob): CiJob {
  const trigger = / \/ .* \((push|pull_request\w*)\)$/.exec(status.name)?.[1];
  return { ...status, trigger, state: trigger && status.detail === "Has been cancelled" ? "stopped" : status.state };
}
