import { spawnSync } from "node:child_process";

let lastId = 1000;
export const newId = () => ++lastId;

/** A project's state at the GitLab stand-in. Its code is a real bare repository. */
export function newProject({ path, bare, url, env }) {
  const git = (...args) => spawnSync("git", args, { cwd: bare, env, encoding: "utf8" }).stdout.trim();
  const settings = { default_branch: "main", merge_method: "merge", squash_option: "default_off" };
  const lists = { issues: [], mergeRequests: [], pipelines: [] };
  return { id: newId(), path, web: `${url}/${path}`, git, settings, roles: {}, ...lists };
}

export const tipOf = ({ git }, branch) => git("rev-parse", "-q", "--verify", `refs/heads/${branch}`);

export function addItem(list, username, fields) {
  const lists = { labels: [], notes: [], links: [], children: [] };
  list.push({ id: newId(), iid: list.length + 1, state: "opened", author: { username }, ...lists, ...fields });
  return list.at(-1);
}

export function addNote(item, username, body, more) {
  const note = { id: newId(), body, author: { username }, created_at: new Date().toISOString(), system: false };
  item.notes.push({ ...note, ...more });
  return item.notes.at(-1);
}

/** A job is `{ name, status }`, and may have a `log`, a `downstream` pipeline, or be `external`. */
export function addPipeline(project, { jobs = [], ...fields }) {
  const id = newId();
  const pipeline = {
    id,
    project_id: project.id,
    ref: "main",
    source: "push",
    web_url: `${project.web}/-/pipelines/${id}`,
  };
  const numbered = jobs.map((job) => ({ id: newId(), allow_failure: false, ...job }));
  project.pipelines.push({ ...pipeline, ...fields, jobs: numbered });
  return project.pipelines.at(-1);
}

export function showPipeline({ jobs, yaml_errors: _, ...pipeline }) {
  const has = (status) => jobs.some((job) => job.status === status && !job.allow_failure);
  return { status: has("pending") ? "running" : (["failed", "canceled"].find(has) ?? "success"), ...pipeline };
}

export function showIssue(project, { id, iid, title, description, state, author, labels }) {
  const web_url = `${project.web}/-/issues/${iid}`;
  return { id, iid, project_id: project.id, title, description, state, author, labels, web_url };
}

export function showMergeRequest(project, request) {
  const { iid, source_branch, target_branch, source_project_id = project.id } = request;
  if (request.state === "opened") request.sha = tipOf(project, source_branch) || request.sha;
  return {
    ...showIssue(project, request),
    ...{ source_branch, target_branch, source_project_id, target_project_id: project.id, sha: request.sha },
    merge_commit_sha: request.merge_commit_sha ?? null,
    squash_commit_sha: request.squash_commit_sha ?? null,
    web_url: `${project.web}/-/merge_requests/${iid}`,
  };
}

/** `obstacle` stands for a rule of the project, such as "not_approved". */
export function expandMergeRequest(project, request) {
  const { state, obstacle = "mergeable", isOnTrain = false, merge_error = null, pipeline } = request;
  return {
    ...showMergeRequest(project, request),
    detailed_merge_status: state === "opened" ? obstacle : "not_open",
    merge_when_pipeline_succeeds: isOnTrain,
    head_pipeline: pipeline ? showPipeline(pipeline) : null,
    merge_error,
  };
}

export function merge(project, request, squash) {
  const { git, settings } = project;
  const { sha, target_branch, title } = showMergeRequest(project, request);
  const base = tipOf(project, target_branch);
  const tree = git("merge-tree", "--write-tree", base, sha);
  if (tree.includes("\n")) return false;
  if (squash) request.squash_commit_sha = git("commit-tree", tree, "-p", base, "-m", title);
  const tip = request.squash_commit_sha ?? sha;
  if (settings.merge_method !== "ff")
    request.merge_commit_sha = git("commit-tree", tree, "-p", base, "-p", tip, "-m", title);
  git("update-ref", `refs/heads/${target_branch}`, request.merge_commit_sha ?? tip, base);
  git("update-ref", `refs/merge-requests/${request.iid}/head`, sha);
  Object.assign(request, { state: "merged", isOnTrain: false });
  const closing =
    /\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):? +(?:issues? +)?#(\d+)/gi;
  for (const [, iid] of target_branch === settings.default_branch ? request.description.matchAll(closing) : []) {
    Object.assign(project.issues[iid - 1] ?? {}, { state: "closed" });
  }
  return true;
}
