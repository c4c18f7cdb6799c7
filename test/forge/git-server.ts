import { execFileSync, spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

const IDENTITY = { NAME: "The forge", EMAIL: "noreply@example.test" };

/** The bare repositories of a stand-in, served by git itself. */
export function gitServer(dir) {
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries(IDENTITY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  );
  const env = { HOME: dir, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...Object.fromEntries(identity) };
  const bare = (name) => join(dir, `${name}.git`);

  /** `rules` are further lines of git's `receive` settings. */
  function create(name, ...rules) {
    execFileSync("git", ["init", "-q", "--bare", "-b", "main", "--template=", bare(name)], { env });
    appendFileSync(join(bare(name), "config"), `${["[receive]", "autoGc = false", ...rules].join("\n")}\n`);
  }

  async function serve(login, method, address, headers, body) {
    const request = {
      GIT_PROJECT_ROOT: dir,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"],
      REMOTE_USER: login,
      REQUEST_METHOD: method,
      PATH_INFO: address.pathname,
      QUERY_STRING: address.search.slice(1),
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    };
    const child = spawn("git", ["http-backend"], { env: { ...env, ...request }, stdio: ["pipe", "pipe", "ignore"] });
    child.stdin.on("error", () => {}).end(body);
    const output = await buffer(child.stdout);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.subarray(0, end).toString().split("\r\n");
    const { Status = "200", ...rest } = Object.fromEntries(lines.map((line) => line.split(": ")));
    return { status: Number.parseInt(Status, 10), headers: rest, body: output.subarray(end + 4) };
  }

  return { env, bare, create, serve };
}
