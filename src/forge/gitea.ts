import { PawlError } from "../core/errors.ts";
import type { Api } from "./api.ts";
import type { Dialect, RawLabel, RawPull } from "./dialect.ts";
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
    allowedMerges: (repository) => ({
      merge: repository.allow_merge_commits,
      squash: repository.allow_squash_merge,
      rebase: repository.allow_rebase,
    }),
    pullsFrom: (branch) =>
      api.list<RawPull>(
        "GET ~/pulls",
        { state: "all" },
        ({ head, base }) => head.label === branch && head.repo?.id === base.repo.id,
      ),
    // Once the branch is deleted, only the label still has its name.
    branchOf: ({ head }) => head.label,
    merge: (number, head_commit_id, Do) => api.sendOnce("POST ~/pulls/{number}/merge", { number, head_commit_id, Do }),
    jobs: (commit) => commitStatuses(api, commit),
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
