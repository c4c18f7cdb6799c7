import { randomBytes } from "node:crypto";
import { loadDescription } from "./description.ts";
import { gitServer } from "./git-server.ts";
import { CI_ROUTES } from "./github-ci-routes.ts";
import { answerGraphql } from "./github-graphql.ts";
import { merge, newRepository, ROUTES } from "./github-routes.ts";

const PERMISSIONS = {
  "checks=read": /\/check-runs$/,
  "actions=read": /\/actions\//,
  "statuses=read": /\/status$/,
  "pull_requests=write": /^POST .*\/pulls$/,
};
const json = (status, value, headers) => ({
  status,
  headers: { ...(value && { "content-type": "application/json" }), ...headers },
  body: Buffer.from(JSON.stringify(value) ?? ""),
});

/** Loaded once, for all the test files that share a process. */
let operation;

/** A stand-in for GitHub. `faults` gathers whatever a request or a reply does against the published description. */
export function startGithub(dir, url, users) {
  operation ??= loadDescription();
  const logins = [...users, "github-actions[bot]"];
  const tokens = Object.fromEntries(logins.map((login) => [login, randomBytes(20).toString("hex")]));
  // `robot` again, by a fine-grained token. It lacks the permissions in a repository's `withheld`, and always `checks`.
  tokens["fine-grained"] = `github_pat_${tokens.robot}`;
  const git = gitServer(dir);
  const { bare, env } = git;
  const repositories = new Map();
  const faults = [];
  const routes = Object.entries({ ...ROUTES, ...CI_ROUTES }).map(([short, act]) => {
    const route = short.replace("~", "/repos/{owner}/{repo}");
    return { act, route, pattern: new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`) };
  });

  function api(method, address, login, bytes, isFineGrained) {
    const asked = `${method} ${address.pathname}`;
    const found = routes.find(({ pattern }) => pattern.test(asked));
    if (!found) throw new Error(`The stand-in has no ${asked}`);
    const inPath = Object.entries(found.pattern.exec(asked).groups ?? {}).map(([key, text]) => [
      key,
      decodeURIComponent(text),
    ]);
    const given = Object.fromEntries([...inPath, ...address.searchParams]);
    const body = bytes.length > 0 ? JSON.parse(bytes) : undefined;
    const described = operation(found.route);
    described.checkRequest(given, body);
    const repo = repositories.get(`${given.owner}/${given.repo}`);
    if (given.repo && !repo) return json(404, { message: "Not Found" });
    const [needed] = Object.entries(PERMISSIONS).find(([, pattern]) => pattern.test(found.route)) ?? [];
    if (isFineGrained && needed && ["checks=read", ...(repo.withheld ?? [])].includes(needed)) {
      const message = "Resource not accessible by personal access token";
      return json(403, { message }, { "x-accepted-github-permissions": needed });
    }
    const [status, value, headers] = found.act({ ...given, repo, body, user: { login } });
    const { items, link } = Array.isArray(value) && method === "GET" ? pageOf(value, address) : { items: value };
    return json(status, described.checkedReply(status, items), { ...headers, ...(link && { link }) });
  }

  async function answer({ method, url: path, headers, body }) {
    const address = new URL(path, url);
    if (path.startsWith("/logs/")) {
      return { status: 200, headers: { "content-type": "text/plain" }, body: decodeURIComponent(path.slice(6)) };
    }
    const [scheme, secret] = headers.authorization?.split(" ") ?? [];
    const token = scheme === "Basic" ? atob(secret).split(":")[1] : secret;
    const isFineGrained = token === tokens["fine-grained"];
    const login = isFineGrained ? "robot" : logins.find((each) => tokens[each] === token);
    if (!login) return json(401, { message: "Bad credentials" }, { "www-authenticate": "Basic" });
    if (path.includes(".git/")) return git.serve(login, method, address, headers, body);
    try {
      if (path === "/graphql") return json(200, answerGraphql(JSON.parse(body), repositories));
      return api(method, address, login, body, isFineGrained);
    } catch (error) {
      faults.push(error.message);
      return json(400, { message: error.message });
    }
  }

  return {
    api: "",
    tokens,
    answer,
    bare,
    faults,
    stop() {},
    /** What people do, where GitHub has a way of its own. */
    ways(call, name) {
      const idOf = async (number) => (await call(`GET ~/issues/${number}`)).id;
      return {
        create(writers) {
          git.create(name);
          const all = [name.split("/")[0], ...writers];
          repositories.set(name, newRepository({ name, bare: bare(name), url, env, writers: all }));
        },
        label: (number, label) => call(`POST ~/issues/${number}/labels`, { labels: [label] }),
        unlabel: (number, label) => call(`DELETE ~/issues/${number}/labels/${encodeURIComponent(label)}`),
        blockBy: async (number, blocker) =>
          call(`POST ~/issues/${number}/dependencies/blocked_by`, { issue_id: await idOf(blocker) }),
        addSubIssue: async (number, child) =>
          call(`POST ~/issues/${number}/sub_issues`, { sub_issue_id: await idOf(child) }),
        merge: (number, merge_method = "merge") => call(`PUT ~/pulls/${number}/merge`, { merge_method }),
        reviewBody: (event, comments) => ({ event, comments }),
        addCheckRun: (run) => repositories.get(name).checkRuns.push(run),
        /** Its `workflowRuns`, `rules`, `protection`, `isSlow` and `withheld` are for a test to set. */
        state: () => repositories.get(name),
        protect: (contexts) => Object.assign(repositories.get(name).protection, { contexts }),
        /** The merge queue is done with a pull request. */
        dequeue(number, { merges }) {
          const repo = repositories.get(name);
          const issue = repo.issues[number - 1];
          issue.pull.isQueued = false;
          if (merges) merge(issue, { repo, isByQueue: true });
        },
      };
    },
  };
}

function pageOf(all, address) {
  const size = Math.min(Number(address.searchParams.get("per_page") ?? 30), 100);
  const page = Number(address.searchParams.get("page") ?? 1);
  const next = new URL(address);
  next.searchParams.set("page", page + 1);
  return {
    items: all.slice((page - 1) * size, page * size),
    link: all.length > page * size && `<${next}>; rel="next"`,
  };
}
