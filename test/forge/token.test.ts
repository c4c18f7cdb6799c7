import { expect, test } from "vitest";
import { forgeAddress } from "../../src/forge/address.ts";
import { tokenFor } from "../../src/forge/token.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

test.each([
  [{}, "git@github.com:o/r.git", "https://api.github.com", "github.com"],
  [{}, "https://acme.ghe.com/o/r.git", "https://api.acme.ghe.com", "acme.ghe.com"],
  [{}, "acme@acme.ghe.com:o/r.git", "https://api.acme.ghe.com", "acme.ghe.com"],
  [{ url: "https://acme.ghe.com" }, "git@alias:o/r", "https://api.acme.ghe.com", "acme.ghe.com"],
  [{ url: "https://api.acme.ghe.com/" }, "git@alias:o/r", "https://api.acme.ghe.com", "acme.ghe.com"],
  [{ kind: "github" }, "git@git.acme.test:o/r.git", "https://git.acme.test/api/v3", "git.acme.test"],
])("GitHub with %j and the origin %s has its API at %s", (settings, origin, api, host) => {
  expect(forgeAddress(settings, origin)).toEqual({ kind: "github", api, host, repo: "o/r" });
});

test.each([
  [{}, "git@gitlab.com:g/sub/r.git", "https://gitlab.com", "g/sub/r"],
  [{}, "ssh://git@altssh.gitlab.com:443/g/r.git", "https://gitlab.com", "g/r"],
  [{}, "https://ci:secret@gitlab.acme.test:8443/g/sub/r", "https://gitlab.acme.test:8443", "g/sub/r"],
  [{ kind: "gitlab" }, "ssh://git@acme.test:2222/g/sub/r.git", "https://acme.test", "g/sub/r"],
  [{ kind: "gitlab", url: "https://acme.test/git/" }, "https://acme.test/git/g/r.git", "https://acme.test/git", "g/r"],
  [{ kind: "gitlab", url: "https://acme.test/git" }, "git@acme.test:git/g/r.git", "https://acme.test/git", "git/g/r"],
  [{ kind: "gitlab", repo: "g/r" }, "https://acme.test/git/g/r.git", "https://acme.test/git", "g/r"],
  [{ url: "https://gitlab.com/api/v4", repo: "g/sub/r" }, "/a/mirror", "https://gitlab.com", "g/sub/r"],
])("GitLab with %j and the origin %s is at %s", (settings, origin, root, repo) => {
  const { host } = new URL(root);
  expect(forgeAddress(settings, origin)).toEqual({ kind: "gitlab", api: `${root}/api/v4`, host, repo });
});

test("only GitLab has subgroups", () => {
  expect(() => forgeAddress({ repo: "g/sub/r" }, "git@github.com:o/r")).toThrow("Only GitLab has subgroups");
});

const SERVER = "git.acme.test";
const CLOUD = "acme.ghe.com";
const GH_TOKEN = "ghp_general";
/** Like gh, it prefers a variable to the login that it has stored for the host. */
const GH = '#!/bin/sh\n[ "$4" = "$LOGGED_IN" ] && echo "${GH_TOKEN:-stored}"\n';
const GLAB = '#!/bin/sh\n[ "$5" = "$LOGGED_IN" ] && echo "${GITLAB_TOKEN:-${OAUTH_TOKEN:-stored}}"\n';

function tokenOf(host, env, kind = "github") {
  const bin = scratch();
  writeFiles(bin, { gh: GH, glab: GLAB });
  return tokenFor({ kind, host }, { PATH: bin, ...env });
}

test.each([
  ["github.com", { PAWL_FORGE_TOKEN: "own", GH_TOKEN }, "own"],
  ["github.com", { GH_TOKEN, GH_ENTERPRISE_TOKEN: "server", LOGGED_IN: "github.com" }, GH_TOKEN],
  ["github.com", { GH_ENTERPRISE_TOKEN: "server", LOGGED_IN: "github.com" }, "stored"],
  [SERVER, { GH_TOKEN, GH_ENTERPRISE_TOKEN: "server" }, "server"],
  [SERVER, { GH_TOKEN, GITHUB_ENTERPRISE_TOKEN: "server" }, "server"],
  [SERVER, { GH_TOKEN, LOGGED_IN: SERVER }, "stored"],
  [SERVER, { GITHUB_TOKEN: "ghs_job", GITHUB_SERVER_URL: `https://${SERVER}`, LOGGED_IN: SERVER }, "ghs_job"],
  [SERVER, { GH_TOKEN }, GH_TOKEN],
  [CLOUD, { GH_TOKEN, GH_ENTERPRISE_TOKEN: "server", LOGGED_IN: CLOUD }, "stored"],
  [CLOUD, { GH_TOKEN, GH_HOST: CLOUD, LOGGED_IN: CLOUD }, GH_TOKEN],
])("%s with %j gets the token %s", async (host, env, token) => expect(await tokenOf(host, env)).toBe(token));

test("a token that is known to be another host's is sent nowhere", async () => {
  const inWorkflow = { GITHUB_TOKEN: "ghs_job", GITHUB_SERVER_URL: "https://github.com" };
  await expect(tokenOf(SERVER, inWorkflow)).rejects.toThrow(`There is no token for ${SERVER}.`);
  await expect(tokenOf(SERVER, { GH_TOKEN }, "gitea")).rejects.toThrow("There is no token");
  expect(await tokenOf(SERVER, { GH_TOKEN, GITHUB_TOKEN: "0a1b" }, "gitea")).toBe("0a1b");
});

test.each([
  [{ PAWL_FORGE_TOKEN: "own", GITLAB_TOKEN: "lab" }, "own"],
  [{ GH_TOKEN, GITLAB_TOKEN: "lab", GITLAB_HOST: `https://${SERVER}/` }, "lab"],
  [{ GH_TOKEN, GITLAB_ACCESS_TOKEN: "lab" }, "lab"],
  [{ GITLAB_TOKEN: "lab", GITLAB_HOST: "gitlab.com", OAUTH_TOKEN: "other", LOGGED_IN: SERVER }, "stored"],
])("GitLab with %j gets the token %s", async (env, token) => expect(await tokenOf(SERVER, env, "gitlab")).toBe(token));

test("no token of GitHub's goes to GitLab", async () => {
  await expect(tokenOf(SERVER, { GH_TOKEN, GITHUB_TOKEN: "0a1b" }, "gitlab")).rejects.toThrow("There is no token");
  await expect(tokenOf(SERVER, { PAWL_FORGE_TOKEN: GH_TOKEN }, "gitlab")).rejects.toThrow("The token is GitHub's");
});
