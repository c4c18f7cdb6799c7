import { stripVTControlCharacters } from "node:util";
import type { IssueKey } from "../core/issue-key.ts";
import type { Api } from "./api.ts";
import type { CiJob, Dialect } from "./dialect.ts";
import { unless } from "./http.ts";
import { commitStatuses, hasWritePermission } from "./shared-calls.ts";

const PASSING = ["success", "neutral", "skipped"];
const LOG_TAIL = 6000;

interface CheckRun {
  id: number;
  name: string;
  conclusion: string | null;
  html_url: string | null;
  app: { slug?: string } | null;
  output: { title: string | null; summary: string | null; text: string | null };
}

export function github(api: Api, repo: string, account = "github-actions[bot]"): Dialect {
  /** Older Enterprise servers have neither kind of link. */
  async function linked(route: string, number: IssueKey): Promise<number[]> {
    const issues = await api.list<{ number: number; repository_url: string }>(route, { number }).catch(unless(404));
    const isHere = (url: string) => url.toLowerCase().endsWith(`/repos/${repo.toLowerCase()}`);
    return (issues ?? []).filter(({ repository_url }) => isHere(repository_url)).map((issue) => issue.number);
  }

  async function jobOf({ id, name, conclusion, html_url, app, output }: CheckRun): Promise<CiJob> {
    const state = conclusion === null ? "pending" : PASSING.includes(conclusion) ? "green" : "red";
    const log = state === "red" && app?.slug === "github-actions" ? await logOf(id) : "";
    const detail = [output.title, output.summary, output.text, log].filter(Boolean).join("\n");
    return { name, state, detail, url: html_url ?? "" };
  }

  /** What led up to the last error. After it there is only the runner's clean-up. */
  async function logOf(id: number): Promise<string> {
    const log = await api.send("GET ~/actions/jobs/{id}/logs", { id }).catch(unless(403, 404, 410));
    if (typeof log !== "string") return "";
    const end = log.indexOf("\n", log.lastIndexOf("##[error]") >>> 0);
    const tail = log.slice(0, end < 0 ? undefined : end).slice(-LOG_TAIL);
    return stripVTControlCharacters(tail).replace(/^\S+Z /gm, "");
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
    allowedMerges: (repository) => ({
      merge: repository.allow_merge_commit,
      squash: repository.allow_squash_merge,
      rebase: repository.allow_rebase_merge,
    }),
    pullsFrom: (branch) => api.list("GET ~/pulls", { state: "all", head: `${repo.split("/")[0]}:${branch}` }),
    branchOf: ({ head }) => head.ref,
    merge: (number, sha, merge_method) => api.sendOnce("PUT ~/pulls/{number}/merge", { number, sha, merge_method }),
    async jobs(commit) {
      const runs = await api.list<CheckRun>("GET ~/commits/{commit}/check-runs", { commit });
      return [...(await commitStatuses(api, commit)), ...(await Promise.all(runs.map(jobOf)))];
    },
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
