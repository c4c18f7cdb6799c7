import type { IssueKey } from "../core/issue-key.ts";
import type { Api } from "./api.ts";
import type { Dialect } from "./dialect.ts";
import { checkCiAccess, jobsOn } from "./github-ci.ts";
import { mergeQueue, mergeRules, requiredChecks } from "./github-rules.ts";
import { unless } from "./http.ts";
import { hasWritePermission } from "./shared-calls.ts";

/** A fine-grained token or an App's. Either may have one permission and lack the next. */
const HAS_OWN_PERMISSIONS = /^(github_pat|ghs)_/;

export function github(api: Api, repo: string, token: string, account = "github-actions[bot]"): Dialect {
  /** Older Enterprise servers have neither kind of link. */
  async function linked(route: string, number: IssueKey): Promise<number[]> {
    const issues = await api.list<{ number: number; repository_url: string }>(route, { number }).catch(unless(404));
    const isHere = (url: string) => url.toLowerCase().endsWith(`/repos/${repo.toLowerCase()}`);
    return (issues ?? []).filter(({ repository_url }) => isHere(repository_url)).map((issue) => issue.number);
  }

  return {
    ownLogin: async () => (await api.send<{ login: string }>("GET /user").catch(unless(403)))?.login ?? account,
    mayWrite: (login) => hasWritePermission(api, login),
    subIssues: (number) => linked("GET ~/issues/{number}/sub_issues", number),
    blockedBy: (number) => linked("GET ~/issues/{number}/dependencies/blocked_by", number),
    async addLabel(number, name) {
      await api.send("POST ~/issues/{number}/labels", { number, labels: [name] });
    },
    async removeLabel(number, name) {
      await api.send("DELETE ~/issues/{number}/labels/{name}", { number, name }).catch(unless(404));
    },
    async checkAccess(branch) {
      // GitHub lists no token's permissions. It checks them first, and only then that this pull request is impossible.
      const impossible = { head: branch, base: branch, title: "Is this token allowed to open pull requests?" };
      if (HAS_OWN_PERMISSIONS.test(token)) await api.send("POST ~/pulls", impossible).catch(unless(422));
      return checkCiAccess(api, branch);
    },
    requiredChecks: (branch) => requiredChecks(api, branch),
    mergeRules: (branch) => mergeRules(api, branch),
    queue: mergeQueue(api, repo),
    mergeabilityOf({ mergeable, mergeable_state }) {
      if (mergeable) return mergeable_state === "behind" ? "behind" : "clean";
      return mergeable === false ? "conflict" : "checking";
    },
    pullsFrom: (branch) => api.list("GET ~/pulls", { state: "all", head: `${repo.split("/")[0]}:${branch}` }),
    branchOf: ({ head }) => head.ref,
    merge: (number, sha, merge_method) => api.sendOnce("PUT ~/pulls/{number}/merge", { number, sha, merge_method }),
    jobs: (commit) => jobsOn(api, commit),
    async notes(number, review) {
      type Note = { path: string; body: string; line?: number | null; original_line?: number | null };
      const notes = await api.list<Note>("GET ~/pulls/{number}/reviews/{review}/comments", { number, review });
      return notes.map(({ path, body, line, original_line }) => ({
        path,
        body,
        line: line ?? original_line ?? undefined,
      }));
    },
  };
}
