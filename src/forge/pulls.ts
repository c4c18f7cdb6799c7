import { MERGE_METHODS, type MergeMethod, type MergeResult, type Pull, type Review } from "../core/forge.ts";
import type { Api } from "./api.ts";
import type { Dialect, RawPull, RawRepository, RawReview } from "./dialect.ts";
import type { Forge } from "./forge.ts";
import { Refusal } from "./http.ts";
import { labelsOf, toComment, withLineFeeds } from "./issues.ts";

type Pulls = Pick<
  Forge,
  "pull" | "pullFrom" | "openPull" | "description" | "describePull" | "retarget" | "merge" | "ci" | "reviews"
>;

const VERDICTS: Record<string, Review["verdict"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes",
  REQUEST_CHANGES: "changes",
  COMMENTED: "comment",
  COMMENT: "comment",
};
/** The forge is still working out whether it can be merged, or another merge has just moved the base. */
const NOT_YET = /try again later|try the merge again|cannot lock ref|push out of date/i;

export function pullsOn(api: Api, dialect: Dialect, trusts: Forge["trusts"]): Pulls {
  const toPull = (raw: RawPull): Pull => ({
    number: raw.number,
    state: raw.merged_at ? "merged" : raw.state === "open" ? "open" : "closed",
    branch: dialect.branchOf(raw),
    head: raw.head.sha,
    base: raw.base.ref,
    mergeCommit: (raw.merged_at && raw.merge_commit_sha) || undefined,
    labels: labelsOf(raw),
    url: raw.html_url,
  });
  const pull = async (number: number) => toPull(await api.send("GET ~/pulls/{number}", { number }));

  async function pullFrom(branch: string): Promise<Pull | undefined> {
    // Anyone can open a pull request from a fork's branch of the same name.
    const own = (await dialect.pullsFrom(branch)).filter(({ head, base }) => head.repo?.id === base.repo.id);
    const pulls = own.map(toPull).filter((each) => each.branch === branch);
    return pulls.find(({ state }) => state === "open") ?? pulls[0];
  }

  async function firstAllowed(): Promise<MergeMethod> {
    const allowed = dialect.allowedMerges(await api.send<RawRepository>("GET ~"));
    return MERGE_METHODS.find((method) => allowed[method]) ?? "merge";
  }

  async function merge(number: number, commit: string, method: MergeMethod): Promise<MergeResult> {
    try {
      await api.again(() => dialect.merge(number, commit, method));
      return { end: "merged" };
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 401) throw error;
      const { state, head } = await pull(number);
      if (state === "merged") return { end: "merged" };
      if (head !== commit) return { end: "moved" };
      return { end: NOT_YET.test(error.message) ? "put-off" : "refused", why: error.message };
    }
  }

  return {
    pull,
    pullFrom,
    openPull: ({ branch, ...draft }) =>
      api.again(async () => {
        const found = await pullFrom(branch);
        return found?.state === "open" ? found : toPull(await api.sendOnce("POST ~/pulls", { head: branch, ...draft }));
      }),
    description: async (number) => withLineFeeds((await api.send<RawPull>("GET ~/pulls/{number}", { number })).body),
    async describePull(number, body) {
      await api.send("PATCH ~/pulls/{number}", { number, body });
    },
    async retarget(number, base) {
      await api.send("PATCH ~/pulls/{number}", { number, base });
    },
    merge: async (number, commit, method) => merge(number, commit, method ?? (await firstAllowed())),
    async ci(commit) {
      const jobs = await dialect.jobs(commit);
      const worst = (["pending", "red", "green"] as const).find((state) => jobs.some((job) => job.state === state));
      const failures = jobs.filter(({ state }) => state === "red").map(({ state: _, ...failure }) => failure);
      return { state: worst ?? "none", failures };
    },
    async reviews(number) {
      const reviews: Review[] = [];
      for (const raw of await api.list<RawReview>("GET ~/pulls/{number}/reviews", { number })) {
        const comment = toComment(raw);
        const verdict = VERDICTS[raw.state];
        if (!verdict || raw.dismissed || !(await trusts(comment.author))) continue;
        reviews.push({ ...comment, verdict, commit: raw.commit_id ?? "", notes: await dialect.notes(number, raw.id) });
      }
      return reviews;
    },
  };
}
