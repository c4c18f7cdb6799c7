import { addItem, addNote, addPipeline, merge, newId, showMergeRequest } from "./project.ts";

const VERDICTS = { APPROVE: "approved this merge request", REQUEST_CHANGES: "requested changes" };

/** What people do to a project and see of it, under the names that a hub has for every forge. It needs no request. */
export function peopleAt(project) {
  const issue = (iid) => project.issues[iid - 1];
  const request = (iid) => project.mergeRequests[iid - 1];
  return {
    project,
    newIssue: async (title, description = "", as = "owner") => addItem(project.issues, as, { title, description }).iid,
    issue: async (iid) => issue(iid),
    say: async (iid, body, as = "owner", more = {}) => addNote(issue(iid), as, body, more),
    comments: async (iid) => issue(iid).notes.filter(({ system }) => !system),
    label: async (iid, label) => issue(iid).labels.push(label),
    async blockBy(iid, blocker, project_id = project.id) {
      issue(iid).links.push({ iid: blocker, project_id, link_type: "is_blocked_by" });
      issue(blocker).links.push({ iid, project_id, link_type: "blocks" });
      addNote(issue(iid), "owner", `marked this issue as blocked by #${blocker}`, { system: true });
    },
    addSubIssue: async (iid, child, fullPath = project.path) =>
      issue(iid).children.push({ iid: String(child), namespace: { fullPath } }),
    pulls: async () => project.mergeRequests,
    merge: async (iid) => merge(project, request(iid)),
    addPipeline: (pipeline) => addPipeline(project, pipeline),
    async setStatus(sha, state, { context: name = "ci", description } = {}) {
      const pipeline =
        project.pipelines.findLast((each) => each.sha === sha) ?? addPipeline(project, { sha, source: "external" });
      const status = { id: newId(), name, status: state.replace("failure", "failed"), description, external: true };
      pipeline.jobs = [...pipeline.jobs.filter((job) => job.name !== name), { ...status, allow_failure: false }];
    },
    async review(iid, event, body, notes = [], as = "owner") {
      const { sha: head_sha } = showMergeRequest(project, request(iid));
      for (const { path: new_path, line: new_line, body } of notes) {
        addNote(request(iid), as, body, {
          type: "DiffNote",
          resolved: false,
          position: { head_sha, new_path, new_line },
        });
      }
      if (body) addNote(request(iid), as, body);
      if (VERDICTS[event]) addNote(request(iid), as, VERDICTS[event], { system: true });
    },
  };
}
