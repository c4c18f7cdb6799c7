import {
  addItem,
  addNote,
  expandMergeRequest,
  merge,
  showIssue,
  showMergeRequest,
  showPipeline,
  tipOf,
} from "./project.ts";

const NOT_FOUND = [404, { message: "404 Not found" }];
const found = (value, show = (same) => same) => (value ? [200, show(value)] : NOT_FOUND);

/** GitLab would obey the line. Here any line that may be one is a fault, in code too. */
function asText(text) {
  const [command] = /^\/[a-z_]+(?=\s|$)/im.exec(text.replaceAll("\r", "")) ?? [];
  if (command) throw new Error(`GitLab would take ${command} for a quick action`);
  return text.replaceAll("\r", "").trimEnd();
}

function edit(item, { add_labels, remove_labels, state_event, description, target_branch }) {
  const labels = new Set([...item.labels, ...(add_labels?.split(",") ?? [])]);
  item.labels = [...labels].filter((label) => !remove_labels?.split(",").includes(label));
  if (state_event === "close") item.state = "closed";
  if (description !== undefined) item.description = asText(description);
  if (target_branch) item.target_branch = target_branch;
  return item;
}

const showJob = (project, { id, name, status, allow_failure, failure_reason }) => ({
  ...{ id, name, status, allow_failure, failure_reason },
  web_url: `${project.web}/-/jobs/${id}`,
});
const pipelineOf = ({ project, pipeline }) => project.pipelines.find(({ id }) => id === Number(pipeline));

const notes = (path, resource) => ({
  [`GET ~/${path}/{iid}/notes ${resource}.all`]: ({ item, sort }) => [
    200,
    sort === "asc" ? item.notes : item.notes.toReversed(),
  ],
  [`POST ~/${path}/{iid}/notes ${resource}.create`]: ({ item, user, body }) => [
    201,
    addNote(item, user.username, asText(body)),
  ],
  [`PUT ~/${path}/{iid}/notes/{note} ${resource}.edit`]: ({ item, note, body }) =>
    found(
      item.notes.find(({ id }) => id === Number(note)),
      (old) => Object.assign(old, { body: asText(body) }),
    ),
  [`DELETE ~/${path}/{iid}/notes/{note} ${resource}.remove`]: ({ item, note }) => {
    const at = item.notes.findIndex(({ id }) => id === Number(note));
    return at < 0 ? NOT_FOUND : item.notes.splice(at, 1) && [204];
  },
});

/** What refuses a merge and a place on the train alike. */
function objection({ project, item, user, sha }) {
  if (project.roles[user.username] < (project.roleToMerge ?? 30)) return [401, { message: "401 Unauthorized" }];
  const { detailed_merge_status, sha: head } = expandMergeRequest(project, item);
  if (sha !== head) return [409, { message: `SHA does not match HEAD of source branch: ${head}` }];
  if (detailed_merge_status !== "mergeable") return [405, { message: "405 Method Not Allowed" }];
}

/** Each is named with the Gitbeaker method that declares it, and gives a status and a reply. The caller pages a list. */
export const ROUTES = {
  "GET /user Users.showCurrentUser": ({ user }) => [200, user],
  "GET /users Users.all": ({ users, username }) => [200, users.filter((user) => user.username === username)],
  "GET /personal_access_tokens/self PersonalAccessTokens.show": ({ user, scopes }) => [
    200,
    { scopes: scopes[user.username] ?? ["api"] },
  ],
  "GET ~ Projects.show": ({ project }) => [200, { id: project.id, ...project.settings }],
  "GET ~/members/all/{member} ProjectMembers.show": ({ project, users, member }) =>
    found(project.roles[users.find(({ id }) => id === Number(member)).username], (access_level) => ({ access_level })),

  "GET ~/issues Issues.all": ({ project, state, labels }) => {
    const wanted = project.issues.filter((issue) => issue.state === state && issue.labels.includes(labels));
    return [200, wanted.reverse().map((issue) => showIssue(project, issue))];
  },
  "GET ~/issues/{iid} Issues.show": ({ project, item }) => [200, showIssue(project, item)],
  "PUT ~/issues/{iid} Issues.edit": ({ project, item, ...change }) => [200, showIssue(project, edit(item, change))],
  "GET ~/issues/{iid}/links IssueLinks.all": ({ item }) => [200, item.links],
  ...notes("issues", "IssueNotes"),

  "GET ~/merge_requests MergeRequests.all": ({ project, source_branch }) => {
    const wanted = project.mergeRequests.filter((request) => request.source_branch === source_branch);
    return [200, wanted.reverse().map((request) => showMergeRequest(project, request))];
  },
  "POST ~/merge_requests MergeRequests.create": ({
    project,
    user,
    source_branch,
    target_branch,
    title,
    description,
  }) => {
    if (!tipOf(project, source_branch)) return [400, { message: { source_branch: ["does not exist"] } }];
    const isSame = (old) => old.state === "opened" && old.source_branch === source_branch && !old.source_project_id;
    if (project.mergeRequests.some(isSame)) {
      return [409, { message: ["Another open merge request already exists for this source branch"] }];
    }
    const fields = { source_branch, target_branch, title, description: asText(description) };
    return [201, expandMergeRequest(project, addItem(project.mergeRequests, user.username, fields))];
  },
  "GET ~/merge_requests/{iid} MergeRequests.show": ({ project, item }) => [200, expandMergeRequest(project, item)],
  "PUT ~/merge_requests/{iid} MergeRequests.edit": ({ project, item, ...change }) => [
    200,
    expandMergeRequest(project, edit(item, change)),
  ],
  "PUT ~/merge_requests/{iid}/merge MergeRequests.merge": (asked) =>
    objection(asked) ??
    (merge(asked.project, asked.item, asked.squash)
      ? [200, expandMergeRequest(asked.project, asked.item)]
      : [422, { message: "Branch cannot be merged" }]),
  "POST ~/merge_trains/merge_requests/{iid} MergeTrains.addMergeRequest": (asked) =>
    objection(asked) ?? (Object.assign(asked.item, { isOnTrain: true }) && [201, { status: "idle" }]),
  "GET ~/merge_requests/{iid}/discussions MergeRequestDiscussions.all": ({ item }) => [
    200,
    item.notes.map((note) => ({ id: String(note.id), individual_note: !note.type, notes: [{ type: null, ...note }] })),
  ],
  ...notes("merge_requests", "MergeRequestNotes"),

  "GET ~/repository/commits/{commit} Commits.show": ({ project, commit }) => [
    200,
    { id: commit, parent_ids: project.git("rev-parse", `${commit}^@`).split("\n") },
  ],
  "GET ~/repository/commits/{commit}/merge_requests Commits.allMergeRequests": ({ project, commit }) => [
    200,
    project.mergeRequests.map((request) => showMergeRequest(project, request)).filter(({ sha }) => sha === commit),
  ],
  "GET ~/repository/commits/{commit}/statuses Commits.allStatuses": ({ project, commit }) => [
    200,
    project.pipelines
      .filter(({ sha, source }) => sha === commit && source !== "parent_pipeline")
      .flatMap(({ id: pipeline_id, jobs }) =>
        jobs.map(({ id, name, status, allow_failure, description, target_url }) => ({
          ...{ id, pipeline_id, name, status, allow_failure, description, target_url },
        })),
      ),
  ],
  "GET ~/pipelines Pipelines.all": ({ project, sha }) => {
    const wanted = project.pipelines.filter((each) => each.sha === sha && each.source !== "parent_pipeline");
    return [200, wanted.reverse().map(showPipeline)];
  },
  "GET ~/pipelines/{pipeline} Pipelines.show": (asked) =>
    found(pipelineOf(asked), (pipeline) => ({ ...showPipeline(pipeline), yaml_errors: pipeline.yaml_errors })),
  "GET ~/pipelines/{pipeline}/jobs Jobs.all": (asked) => {
    const jobs = pipelineOf(asked).jobs.filter((job) => job.status === asked.scope && !job.external && !job.downstream);
    return [200, jobs.map((job) => showJob(asked.project, job))];
  },
  "GET ~/pipelines/{pipeline}/bridges Jobs.allPipelineBridges": (asked) => {
    const jobs = pipelineOf(asked).jobs.filter((job) => job.status === asked.scope && job.downstream);
    return [
      200,
      jobs.map((job) => ({ ...showJob(asked.project, job), downstream_pipeline: showPipeline(job.downstream) })),
    ];
  },
  "GET ~/jobs/{job}/trace Jobs.showLog": ({ project, job }) =>
    found(
      project.pipelines.flatMap(({ jobs }) => jobs).find(({ id }) => id === Number(job)),
      ({ log = "" }) => log,
    ),
};

/** The one query that pawl asks of GraphQL, one child to a page. Nothing here can check its text. */
export function childrenOf(project, { iid, after }) {
  const { children } = project.issues[iid - 1];
  const at = Number(after ?? 0);
  const pageInfo = { hasNextPage: at + 1 < children.length, endCursor: String(at + 1) };
  const widgets = [{}, { children: { pageInfo, nodes: children.slice(at, at + 1) } }];
  return { data: { project: { workItems: { nodes: [{ widgets }] } } } };
}
