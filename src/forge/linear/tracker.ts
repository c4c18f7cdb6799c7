import { PawlError } from "../../core/errors.ts";
import type { IssueKey } from "../../core/issue-key.ts";
import { unless } from "../http.ts";
import { richComments } from "../rich-comments.ts";
import type { OwnTracker } from "../tracker.ts";
import type { TrackerAccess } from "../tracker-client.ts";
import { openLinearApi, type Page, paged } from "./api.ts";
import { linearComments } from "./comments.ts";
import { isTrusted, PERSON, type Person } from "./people.ts";

const CLOSED = ["completed", "canceled", "duplicate"];
const ISSUE = `id title description url trashed state { type } team { id } labels(first: 100) { nodes { id name } }
  creator { ${PERSON} } externalUserCreator { name } asksExternalUserRequester { name } integrationSourceType`;

type Named = { id: string; name: string };
type Keyed = { identifier: string };

interface RawIssue {
  id: string;
  title: string;
  description: string | null;
  url: string;
  trashed: boolean | null;
  state: { type: string };
  team: { id: string };
  labels: { nodes: Named[] };
  creator: Person | null;
  externalUserCreator: { name: string } | null;
  asksExternalUserRequester: { name: string } | null;
  integrationSourceType: string | null;
}

const isOpen = ({ state, trashed }: RawIssue) => !trashed && !CLOSED.includes(state.type);
const isSame = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

/** An integration files an issue under a member's name, with words that may be anyone's. */
const outsiderOf = (raw: RawIssue) =>
  (raw.externalUserCreator ?? raw.asksExternalUserRequester)?.name ?? raw.integrationSourceType;

export function linear(access: TrackerAccess): OwnTracker {
  const { settings } = access;
  const api = openLinearApi(access);

  const read = async (id: IssueKey) =>
    (await api.send<{ issue: RawIssue }>(`query ($id: String!) { issue(id: $id) { ${ISSUE} } }`, { id })).issue;

  async function update(id: string, input: object): Promise<void> {
    const mutation =
      "mutation ($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }";
    await api.sendOnce(mutation, { id, input });
  }

  /** The team's own label, or the workspace's. */
  async function findLabel(name: string, teamId: string): Promise<string | undefined> {
    const labels = await api.list(
      `query ($name: String!, $after: String) {
        issueLabels${paged("id team { id }", "filter: { name: { eqIgnoreCase: $name } }")}
      }`,
      { name },
      (data: { issueLabels: Page<{ id: string; team: { id: string } | null }> }) => data.issueLabels,
    );
    return labels.find(({ team }) => !team || team.id === teamId)?.id;
  }

  async function createLabel(name: string, teamId: string): Promise<string> {
    try {
      const { issueLabelCreate } = await api.sendOnce<{ issueLabelCreate: { issueLabel: Named } }>(
        "mutation ($input: IssueLabelCreateInput!) { issueLabelCreate(input: $input) { success issueLabel { id } } }",
        { input: { name, teamId } },
      );
      return issueLabelCreate.issueLabel.id;
    } catch (error) {
      // Another story may have created it meanwhile.
      return (await findLabel(name, teamId)) ?? Promise.reject(error);
    }
  }

  async function doneState(id: string): Promise<string> {
    type States = { team: { states: { nodes: (Named & { type: string; position: number })[] } } };
    const query = "query ($id: String!) { team(id: $id) { states(first: 100) { nodes { id name type position } } } }";
    const states = (await api.send<States>(query, { id })).team.states.nodes.sort(
      (one, other) => one.position - other.position,
    );
    const done = states.find(({ name, type }) => (settings.done ? isSame(name, settings.done) : type === "completed"));
    if (done) return done.id;
    const fix = `Set tracker.done in pawl.yaml to one of: ${states.map(({ name }) => name).join(", ")}`;
    throw new PawlError("usage", `The issue's team has no status "${settings.done ?? "Done"}".`, fix);
  }

  return {
    name: "Linear",
    ...richComments(linearComments(api, settings)),
    account: async () => (await api.send<{ viewer: Person }>("{ viewer { displayName } }")).viewer.displayName,
    async issue(key) {
      const raw = typeof key === "string" ? await read(key).catch(unless(404)) : undefined;
      return (
        raw && {
          ...{ key, title: raw.title, body: raw.description ?? "", url: raw.url, isOpen: isOpen(raw), isPull: false },
          author: outsiderOf(raw) ?? raw.creator?.displayName ?? "an integration",
          labels: raw.labels.nodes.map(({ name }) => name),
        }
      );
    },
    async trustsAuthor({ key }) {
      const raw = await read(key);
      return outsiderOf(raw) === null && isTrusted(settings, raw.creator);
    },
    async issuesLabelled(label) {
      const team = settings.project ? { key: { eq: settings.project } } : undefined;
      const issues = await api.list(
        `query ($filter: IssueFilter, $after: String) { issues${paged("identifier", "filter: $filter")} }`,
        { filter: { team, labels: { some: { name: { eqIgnoreCase: label } } }, state: { type: { nin: CLOSED } } } },
        (data: { issues: Page<Keyed> }) => data.issues,
      );
      return issues.map(({ identifier }) => identifier);
    },
    subIssues: async (key) => (await api.listOn<Keyed>(key, "children", "identifier")).map((each) => each.identifier),
    blockedBy: async (key) =>
      (await api.listOn<{ type: string; issue: Keyed }>(key, "inverseRelations", "type issue { identifier }"))
        .filter(({ type }) => type === "blocks")
        .map(({ issue }) => issue.identifier),
    addLabel: (key, name) =>
      api.again(async () => {
        const { id, team, labels } = await read(key);
        if (labels.nodes.some((label) => isSame(label.name, name))) return;
        await update(id, { addedLabelIds: [(await findLabel(name, team.id)) ?? (await createLabel(name, team.id))] });
      }),
    // Linear refuses to remove a label that the issue lacks, so each try looks first.
    removeLabel: (key, name) =>
      api.again(async () => {
        const { id, labels } = await read(key);
        const label = labels.nodes.find((each) => isSame(each.name, name));
        if (label) await update(id, { removedLabelIds: [label.id] });
      }),
    closeIssue: (key) =>
      api.again(async () => {
        const raw = await read(key);
        if (isOpen(raw)) await update(raw.id, { stateId: await doneState(raw.team.id) });
      }),
    closingLine: ({ key, url }) => `Closes ${key} (${url})`,
    // Its URL names an attachment, so a second call changes nothing.
    async linkPull(issueId, { number, url }) {
      const mutation = "mutation ($input: AttachmentCreateInput!) { attachmentCreate(input: $input) { success } }";
      await api.send(mutation, { input: { issueId, url, title: `Pull request ${number}` } });
    },
    closesOnMerge: false,
  };
}
