import type { Pull, Review } from "../core/forge.ts";
import type { Api } from "./api.ts";
import type { Dialect, RawPull, RawReview } from "./dialect.ts";
import type { Forge } from "./forge.ts";
import { labelsOf, toComment, withLineFeeds } from "./issues.ts";
import { mergingOn } from "./merging.ts";

type Pulls = Pick<
  Forge,
  "pull" | "pullFrom" | "openPull" | "description" | "describePull" | "retarget" | "merge" | "queueResult" | "reviews"
>;

const VERDICTS: Record<string, Review["verdict"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes",
  REQUEST_CHANGES: "changes",
  COMMENTED: "comment",
  COMMENT: "comment",
};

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

  async function pull(number: number): Promise<Pull> {
    const raw = await api.send<RawPull>("GET ~/pulls/{number}", { number });
    return { ...toPull(raw), mergeability: dialect.mergeabilityOf(raw) };
  }

  async function pullFrom(branch: string): Promise<Pull | undefined> {
    // Anyone can open a pull request from a fork's branch of the same name.
    const own = (await dialect.pullsFrom(branch)).filter(({ head, base }) => head.repo?.id === base.repo.id);
    const pulls = own.map(toPull).filter((each) => each.branch === branch);
    return pulls.find(({ state }) => state === "open") ?? pulls[0];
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
    ...mergingOn(api, dialect, pull),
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
