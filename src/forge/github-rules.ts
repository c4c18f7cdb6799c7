// What a branch demands of a pull request, by its rulesets and by the older branch protection.
import { MERGE_METHODS, type MergeMethod } from "../core/forge.ts";
import type { Api } from "./api.ts";
import type { MergeQueue, MergeRules, RawRepository } from "./dialect.ts";
import { unless } from "./http.ts";

interface Rule {
  type: string;
  parameters?: { required_status_checks?: { context: string }[]; allowed_merge_methods?: MergeMethod[] };
}

interface Branch {
  protection?: { required_status_checks?: { enforcement_level?: string; contexts: string[] } };
}

/** A private repository on the free plan has no rulesets, and answers 403. */
const rulesOf = async (api: Api, branch: string): Promise<Rule[]> =>
  (await api.list<Rule>("GET ~/rules/branches/{branch}", { branch }).catch(unless(403, 404))) ?? [];

/** Only an administrator may read a branch's protection, but the branch itself names its required checks. */
export async function requiredChecks(api: Api, branch: string): Promise<string[]> {
  const found = await api.send<Branch>("GET ~/branches/{branch}", { branch }).catch(unless(404));
  const { enforcement_level, contexts = [] } = found?.protection?.required_status_checks ?? {};
  const ruled = (await rulesOf(api, branch)).flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
  return [...new Set([...(enforcement_level === "off" ? [] : contexts), ...ruled.map(({ context }) => context)])];
}

export const mergeRules = async (api: Api, branch: string): Promise<MergeRules> =>
  mergeRulesIn(await api.send<RawRepository>("GET ~"), await rulesOf(api, branch));

/** Every ruleset must allow a method. Some tokens are not shown the repository's own flags. */
export function mergeRulesIn(repository: RawRepository, rules: Rule[]): MergeRules {
  const has = (type: string) => rules.some((rule) => rule.type === type);
  const allowed = {
    merge: repository.allow_merge_commit !== false && !has("required_linear_history"),
    squash: repository.allow_squash_merge !== false,
    rebase: repository.allow_rebase_merge !== false,
  };
  const methods = MERGE_METHODS.filter(
    (method) =>
      allowed[method] && rules.every(({ parameters }) => parameters?.allowed_merge_methods?.includes(method) ?? true),
  );
  return { methods, hasQueue: has("merge_queue") };
}

const FIND = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { id isInMergeQueue } }
}`;
const ENQUEUE = `mutation ($id: ID!, $commit: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $commit }) { clientMutationId }
}`;

/** Only GraphQL tells whether a pull request is in the queue, and on Enterprise Server only GraphQL can add one. */
export function mergeQueue(api: Api, repo: string): MergeQueue {
  const [owner, name] = repo.split("/");
  type Found = { repository: { pullRequest: { id: string; isInMergeQueue: boolean } } };
  const find = async (number: number) =>
    (await api.graphql<Found>(FIND, { owner, name, number })).repository.pullRequest;
  return {
    holds: async (number) => (await find(number)).isInMergeQueue,
    async add(number, commit) {
      const { id, isInMergeQueue } = await find(number);
      if (!isInMergeQueue) await api.graphql(ENQUEUE, { id, commit });
    },
  };
}
