// The GitHub stand-in's statuses, check runs and workflow runs, and the rules that name them.

const onMain = (branch, list) => (branch === "main" ? list : []);

export const CI_ROUTES = {
  "POST ~/statuses/{sha}": ({ repo, sha, body }) => {
    repo.statuses = [
      ...repo.statuses.filter((old) => old.sha !== sha || old.body.context !== body.context),
      { sha, body },
    ];
    return [201, body];
  },
  "GET ~/commits/{ref}/status": ({ repo, ref }) => {
    const statuses = repo.statuses.filter(({ sha }) => sha === ref).map(({ body }) => body);
    return [200, { total_count: statuses.length, statuses }];
  },
  "GET ~/commits/{ref}/check-runs": ({ repo, ref }) => {
    const check_runs = repo.checkRuns.filter(({ head_sha }) => head_sha === ref).map(({ log: _, ...run }) => run);
    return [200, { total_count: check_runs.length, check_runs }];
  },
  "GET ~/actions/runs": ({ repo, head_sha }) => {
    const workflow_runs = repo.workflowRuns.filter((run) => !head_sha || run.head_sha === head_sha).reverse();
    return [200, { total_count: workflow_runs.length, workflow_runs }];
  },
  "GET ~/actions/runs/{run_id}/jobs": ({ repo, run_id }) => {
    const { check_suite_id } = repo.workflowRuns.find(({ id }) => id === Number(run_id));
    const checks = repo.checkRuns.filter(({ check_suite }) => check_suite?.id === check_suite_id);
    const jobs = checks.map(({ id, name, conclusion }) => ({ id, name, conclusion }));
    return [200, { total_count: jobs.length, jobs }];
  },
  "GET ~/actions/jobs/{job_id}/logs": ({ repo, job_id }) => {
    const { log } = repo.checkRuns.find(({ id }) => id === Number(job_id));
    return [302, undefined, { location: `${repo.url}/logs/${encodeURIComponent(log)}` }];
  },

  "GET ~/rules/branches/{branch}": ({ repo, branch }) => [200, onMain(branch, repo.rules)],
  "GET ~/branches/{branch}": ({ repo, branch }) => {
    const contexts = onMain(branch, repo.protection.contexts);
    const enforcement_level = contexts.length > 0 ? "everyone" : "off";
    return [200, { name: branch, protection: { required_status_checks: { enforcement_level, contexts } } }];
  },
};
