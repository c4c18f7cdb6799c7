// Stands in for Jira Cloud. Each request and each reply is checked against its OpenAPI description.
import { toDocument } from "../../src/forge/jira/to-document.ts";
import { json, newBoard, PAGE } from "./board.ts";
import { loadOperation } from "./jira-schema.ts";

const CATEGORIES = { Todo: "new", Canceled: "done", Done: "done", Released: "done" };
const BLOCKS = { name: "Blocks", inward: "is blocked by", outward: "blocks" };
const RELATES = { name: "Relates", inward: "relates to", outward: "relates to" };
const ISSUE = "/rest/api/3/issue/(?<issueIdOrKey>[^/]+)";
const NOT_FOUND = [404, { errorMessages: ["Issue does not exist or you do not have permission to see it."] }];
const TOO_LONG = [400, { errors: { comment: "CONTENT_LIMIT_EXCEEDED" } }];

const person = (who) => ({ accountId: who, displayName: who, accountType: who === "app" ? "app" : "atlassian" });
const status = (name) => ({ name, statusCategory: { key: CATEGORIES[name] } });
const comment = ({ id, body, by, via }) => ({
  id,
  body,
  author: person(by),
  visibility: via && { type: "role", value: via },
});
const isTooLong = (document) => JSON.stringify(document).length > 32_767;

function fieldsOf(issue, board) {
  const blocked = [...board.issues.values()].filter(({ blockers }) => blockers.includes(issue.key));
  return {
    ...{ summary: issue.title, description: issue.body, status: status(issue.status), labels: [...issue.labels] },
    ...{ creator: person(issue.by), reporter: person(issue.via ?? issue.by) },
    issuelinks: [
      ...issue.blockers.map((key) => ({ type: BLOCKS, inwardIssue: { key } })),
      ...blocked.map(({ key }) => ({ type: BLOCKS, outwardIssue: { key } })),
      ...(issue.related ? [{ type: RELATES, inwardIssue: { key: issue.related } }] : []),
    ],
  };
}

function matches(issue, condition) {
  if (condition === "statusCategory != Done") return CATEGORIES[issue.status] !== "done";
  const [, field, text] = /^(labels|parent|project) = ("(?:[^"\\]|\\.)*")$/.exec(condition);
  return field === "labels" ? issue.labels.has(JSON.parse(text)) : issue[field] === JSON.parse(text);
}

/** Each is a route, its operation in the description, and its answer. */
const ROUTES = [
  ["GET /rest/api/3/myself", "myself getCurrentUser", ({ me }) => [200, person(me)]],
  [
    "GET /rest/api/3/user/assignable/search",
    "userSearch findAssignableUsers",
    ({ accountId }) => [200, accountId === "guest" ? [] : [person(accountId)]],
  ],
  [
    "GET /rest/api/3/search/jql",
    "issueSearch searchAndReconsileIssuesUsingJql",
    ({ board, jql, nextPageToken = 0 }) => {
      const conditions = jql.replace(/ ORDER BY key$/, "").split(" AND ");
      const found = [...board.issues.values()].filter((issue) => conditions.every((each) => matches(issue, each)));
      const end = Number(nextPageToken) + PAGE;
      const issues = found.slice(nextPageToken, end).map(({ key }) => ({ key }));
      return [200, { issues, nextPageToken: end < found.length ? String(end) : null }];
    },
  ],
  [
    `GET ${ISSUE}`,
    "issues getIssue",
    ({ board, issue, fields }) => {
      const all = fieldsOf(issue, board);
      return [200, { key: issue.key, fields: Object.fromEntries(fields.split(",").map((name) => [name, all[name]])) }];
    },
  ],
  [
    `PUT ${ISSUE}`,
    "issues editIssue",
    ({ issue, body }) => {
      for (const { add, remove } of body.update.labels) add ? issue.labels.add(add) : issue.labels.delete(remove);
      return [204];
    },
  ],
  [
    `GET ${ISSUE}/transitions`,
    "issues getTransitions",
    ({ issue }) => {
      const others = Object.keys(CATEGORIES).filter((name) => name !== issue.status);
      return [200, { transitions: others.map((id) => ({ id, to: status(id) })) }];
    },
  ],
  [
    `POST ${ISSUE}/transitions`,
    "issues doTransition",
    ({ issue, body }) => {
      issue.status = body.transition.id;
      return [204];
    },
  ],
  [
    `POST ${ISSUE}/remotelink`,
    "issueRemoteLinks createOrUpdateRemoteIssueLink",
    ({ issue, body }) => [201, { id: issue.links.set(body.globalId ?? Symbol(), body.object.title).size }],
  ],
  [
    `GET ${ISSUE}/comment`,
    "issueComments getComments",
    ({ issue: { comments }, startAt }) => [
      200,
      { total: comments.length, comments: comments.slice(startAt, Number(startAt) + PAGE).map(comment) },
    ],
  ],
  [
    `POST ${ISSUE}/comment`,
    "issueComments addComment",
    ({ board, issue, me, body: { body } }) =>
      isTooLong(body) ? TOO_LONG : [201, comment(board.addComment(issue.key, body, me))],
  ],
  [
    `PUT ${ISSUE}/comment/(?<id>\\d+)`,
    "issueComments updateComment",
    ({ issue, id, me, body: { body } }) => {
      const found = issue.comments.find((each) => each.id === id);
      if (!found) return NOT_FOUND;
      if (found.by !== me) return [400, { errorMessages: ["You do not have the permission to edit this comment."] }];
      return isTooLong(body) ? TOO_LONG : [200, comment(Object.assign(found, { body }))];
    },
  ],
  [
    `DELETE ${ISSUE}/comment/(?<id>\\d+)`,
    "issueComments deleteComment",
    ({ board, id }) => (board.removeComment(id) ? [204] : NOT_FOUND),
  ],
];

export function jiraStandIn() {
  const board = newBoard(toDocument);
  const faults = [];

  async function answer({ method, url, headers, body: bytes }) {
    const { pathname: path, searchParams: query } = new URL(url, "http://127.0.0.1");
    const match = ([route]) => new RegExp(`^${route}$`).exec(`${method} ${path}`);
    const route = ROUTES.find(match);
    const pathParameters = { ...match(route).groups };
    const body = bytes.length > 0 ? JSON.parse(bytes) : undefined;
    const checkRequest = await loadOperation(...route[1].split(" "));
    const checkReply = await checkRequest({ method, path, pathParameters, query, body });

    const me = /^(\w+)@example\.test:api-token$/.exec(
      atob(headers.authorization.replace(/^Basic |^Bearer .*/, "")),
    )?.[1];
    const issue = board.issues.get(pathParameters.issueIdOrKey);
    // As in Jira, a bad token is a visitor's, who is told that there is no such issue.
    if (pathParameters.issueIdOrKey && !(me && issue)) return json(...NOT_FOUND);
    if (!me) return { status: 401, body: "Client must be authenticated to access this resource." };
    const [status, reply] = route[2]({ ...Object.fromEntries(query), ...pathParameters, board, issue, me, body });
    if (status < 300) checkReply(reply);
    return json(status, reply);
  }

  return {
    ...{ ...board, faults },
    tokenOf: (who) => `${who}@example.test:api-token`,
    writeOf: ({ method, url }) => (method === "GET" ? undefined : `${method} ${url.replace(/\d+/g, "N")}`),
    limited: (seconds) => json(429, {}, { "retry-after": String(seconds) }),
    answer: (request) =>
      answer(request).catch((error) => {
        faults.push(`${request.method} ${request.url}: ${error.message}`);
        return json(400, { errorMessages: [error.message] });
      }),
  };
}
