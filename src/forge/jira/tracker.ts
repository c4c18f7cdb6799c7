import { PawlError } from "../../core/errors.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { unless } from "../http.ts";
import { richComments } from "../rich-comments.ts";
import type { OwnTracker } from "../tracker.ts";
import type { TrackerAccess } from "../tracker-client.ts";
import { openJiraApi } from "./api.ts";
import { jiraComments } from "./comments.ts";
import type { DocumentNode } from "./document.ts";
import { jiraPeople, type Person } from "./people.ts";
import { toMarkdown } from "./to-markdown.ts";

/** These statuses are of the category "done" too. */
const GIVEN_UP = /won.?t|cancel|reject|declin|duplicat|abandon|invalid/i;

type Status = { name: string; statusCategory: { key: string } };

interface Fields {
  summary: string;
  description: DocumentNode | null;
  status: Status;
  labels?: string[];
  creator: Person | null;
  reporter?: Person | null;
  /** A link names only its other end. `inwardIssue` is read with the type's `inward` words, as in "is blocked by". */
  issuelinks?: { type: { name: string; inward: string }; inwardIssue?: { key: string } }[];
}

const FIELDS: (keyof Fields)[] = ["summary", "description", "status", "labels", "creator", "reporter", "issuelinks"];

const isDone = ({ statusCategory }: Status) => statusCategory.key === "done";
const quoted = (text: IssueKey) => `"${String(text).replace(/["\\]/g, "\\$&")}"`;

export function jira(access: TrackerAccess): OwnTracker {
  const { settings } = access;
  const api = openJiraApi(access);
  const people = jiraPeople(api, settings);

  async function read(key: IssueKey): Promise<Fields> {
    return (await api.issues.getIssue<{ fields: Fields }>({ issueIdOrKey: String(key), fields: FIELDS })).fields;
  }

  async function search(...conditions: string[]): Promise<IssueKey[]> {
    await people.me();
    const keys: IssueKey[] = [];
    const wanted = { jql: `${conditions.join(" AND ")} ORDER BY key`, fields: ["key"], maxResults: 100 };
    let nextPageToken: string | undefined;
    do {
      const page = await api.search.searchForIssuesUsingJqlEnhancedSearch({ ...wanted, nextPageToken });
      keys.push(...(page.issues ?? []).map(({ key }) => key));
      nextPageToken = page.nextPageToken ?? undefined;
    } while (nextPageToken);
    return keys;
  }

  async function transitionToDone(issueIdOrKey: string): Promise<string> {
    const { transitions } = await api.issues.getTransitions<{ transitions: { id: string; to: Status }[] }>({
      issueIdOrKey,
    });
    const found = transitions.find(({ to }) =>
      settings.done ? to.name.toLowerCase() === settings.done.toLowerCase() : isDone(to) && !GIVEN_UP.test(to.name),
    );
    if (found) return found.id;
    const fix = `Move it there yourself, or set tracker.done in pawl.yaml to one of: ${transitions.map(({ to }) => to.name).join(", ")}`;
    throw new PawlError(
      "waiting",
      `Jira offers no transition of ${issueIdOrKey} to ${settings.done ?? "a done status"}.`,
      fix,
    );
  }

  const changeLabels = (key: IssueKey, change: { add: string } | { remove: string }) =>
    api.issues.editIssue({ issueIdOrKey: String(key), update: { labels: [change] } });

  return {
    name: "Jira",
    ...richComments(jiraComments(api, people)),
    account: async () => (await people.me()).displayName ?? "",
    async issue(key) {
      // Jira takes a bad token for a visitor's, and tells a visitor that nothing exists. Only this call says 401.
      await people.me();
      const fields = typeof key === "string" ? await read(key).catch(unless(404)) : undefined;
      return (
        fields && {
          ...{ key, title: fields.summary, body: toMarkdown(fields.description), labels: fields.labels ?? [] },
          ...{ isOpen: !isDone(fields.status), isPull: false, url: `${api.root}/browse/${key}` },
          author: (fields.reporter ?? fields.creator)?.displayName ?? "a visitor",
        }
      );
    },
    // One person can file an issue in another's name, as a mail handler does.
    async trustsAuthor({ key }) {
      const { creator, reporter } = await read(key);
      return (await people.trusts(key, creator)) && people.trusts(key, reporter ?? creator);
    },
    issuesLabelled: (label) =>
      search(
        ...(settings.project ? [`project = ${quoted(settings.project)}`] : []),
        `labels = ${quoted(label)}`,
        "statusCategory != Done",
      ),
    subIssues: (key) => search(`parent = ${quoted(key)}`),
    blockedBy: async (key) =>
      ((await read(key)).issuelinks ?? []).flatMap(({ type, inwardIssue }) =>
        inwardIssue && (type.name === "Blocks" || /blocked by/i.test(type.inward)) ? inwardIssue.key : [],
      ),
    addLabel: (key, add) => changeLabels(key, { add }),
    removeLabel: (key, remove) => changeLabels(key, { remove }),
    closeIssue: (key) =>
      api.again(async () => {
        const issueIdOrKey = String(key);
        const { status } = await read(key);
        if (isDone(status) || status.name.toLowerCase() === settings.done?.toLowerCase()) return;
        await api.issues.doTransition({ issueIdOrKey, transition: { id: await transitionToDone(issueIdOrKey) } });
      }),
    closingLine: ({ key, url }) => `Closes ${key} (${url})`,
    // Its `globalId` names a link, so a second call changes nothing. A site may have links turned off.
    async linkPull(key, { number, url }) {
      const link = { issueIdOrKey: String(key), globalId: url, object: { url, title: `Pull request ${number}` } };
      await api.again(() => api.links.createOrUpdateRemoteIssueLink(link)).catch(unless(403));
    },
    closesOnMerge: false,
  };
}
