import { execFileSync, spawnSync } from "node:child_process";

const NOT_FOUND = [404, { message: "Not Found" }];
const invalid = (message) => [422, { message: "Validation Failed", errors: [{ code: "custom", message }] }];
const COMMENT_LIMIT = 65_536;
let lastId = 1000;

/** A repository's state at the GitHub stand-in. Its code is a real bare repository. */
export function newRepository({ name, bare, url, env, writers }) {
  const git = (...args) => execFileSync("git", args, { cwd: bare, env, encoding: "utf8", stdio: "pipe" }).trim();
  const attempt = (...args) => spawnSync("git", args, { cwd: bare, env, encoding: "utf8" });
  const lists = { issues: [], comments: [], statuses: [], checkRuns: [], workflowRuns: [], rules: [] };
  return { id: ++lastId, name, url, writers, git, attempt, ...lists, protection: { contexts: [] } };
}

const issueOf = (repo, number) => repo.issues[number - 1];
const tipOf = (repo, branch) => repo.attempt("rev-parse", "-q", "--verify", `refs/heads/${branch}`).stdout.trim();
const labelsOf = ({ labels }) => [...labels].map((name) => ({ id: 1, name }));
const withIssue = (act) => (asked) => {
  const issue = issueOf(asked.repo, asked.issue_number ?? asked.pull_number);
  return issue ? act(issue, asked) : NOT_FOUND;
};

function add(repo, user, { title, body }, pull) {
  const lists = { labels: new Set(), subIssues: [], blockers: [], reviews: [] };
  repo.issues.push({ id: ++lastId, number: repo.issues.length + 1, state: "open", title, body, user, pull, ...lists });
  return repo.issues.at(-1);
}

function common(repo, { id, number, title, body = null, state, user, ...issue }) {
  const html_url = `${repo.url}/${repo.name}/${issue.pull ? "pull" : "issues"}/${number}`;
  return { id, number, title, body, state, user, html_url, labels: labelsOf(issue) };
}

const showIssue = (repo, issue) => ({
  ...common(repo, issue),
  repository_url: `${repo.url}/repos/${repo.name}`,
  pull_request: issue.pull && {},
});

function showPull(repo, issue) {
  const { pull } = issue;
  if (issue.state === "open") pull.sha = tipOf(repo, pull.head) || pull.sha;
  const side = (ref, sha) => ({ ref, sha, label: `${repo.name.split("/")[0]}:${ref}`, repo: { id: repo.id } });
  const merged = pull.mergedAs && { merged_at: "2026-01-01T00:00:00Z", merge_commit_sha: pull.mergedAs };
  return { ...common(repo, issue), head: side(pull.head, pull.sha), base: side(pull.base), ...merged };
}

/** GitHub works it out in the background. Only where a test sets `isSlow` is the first to ask told null. */
function mergeabilityOf(repo, { pull, state }) {
  if (state !== "open") return {};
  const commits = [tipOf(repo, pull.base), pull.sha];
  if (pull.judged?.commits.join() === commits.join()) return pull.judged.verdict;
  const mergeable = repo.attempt("merge-tree", "--write-tree", ...commits).status === 0;
  const mergeable_state = !mergeable ? "dirty" : isBehind(repo, ...commits) ? "behind" : "clean";
  pull.judged = { commits, verdict: { mergeable, mergeable_state } };
  return repo.isSlow ? { mergeable: null, mergeable_state: "unknown" } : pull.judged.verdict;
}

const isBehind = (repo, base, head) =>
  repo.protection.isStrict && repo.attempt("merge-base", "--is-ancestor", base, head).status !== 0;

/** Why the rulesets or the branch protection of `main` forbid a merge. */
function objection(repo, method, base, head) {
  const has = (type) => repo.rules.some((rule) => rule.type === type);
  if (repo.protection.hasQueue || has("merge_queue")) return "Changes must be made through the merge queue";
  if (isBehind(repo, base, head)) return 'Required status check "ci" is expected.';
  const isLinear = repo.protection.isLinear || has("required_linear_history");
  return isLinear && method === "merge" && "Merge commits are not allowed on this repository.";
}

const showComment = ({ id, user, body }) => ({ id, user, body });

export function merge(issue, { repo, isByQueue, body: { sha, merge_method = "merge" } = {} }) {
  const { pull } = issue;
  const head = showPull(repo, issue).head.sha;
  if (issue.state !== "open") return [405, { message: "Pull Request is not mergeable" }];
  if (sha && sha !== head) return [409, { message: "Head branch was modified. Review and try the merge again." }];
  const base = tipOf(repo, pull.base);
  const { status, stdout } = repo.attempt("merge-tree", "--write-tree", base, head);
  if (status !== 0) return [405, { message: "Pull Request is not mergeable" }];
  const message = pull.base === "main" && !isByQueue && objection(repo, merge_method, base, head);
  if (message) return [405, { message }];
  const parents = merge_method === "merge" ? ["-p", base, "-p", head] : ["-p", base];
  pull.mergedAs = repo.git("commit-tree", stdout.trim(), ...parents, "-m", `${issue.title} (#${issue.number})`);
  repo.git("update-ref", `refs/heads/${pull.base}`, pull.mergedAs, base);
  issue.state = "closed";
  const closing =
    pull.base === "main" ? issue.body.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)/gi) : [];
  for (const [, number] of closing) Object.assign(issueOf(repo, number) ?? {}, { state: "closed" });
  return [200, { sha: pull.mergedAs, merged: true }];
}

const links = (path, list, field) => ({
  [`GET ~/issues/{issue_number}/${path}`]: withIssue((issue, { repo }) => [
    200,
    issue[list].map((each) => showIssue(repo, each)),
  ]),
  [`POST ~/issues/{issue_number}/${path}`]: withIssue((issue, { repo, body }) => {
    issue[list].push(repo.issues.find(({ id }) => id === body[field]));
    return [201, showIssue(repo, issue)];
  }),
});

/** Each gives a status and the fields that matter. A list is paged by the caller. */
export const ROUTES = {
  "GET /user": ({ user }) =>
    user.login.endsWith("[bot]")
      ? [403, { message: "Resource not accessible by integration" }]
      : [200, { ...user, user_view_type: "private" }],
  "GET ~": () => [200, { default_branch: "main", allow_merge_commit: true, allow_squash_merge: true }],
  "GET ~/collaborators/{username}/permission": ({ repo, username }) => [
    200,
    { permission: repo.writers.includes(username) ? "write" : "read" },
  ],

  "GET ~/issues": ({ repo, state, labels }) => {
    const wanted = repo.issues.filter((issue) => issue.state === state && issue.labels.has(labels));
    return [200, wanted.map((issue) => showIssue(repo, issue))];
  },
  "POST ~/issues": ({ repo, user, body }) => [201, showIssue(repo, add(repo, user, body))],
  "GET ~/issues/{issue_number}": withIssue((issue, { repo }) => [200, showIssue(repo, issue)]),
  "PATCH ~/issues/{issue_number}": withIssue((issue, { repo, body }) => [
    200,
    showIssue(repo, Object.assign(issue, body)),
  ]),
  ...links("sub_issues", "subIssues", "sub_issue_id"),
  ...links("dependencies/blocked_by", "blockers", "issue_id"),

  "GET ~/issues/{issue_number}/comments": withIssue((issue, { repo }) => [
    200,
    repo.comments.filter((each) => each.issue === issue).map(showComment),
  ]),
  "POST ~/issues/{issue_number}/comments": withIssue((issue, { repo, user, body: { body } }) => {
    if (body.length > COMMENT_LIMIT) return invalid("Body is too long (maximum is 65536 characters)");
    repo.comments.push({ id: ++lastId, issue, user, body });
    return [201, showComment(repo.comments.at(-1))];
  }),
  "PATCH ~/issues/comments/{comment_id}": ({ repo, comment_id, body }) => {
    if (body.body.length > COMMENT_LIMIT) return invalid("Body is too long (maximum is 65536 characters)");
    const comment = repo.comments.find(({ id }) => id === Number(comment_id));
    return comment ? [200, showComment(Object.assign(comment, body))] : NOT_FOUND;
  },
  "DELETE ~/issues/comments/{comment_id}": ({ repo, comment_id }) => {
    repo.comments = repo.comments.filter(({ id }) => id !== Number(comment_id));
    return [204];
  },

  "POST ~/issues/{issue_number}/labels": withIssue((issue, { body }) => {
    if (body.labels.some((name) => name.length > 50)) return invalid("name is too long (maximum is 50 characters)");
    for (const name of body.labels) issue.labels.add(name);
    return [200, labelsOf(issue)];
  }),
  "DELETE ~/issues/{issue_number}/labels/{name}": withIssue((issue, { name }) =>
    issue.labels.delete(name) ? [200, labelsOf(issue)] : NOT_FOUND,
  ),

  "GET ~/pulls": ({ repo, state = "open", head }) => {
    const pulls = repo.issues.filter((issue) => issue.pull && (state === "all" || issue.state === state));
    const wanted = pulls.filter(({ pull }) => !head || head === `${repo.name.split("/")[0]}:${pull.head}`);
    return [200, wanted.reverse().map((issue) => showPull(repo, issue))];
  },
  "POST ~/pulls": ({ repo, user, body: { head, base, ...text } }) => {
    if (!tipOf(repo, head) || !tipOf(repo, base)) return invalid("head or base is invalid");
    if (repo.git("rev-list", "--count", `${base}..${head}`) === "0")
      return invalid(`No commits between ${base} and ${head}`);
    const isSame = ({ pull, state }) => state === "open" && pull?.head === head && pull.base === base;
    if (repo.issues.some(isSame)) return invalid(`A pull request already exists for ${head}.`);
    return [201, showPull(repo, add(repo, user, text, { head, base }))];
  },
  "GET ~/pulls/{pull_number}": withIssue((issue, { repo }) => [
    200,
    { ...showPull(repo, issue), ...mergeabilityOf(repo, issue) },
  ]),
  "PATCH ~/pulls/{pull_number}": withIssue((issue, { repo, body: { base = issue.pull.base, ...rest } }) => {
    issue.pull.base = base;
    return [200, showPull(repo, Object.assign(issue, rest))];
  }),
  "PUT ~/pulls/{pull_number}/merge": withIssue(merge),
  "GET ~/pulls/{pull_number}/reviews": withIssue(({ reviews }) => [200, reviews.map(({ review }) => review)]),
  "POST ~/pulls/{pull_number}/reviews": withIssue((issue, { repo, user, body: { event, body, comments } }) => {
    const state = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED", COMMENT: "COMMENTED" }[event];
    const review = { id: ++lastId, user, body, state, commit_id: showPull(repo, issue).head.sha };
    issue.reviews.push({ review, comments });
    return [200, review];
  }),
  "GET ~/pulls/{pull_number}/reviews/{review_id}/comments": withIssue(({ reviews }, { review_id }) => [
    200,
    reviews.find(({ review }) => review.id === Number(review_id)).comments,
  ]),
};
