import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

const run = promisify(execFile);
const MAX_MB = 100;
/** What a clone has that packing reads. */
const SOURCES =
  /^(?:src|scripts|docs|plugin|LICENSE|README.md|package.*\.json|tsconfig\.json|tsdown.*|\.npmrc|\.gitignore)$/;

/** npm keeps the developer's registry and cache, and forgets that an npm script may be running the tests. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(?:npm_(?!config_(?:registry|cache)$)|INIT_CWD|NODE_ENV)/.test(name),
  ),
);
const npm = (cwd, ...args) =>
  run("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier"], { cwd, env });

let source;
beforeAll(async () => {
  source = mkdtempSync(join(tmpdir(), "pawl-source-"));
  for (const name of readdirSync(".").filter((each) => SOURCES.test(each)))
    cpSync(name, join(source, name), { recursive: true, preserveTimestamps: true });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"];
  for (const args of [["init"], ["add", "--all"], [...identity, "commit", "--message", "Start"]]) {
    await run("git", args, { cwd: source, env: { PATH: env.PATH } });
  }
});
afterAll(() => rmSync(source, { recursive: true, force: true }));

const WAYS = {
  async "npm pack"(prefix) {
    // The build's tools are lent to it. Fetching them is slow, and the other way shows that it works.
    symlinkSync(resolve("node_modules"), join(source, "node_modules"));
    // Were the lock file the newer, `npm ci` would empty the folder that is lent.
    utimesSync(join(source, "package-lock.json"), 0, 0);
    const { stdout } = await npm(source, "pack", "--pack-destination", prefix, "--loglevel=error");
    return [join(prefix, stdout.trim().split("\n").at(-1))];
  },
  "a git URL": () => ["--install-links", `git+file://${source}`],
};

test.each(Object.keys(WAYS))("installed from %s, pawl runs a plan, a hook and the page", async (way) => {
  const prefix = scratch();
  mkdirSync(join(prefix, "lib"));
  const { stdout, stderr } = await npm(prefix, "install", "--global", "--prefix", prefix, ...(await WAYS[way](prefix)));
  expect(stdout + stderr).not.toMatch(/EBADENGINE|deprecated/);

  const home = join(prefix, "lib/node_modules/pawl");
  const files = readdirSync(home, { recursive: true }).map((path) => join(home, path));
  const megabytes = files.reduce((bytes, path) => bytes + statSync(path).size, 0) / 1e6;
  console.info(`Installed from ${way}: ${megabytes.toFixed(1)} MB`);
  expect(megabytes).toBeLessThan(MAX_MB);
  expect(["dist/index.d.mts", "LICENSE", "src"].map((path) => existsSync(join(home, path)))).toEqual([
    true,
    true,
    false,
  ]);
  expect(new Set(installScripts(files))).toEqual(new Set([FINDS_ITS_PREBUILT_PARSER]));

  const p = project();
  const pawl = join(prefix, "bin/pawl");
  const there = { cwd: p.root, env: p.env };
  expect((await run(pawl, ["work", "plan.md"], there)).stdout).toContain("COMPLETED: 1 of 1 done");
  expect((await run(pawl, ["report", "--html"], there)).stdout).toContain("Write it");

  await expect(run(pawl, ["worker", "--temporal", "localhost:7233"], there)).rejects.toMatchObject({
    code: 5,
    stderr: expect.stringContaining(`npm install -g --prefix ${prefix} @temporalio/activity@`),
  });

  const hook = run(pawl, ["hook", "PreToolUse"], there);
  hook.child.stdin.end(
    JSON.stringify({ cwd: p.root, tool_name: "Bash", tool_input: { command: "git commit --no-verify" } }),
  );
  expect((await hook).stdout).toContain("pawl denied");

  const ui = spawn(pawl, ["ui"], there);
  onTestFinished(() => void ui.kill());
  const [url] = await once(createInterface(ui.stdout), "line");
  const links = (await (await fetch(url)).text()).match(/(?<=(?:src|href)=")\/[^"]+/g);
  for (const link of links) expect((await fetch(new URL(link, url))).status, link).toBe(200);
  expect(await (await fetch(url.replace("/?", "/api/plans?"))).text()).toContain("COMPLETED");
});

/** These packages come with their parsers built. The script looks for one, and has no code to fetch it. */
const FINDS_ITS_PREBUILT_PARSER = "@ast-grep/lang-*: node postinstall.js";

function installScripts(files) {
  return files
    .filter((path) => /node_modules\/(?:@[^/]+\/)?[^/]+\/package\.json$/.test(path))
    .map((path) => JSON.parse(readFileSync(path, "utf8")))
    .flatMap(({ name, scripts = {} }) =>
      ["preinstall", "install", "postinstall"].flatMap((stage) =>
        scripts[stage] ? `${name.replace(/lang-\w+$/, "lang-*")}: ${scripts[stage]}` : [],
      ),
    );
}
