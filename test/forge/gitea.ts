import { execFile, spawn } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { vi } from "vitest";
import { writeFiles } from "../support/scratch.ts";
import { forward, serve } from "./front.ts";
import { oauthToken } from "./gitea-oauth.ts";

const INSTALLED = join(homedir(), ".cache/pawl/gitea/bin/gitea");
export const GITEA = existsSync(INSTALLED) ? INSTALLED : "gitea";

const settings = (dir, port, url) => `RUN_MODE = prod
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${dir}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[repository]
ROOT = ${dir}/repositories
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = HS256
ACCESS_TOKEN_EXPIRATION_TIME = 86400
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Error
`;

/** Gitea takes no notice of pawl's own refs, so its program is started only for a branch. */
const POST_RECEIVE = `#!/bin/sh
branches=$(grep ' refs/heads/') || exit 0
echo "$branches" | "$0.d/gitea"
`;

/** These hooks only refuse pushes, and each starts Gitea's whole program again. They are off until a test asks. */
const GUARDS = ["update", "pre-receive"];

const PASSWORD = "test-password-1";

/**
 * A real Gitea in `dir`, which the world knows as `url`. Its users have OAuth tokens unless `personalTokens` is set,
 * since hashing a personal one at each request takes three quarters of Gitea's time.
 */
export async function startGitea(dir, url, users, { personalTokens = false } = {}) {
  const spare = await serve(() => {});
  await spare.close();
  const { port } = spare;
  writeFiles(dir, { "app.ini": settings(dir, port, url) });
  // Each push starts Gitea's program again, and collecting garbage is half of what that takes.
  const heap = { GOGC: "off", GOMEMLIMIT: "512MiB" };
  const options = { cwd: dir, env: { HOME: dir, PATH: process.env.PATH, USER: userInfo().username, ...heap } };
  const common = ["-w", dir, "-c", join(dir, "app.ini")];
  const run = async (...args) => (await promisify(execFile)(GITEA, [...common, ...args], options)).stdout;

  await run("migrate");
  const tokens = {};
  for (const user of users) {
    const account = ["--username", user, "--password", PASSWORD, "--email", `${user}@example.test`];
    const token = ["--access-token", "--access-token-scopes", "all"];
    const said = await run("admin", "user", "create", ...account, ...token, "--must-change-password=false");
    tokens[user] = /\b[\da-f]{40}\b/.exec(said)[0];
  }
  const child = spawn(GITEA, [...common, "web"], { ...options, stdio: "ignore" });
  const ended = new Promise((resolve) => child.on("close", resolve));
  const answer = (request) => forward(port, request);
  const version = { method: "GET", url: "/api/v1/version", headers: {} };
  await vi.waitUntil(() => answer(version), { timeout: 120_000, interval: 100 });
  for (const [user, token] of personalTokens ? [] : Object.entries(tokens)) {
    tokens[user] = await oauthToken(`http://127.0.0.1:${port}`, { user, password: PASSWORD, token });
  }

  const hooksOf = (repo) => join(dir, "repositories", `${repo}.git/hooks`);
  return {
    api: "/api/v1",
    tokens,
    answer,
    bare: (repo) => join(dir, "repositories", `${repo}.git`),
    stop: () => child.kill("SIGKILL") && ended,
    /** What people do, where Gitea has a way of its own. */
    ways: (call, repo) => ({
      async create(writers) {
        await call("POST /user/repos", { name: repo.split("/")[1], default_branch: "main" });
        const hooks = hooksOf(repo);
        for (const hook of GUARDS) renameSync(join(hooks, hook), join(hooks, `${hook}.off`));
        writeFiles(hooks, { "post-receive": POST_RECEIVE });
        for (const user of writers) await call(`PUT ~/collaborators/${user}`, { permission: "write" });
      },
      async label(number, name) {
        const known = (await call("GET ~/labels")).find((label) => label.name === name);
        const { id } = known ?? (await call("POST ~/labels", { name, color: "#cccccc" }));
        await call(`POST ~/issues/${number}/labels`, { labels: [id] });
      },
      async unlabel(number, name) {
        const { id } = (await call(`GET ~/issues/${number}/labels`)).find((label) => label.name === name);
        await call(`DELETE ~/issues/${number}/labels/${id}`);
      },
      protect: (status_check_contexts, rule_name = "main") =>
        call("POST ~/branch_protections", { rule_name, enable_status_check: true, status_check_contexts }),
      /** From now on Gitea judges each push, as it does outside the tests. */
      guardPushes() {
        for (const hook of GUARDS) renameSync(join(hooksOf(repo), `${hook}.off`), join(hooksOf(repo), hook));
      },
      blockBy: (number, index) =>
        call(`POST ~/issues/${number}/dependencies`, { owner: repo.split("/")[0], repo: repo.split("/")[1], index }),
      merge: (number, Do = "merge") =>
        vi.waitFor(() => call(`POST ~/pulls/${number}/merge`, { Do }), { timeout: 120_000, interval: 250 }),
      reviewBody: (event, notes) => ({
        event: event === "APPROVE" ? "APPROVED" : event,
        comments: notes.map(({ line, ...note }) => ({ ...note, new_position: line })),
      }),
    }),
  };
}
