import { randomBytes } from "node:crypto";
import { gitServer } from "../git-server.ts";
import { loadDeclarations } from "./declarations.ts";
import { peopleAt } from "./people.ts";
import { newProject } from "./project.ts";
import { childrenOf, ROUTES } from "./routes.ts";

/** It is served under a path, and its projects are in a subgroup, as the hardest case of each. */
export const GITLAB_LAYOUT = { path: "/gitlab", group: "group/" };

const ROLES = { reporter: 20, developer: 30, owner: 50 };
const RESERVED_REFS = ["environments", "keep-around", "merge-requests", "pipelines", "remotes", "tmp"];

const json = (status, value, headers) => ({
  status,
  headers: { "content-type": typeof value === "string" ? "text/plain" : "application/json", ...headers },
  body: Buffer.from(typeof value === "string" ? value : (JSON.stringify(value) ?? "")),
});

/** Loaded once, for all the test files that share a process. */
let operation;

/** A stand-in for GitLab. `faults` gathers whatever a request or a reply does against Gitbeaker's declarations. */
export function startGitlab(dir, front, usernames) {
  operation ??= loadDeclarations();
  const url = front + GITLAB_LAYOUT.path;
  const users = [...usernames, "project_1_bot_1f"].map((username, index) => ({ id: index + 1, username }));
  const tokens = Object.fromEntries(users.map(({ username }) => [username, randomBytes(20).toString("hex")]));
  const git = gitServer(dir);
  const [projects, scopes, faults] = [new Map(), {}, []];
  const routes = Object.entries(ROUTES).map(([name, act]) => {
    const [method, path, call] = name.replace("~", "/projects/{project}").split(" ");
    return { act, call, pattern: new RegExp(`^${method} /api/v4${path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`) };
  });

  function api(method, address, user, body) {
    const asked = `${method} ${address.pathname}`;
    if (asked === "POST /api/graphql") return json(200, childrenOf(projects.get(body.variables.path), body.variables));
    const route = routes.find(({ pattern }) => pattern.test(asked));
    if (!route) throw new Error(`The stand-in has no ${asked}`);
    const { page = 1, per_page = 20, ...given } = { ...Object.fromEntries(address.searchParams), ...body };
    const described = operation(route.call);
    described.checkRequest(given);

    const inPath = route.pattern.exec(asked).groups ?? {};
    const name = decodeURIComponent(inPath.project);
    const project = projects.get(name) ?? [...projects.values()].find(({ id }) => String(id) === name);
    const item = project?.[asked.includes("/issues/") ? "issues" : "mergeRequests"][inPath.iid - 1];
    if ((inPath.project && !project) || (inPath.iid && !item)) return json(404, { message: "404 Not found" });
    const [status, value] = route.act({ ...given, ...inPath, project, item, user, users, scopes });
    if (status >= 400) return json(status, value);

    const size = Math.min(per_page, 100);
    const shown = Array.isArray(value) ? value.slice((page - 1) * size, page * size) : value;
    described.checkReply(shown);
    address.searchParams.set("page", Number(page) + 1);
    const hasMore = Array.isArray(value) && value.length > page * size;
    return json(status, shown, hasMore && { link: `<${url}${address.pathname}${address.search}>; rel="next"` });
  }

  async function answer({ method, url: path, headers, body }) {
    if (!path.startsWith(`${GITLAB_LAYOUT.path}/`)) return json(200, "The home page of another service");
    const address = new URL(path.slice(GITLAB_LAYOUT.path.length), url);
    const [scheme, secret] = headers.authorization?.split(" ") ?? [];
    const token = scheme === "Basic" ? atob(secret).split(":")[1] : secret;
    const user = users.find(({ username }) => tokens[username] === token);
    if (!user) return json(401, { message: "401 Unauthorized" }, { "www-authenticate": "Basic" });
    if (path.includes(".git/")) return git.serve(user.username, method, address, headers, body);
    try {
      return api(method, address, user, body.length > 0 ? JSON.parse(body) : {});
    } catch (error) {
      faults.push(error.message);
      return json(400, { message: error.message });
    }
  }

  function ways(_, path) {
    const project = newProject({ path, bare: git.bare(path), url, env: git.env });
    function create(writers) {
      git.create(path, ...RESERVED_REFS.map((prefix) => `hideRefs = refs/${prefix}/`));
      // The stranger is a Reporter, which is the highest role that may not push.
      Object.assign(project.roles, { owner: ROLES.owner, stranger: ROLES.reporter, project_1_bot_1f: ROLES.developer });
      for (const writer of writers) project.roles[writer] = ROLES.developer;
      projects.set(path, project);
    }
    return { create, scopes, ...peopleAt(project) };
  }

  return { api: "/api/v4", tokens, answer, bare: git.bare, faults, ways, stop() {} };
}
