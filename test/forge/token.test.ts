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

const SERVER = "git.acme.test";
const CLOUD = "acme.ghe.com";
const GH_TOKEN = "ghp_general";
/** Like gh, it prefers a variable to the login that it has stored for the host. */
const GH = '#!/bin/sh\n[ "$4" = "$LOGGED_IN" ] && echo "${GH_TOKEN:-stored}"\n';

function tokenOf(host, env, kind = "github") {
  const bin = scratch();
  writeFiles(bin, { gh: GH });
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
