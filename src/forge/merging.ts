import type { MergeMethod, MergeResult } from "../core/forge.ts";
import type { Api } from "./api.ts";
import type { Dialect } from "./dialect.ts";
import type { Forge } from "./forge.ts";
import { Refusal } from "./http.ts";

/** The forge is still working out whether it can be merged, or another merge has just moved the base. */
const NOT_YET = /try again later|try the merge again|cannot lock ref|push out of date|not yet completed/i;
const BEHIND = /branch is behind/i;
// GitHub's older branch protection shows these two rules only to an administrator, so a refusal is how pawl learns of them.
const WRONG_METHOD = /(commits|merges) are not allowed|must not contain merge commits|linear history/i;
const NEEDS_QUEUE = /merge queue/i;

export function mergingOn(api: Api, dialect: Dialect, pull: Forge["pull"]): Pick<Forge, "merge" | "queueResult"> {
  const { queue } = dialect;

  /** Gives the refusal, unless the pull request itself says more. */
  async function attempt(number: number, commit: string, step: () => Promise<MergeResult>): Promise<MergeResult> {
    try {
      return await api.again(step);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 401) throw error;
      const { state, head, mergeability } = await pull(number);
      const why = error.message;
      if (state === "merged") return { end: "merged" };
      if (head !== commit) return { end: "moved" };
      if (NOT_YET.test(why)) return { end: "put-off", why };
      return { end: mergeability === "behind" || BEHIND.test(why) ? "behind" : "refused", why };
    }
  }

  async function mergeBy(
    number: number,
    commit: string,
    [method = "merge", ...others]: MergeMethod[],
  ): Promise<MergeResult> {
    const result = await attempt(number, commit, async () => {
      await dialect.merge(number, commit, method);
      return { end: "merged" };
    });
    const triesNext = others.length > 0 && "why" in result && WRONG_METHOD.test(result.why);
    return triesNext ? mergeBy(number, commit, others) : result;
  }

  return {
    async merge(number, commit, method) {
      const { methods, hasQueue } = await dialect.mergeRules((await pull(number)).base);
      const direct = hasQueue ? undefined : await mergeBy(number, commit, method ? [method] : methods);
      if (direct && !(queue && "why" in direct && NEEDS_QUEUE.test(direct.why))) return direct;
      return attempt(number, commit, async () => {
        await queue?.add(number, commit);
        return { end: "queued" };
      });
    },
    async queueResult(number) {
      if (await queue?.holds(number)) return { end: "queued" };
      return (await pull(number)).state === "merged"
        ? { end: "merged" }
        : { end: "refused", why: "It left the queue." };
    },
  };
}
