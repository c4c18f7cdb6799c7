// Stands in for Linear. A real GraphQL engine runs each query against Linear's schema, which judges the reply too.
import { json, newBoard, PAGE } from "./board.ts";
import { loadLinearSchema } from "./linear-schema.ts";

const STATES = { Todo: "unstarted", Canceled: "canceled", Released: "completed", Done: "completed" };
const POSITIONS = ["Todo", "Canceled", "Done", "Released"];
let execute;

/** Linear keeps a document and writes Markdown from it, so much of what was sent comes back otherwise. */
const rewritten = (text) =>
  text
    .replace(/<!--.*?-->\n?/gs, "")
    .replace(/^```(?!json)\S+/gm, "```")
    .replace(/^- (?!\[)/gm, "* ")
    .replace(/^\*([^*\s].*)\*$/gm, "_$1_")
    .trim();

function refuse(message, type = "invalid input") {
  throw Object.assign(new Error(message), { extensions: { type, userError: true } });
}

const pageOf =
  (nodes, size = PAGE) =>
  ({ first = 50, after = 0 }) => {
    const end = Number(after) + Math.min(first, size);
    return { nodes: nodes.slice(after, end), pageInfo: { hasNextPage: end < nodes.length, endCursor: String(end) } };
  };

export function linearStandIn() {
  execute ??= loadLinearSchema();
  const board = newBoard(rewritten);
  /** A label's id is its name. */
  const labels = [];
  const faults = [];

  function rootFor(me) {
    const person = (id) => ({
      ...{ id, displayName: id, email: `${id}@example.test` },
      ...{ isMe: id === me, guest: id === "guest", app: id === "app" },
    });
    const find = (key) => board.issues.get(key) ?? refuse("Entity not found: Issue");
    const comment = ({ id, body, by, via }) => ({
      ...{ id, body, user: person(by), externalUser: via && { id: via } },
      createdAt: new Date(Number(id)).toISOString(),
    });
    const issue = (raw) => ({
      ...{ id: raw.key, identifier: raw.key, title: raw.title, description: raw.body || null },
      ...{ url: `https://linear.example.test/acme/issue/${raw.key}/title`, state: { type: STATES[raw.status] } },
      ...{ team: { id: raw.project }, creator: person(raw.by), externalUserCreator: raw.via && { name: raw.via } },
      labels: pageOf(
        [...raw.labels].map((name) => ({ id: name, name })),
        250,
      ),
      comments: (page) => pageOf(raw.comments.map(comment).reverse())(page),
      children: (page) => pageOf(board.childrenOf(raw.key).map(issue))(page),
      inverseRelations: (page) =>
        pageOf([
          ...(raw.related ? [{ type: "related", issue: issue(find(raw.related)) }] : []),
          ...raw.blockers.map((key) => ({ type: "blocks", issue: issue(find(key)) })),
        ])(page),
    });
    const states = Object.entries(STATES).map(([name, type]) => ({
      id: name,
      name,
      type,
      position: POSITIONS.indexOf(name),
    }));
    return {
      viewer: person(me),
      issue: ({ id }) => issue(find(id)),
      team: () => ({ states: pageOf(states, 250) }),
      issues({ filter, ...page }) {
        const matches = (raw) =>
          raw.labels.has(filter.labels.some.name.eqIgnoreCase) &&
          !filter.state.type.nin.includes(STATES[raw.status]) &&
          (filter.team?.key.eq ?? raw.project) === raw.project;
        return pageOf([...board.issues.values()].filter(matches).map(issue))(page);
      },
      issueLabels: ({ filter, ...page }) => pageOf(labels.filter(({ id }) => id === filter.name.eqIgnoreCase))(page),
      issueLabelCreate({ input: { name, teamId } }) {
        if (labels.some(({ id, team }) => id === name && team.id === teamId)) refuse("duplicate label name");
        labels.push({ id: name, team: { id: teamId } });
        return { success: true, issueLabel: labels.at(-1) };
      },
      issueUpdate({ id, input: { stateId, addedLabelIds = [], removedLabelIds = [] } }) {
        const raw = find(id);
        raw.status = stateId ?? raw.status;
        for (const name of addedLabelIds) raw.labels.add(name);
        for (const name of removedLabelIds) if (!raw.labels.delete(name)) refuse("Label not on issue");
        return { success: true };
      },
      commentCreate: ({ input }) => ({
        success: true,
        comment: comment(board.say(find(input.issueId).key, input.body, me)),
      }),
      commentUpdate({ id, input }) {
        const all = [...board.issues.values()].flatMap(({ comments }) => comments);
        const raw = all.find((each) => each.id === id) ?? refuse("Entity not found: Comment");
        if (raw.by !== me) refuse("Forbidden", "forbidden");
        return { success: true, comment: comment(Object.assign(raw, { body: rewritten(input.body) })) };
      },
      commentDelete: ({ id }) => ({ success: board.removeComment(id) || refuse("Entity not found: Comment") }),
      attachmentCreate: ({ input }) => ({ success: Boolean(find(input.issueId).links.set(input.url, input.title)) }),
    };
  }

  const failure = (type, headers) => json(400, { errors: [{ message: type, extensions: { type } }] }, headers);
  return {
    ...{ ...board, faults },
    tokenOf: (who) => `key-of-the-${who}`,
    writeOf: ({ body }) => /^mutation.*?\{\s+(?:\w+: )?(\w+)/s.exec(JSON.parse(body).query)?.[1],
    limited: (seconds) =>
      failure("ratelimited", {
        "x-ratelimit-requests-remaining": "0",
        "x-ratelimit-requests-reset": String(Date.now() + seconds * 1000),
      }),
    answer({ headers, body }) {
      const me = /^key-of-the-(\w+)$/.exec(headers.authorization)?.[1];
      if (!me) return failure("authentication error");
      const { query, variables } = JSON.parse(body);
      const result = execute(query, variables, rootFor(me));
      faults.push(...(result.errors ?? []).filter(({ extensions }) => !extensions.userError).map(String));
      return json(result.data === undefined ? 400 : 200, result);
    },
  };
}
