import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { stringify } from "yaml";
import { lacks } from "../support/programs.ts";
import { CHECK, checklist, project, say } from "../support/project.ts";
import { gitRepo, remove, scratch, writeFiles } from "../support/scratch.ts";
import { DESCRIPTION } from "./description.ts";
import { serve, writeOf } from "./front.ts";
import { GITEA, startGitea } from "./gitea.ts";
import { startGithub } from "./github.ts";
import { GITLAB_LAYOUT, startGitlab } from "./gitlab/server.ts";

/** For `describe.each(FORGES)`. A forge that is not installed is left out, with a message. */
export const FORGES = [lacks(DESCRIPTION) ? [] : "github", lacks(GITEA) ? [] : "gitea"].flat();

/** With PAWL_TEST_FULL=1, every test runs on every forge, and the races and epics at their full size. */
export const IS_FULL = Boolean(process.env.PAWL_TEST_FULL);

/** For what git decides, or pawl itself from replies that the contract tests check on every forge. */
export const ONE_FORGE = IS_FULL ? FORGES : FORGES.slice(0, 1);

const START = { github: startGithub, gitea: startGitea, gitlab: startGitlab };
/** The owner, pawl's account, which has write permission, and someone with none. */
const USERS = ["owner", "robot", "stranger"];

const LIFECYCLE = {
  discover: say("# Design\n\nWrite the files."),
  plan: say(`# Plan: Demo\n\n${checklist("Write it")}`),
  compound: say("PAWL: UNCHANGED nothing to learn"),
};

/** One server for the tests of a `describe`. Each test makes its own repository with the function that this gives. */
export function useForge(kind, options) {
  const hubs = new Map();
  const { path, group } = kind === "gitlab" ? GITLAB_LAYOUT : { path: "", group: "" };
  let dir, server, front, direct;
  beforeAll(async () => {
    dir = realpathSync(mkdtempSync(join(tmpdir(), "pawl-forge-")));
    // pawl comes in by the front, where a test can watch and meddle. People come in directly.
    front = await serve((request) => {
      const hub = hubs.get(group + /\/(owner\/r\d+)/.exec(request.url.replaceAll("%2F", "/"))?.[1]);
      const write = writeOf(request);
      if (write) hub?.writes.push(write);
      const pass = () => server.answer(request);
      return hub?.intercept ? hub.intercept({ ...request, write }, pass) : pass();
    });
    direct = await serve((request) => server.answer(request));
    server = await START[kind](dir, front.url, USERS, options);
  });
  afterEach(() => expect(server.faults?.splice(0) ?? []).toEqual([]));
  afterAll(async () => {
    await Promise.all([front.close(), direct.close(), server?.stop()]);
    await remove(dir);
  });

  return async function newHub({ files = {}, settings = {} } = {}) {
    const repo = `${group}owner/r${hubs.size + 1}`;
    const hub = openHub(server, direct.url + path, repo);
    hubs.set(repo, hub);
    const yaml = stringify({
      agent: { command: ["sh", "-c", 'exec "$BOX/agent"'] },
      checks: { task: { test: CHECK } },
      ...settings,
      limits: { backoff: "10ms", ...settings.limits },
      forge: { kind, url: front.url + path, repo, poll: "50ms", ...settings.forge },
    });
    await hub.create(["robot"]);
    await hub.commit("main", { "pawl.yaml": yaml, ...files });
    return Object.assign(hub, {
      kind,
      url: front.url + path,
      clone: (options) => cloneOf(hub, `${front.url}${path}/${repo}.git`, options),
    });
  };
}

/** A repository at the forge, with what people can do to it and see of it. `as` is the user who acts. */
function openHub({ api, tokens, bare, ways, faults }, url, repo) {
  async function call(route, body, as = "owner") {
    const [method, path] = route.replace("~", `/repos/${repo}`).split(" ");
    const headers = { authorization: `token ${tokens[as]}`, "content-type": "application/json" };
    const reply = await fetch(url + api + path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${route}: ${reply.status} ${text}`);
    return text ? JSON.parse(text) : undefined;
  }
  const all = api ? "limit=50" : "per_page=100";
  const own = ways(call, repo);
  const desk = gitRepo();
  const git = (...args) => execFileSync("git", args, { cwd: bare(repo), env: desk.env, encoding: "utf8" }).trimEnd();
  const signedIn = `${url.replace("//", `//owner:${tokens.owner}@`)}/${repo}.git`;
  // The server is in this process, so git must not block it.
  const push = (...args) => promisify(execFile)("git", ["push", signedIn, ...args], { cwd: desk.root, env: desk.env });
  const branches = () => git("branch", "--format=%(refname:short)").split("\n").filter(Boolean);

  return {
    ...{ repo, tokens, call, git, push, branches, faults },
    bare: bare(repo),
    /** Each write that pawl has sent, as `writeOf` names it. */
    writes: [],
    /** Set it to `(request, pass) => reply`, to see pawl's requests. No reply drops the connection. */
    intercept: undefined,
    async newIssue(title, body = "", as = "owner") {
      return (await call("POST ~/issues", { title, body }, as)).number;
    },
    async issue(number) {
      const issue = await call(`GET ~/issues/${number}`);
      return { ...issue, labels: issue.labels.map(({ name }) => name) };
    },
    say: (number, body, as) => call(`POST ~/issues/${number}/comments`, { body }, as),
    comments: (number) => call(`GET ~/issues/${number}/comments?${all}`),
    pulls: () => call(`GET ~/pulls?state=all&${all}`),
    setStatus: (commit, state, more) => call(`POST ~/statuses/${commit}`, { state, context: "ci", ...more }),
    /** `event` is APPROVE, REQUEST_CHANGES or COMMENT. A note is `{ path, line, body }`. */
    review: (number, event, body, notes = [], as = "owner") =>
      call(`POST ~/pulls/${number}/reviews`, { body, ...own.reviewBody(event, notes) }, as),
    /** A person pushes a commit to `branch`, which is made from `from` if it is new. */
    async commit(branch, files, from = "main") {
      const start = [branch, from].find((name) => branches().includes(name));
      if (start) {
        desk.git("fetch", bare(repo), start);
        desk.git("checkout", "--detach", "FETCH_HEAD");
      }
      desk.write(files);
      desk.git("add", "-A");
      desk.git("commit", "-m", start ? `Change ${Object.keys(files).join(", ")}` : "Start");
      await push(`HEAD:refs/heads/${branch}`);
      return desk.git("rev-parse", "HEAD");
    },
    ...own,
  };
}

/** A `project` that is a fresh clone, on a machine of its own, with the token of the user `as`. */
function cloneOf(hub, origin, { agent = {}, env = {}, as = "robot" } = {}) {
  const clone = project({ agent: { ...LIFECYCLE, ...agent }, env: { PAWL_FORGE_TOKEN: hub.tokens[as], ...env } });
  const bin = scratch();
  writeFiles(bin, { gh: '#!/bin/sh\ncat "$BOX/gh-token"\n', glab: "#!/bin/sh\nexit 1\n" });
  clone.env.PATH = [bin, clone.env.PATH].join(delimiter);
  rmSync(join(clone.root, ".git"), { recursive: true });
  for (const name of ["plan.md", "pawl.yaml"]) rmSync(join(clone.root, name));
  clone.git("clone", "--no-local", hub.bare, ".");
  clone.git("remote", "set-url", "origin", origin);
  return clone;
}
