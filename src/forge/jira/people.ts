import type { IssueKey } from "../../core/issue-key.ts";
import type { TrackerSettings } from "../../settings/tracker.ts";
import { isMaintainer } from "../tracker-client.ts";
import type { JiraApi } from "./api.ts";

export interface Person {
  accountId?: string;
  accountType?: string;
  displayName?: string;
  /** Most people hide it. */
  emailAddress?: string;
}

export type People = ReturnType<typeof jiraPeople>;

export function jiraPeople(api: JiraApi, settings: TrackerSettings) {
  let own: Person | undefined;
  const assignable = new Map<string, boolean>();

  async function me(): Promise<Person> {
    own ??= await api.myself.getCurrentUser<Person>();
    return own;
  }

  /** A site may let anyone sign up, so an account proves nothing. One that can be given the project's issues works on it. */
  async function isAssignable(key: IssueKey, accountId: string): Promise<boolean> {
    const memo = `${String(key).replace(/-\d+$/, "")} ${accountId}`;
    if (!assignable.has(memo)) {
      const found = await api.users.findAssignableUsers({ issueKey: String(key), accountId });
      assignable.set(
        memo,
        found.some((user) => user.accountId === accountId),
      );
    }
    return assignable.get(memo) === true;
  }

  async function trusts(key: IssueKey, person: Person | null | undefined): Promise<boolean> {
    const { accountId, accountType, emailAddress } = person ?? {};
    if (!accountId) return false;
    if (accountId === (await me()).accountId) return true;
    return (
      isMaintainer(settings, accountId, emailAddress) ?? (accountType === "atlassian" && isAssignable(key, accountId))
    );
  }

  return { me, trusts };
}
