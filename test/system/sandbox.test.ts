import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { withoutForgeToken } from "../../src/system/environment.ts";
import { isAlive } from "../../src/system/process-table.ts";
import { refusedWriteIn } from "../../src/system/refused-write.ts";
import { withheldVariables } from "../../src/system/sandbox/credentials.ts";
import { openSandbox } from "../../src/system/sandbox/sandbox.ts";
import { seatbelt } from "../../src/system/sandbox/seatbelt.ts";
import { openSupervisor } from "../../src/system/supervisor.ts";
import { copyFoldersIn } from "../../src/workspace/private-copies.ts";
import { findRepository } from "../../src/workspace/repository.ts";
import { lacks } from "../support/programs.ts";
import { cleanEnv, gitRepo, scratch, writeFiles } from "../support/scratch.ts";
import { ALL_STRAYS, allStrays, reported, STRAYS } from "./support.ts";

const NOTHING_MORE = { write: [], read: [], hide: [], env: [] };

/** `place` prepares the repository, and gives the working tree that pawl is to run in. */
async function confined(settings = {}, variables = {}, place = (repo) => repo.root) {
  const env = cleanEnv({ NODE: process.execPath, ...variables });
  const repo = gitRepo({ "src/a.txt": "a\n" }, env);
  writeFiles(env.HOME, { ".ssh/id": "dummy\n", ".netrc": "dummy\n", ".codex/auth.json": "dummy\n", "b/c": "dummy\n" });
  const repository = await findRepository(place(repo), env);
  const sandbox = await openSandbox({
    settings: { ...NOTHING_MORE, ...settings },
    repository,
    env,
    copiesIn: copyFoldersIn,
  });
  const supervisor = openSupervisor({ mask: (text) => text, sandbox });
  onTestFinished(() => supervisor.close());
  const sh = async (script, spec = {}) => {
    const lines = [];
    const started = {
      command: "sh",
      args: ["-c", script],
      cwd: repository.root,
      env,
      onLine: (line) => lines.push(line),
    };
    return { ...(await supervisor.run({ ...started, ...spec })), lines };
  };
  const which = async (test, paths, spec) =>
    (await sh(`for p in ${paths.join(" ")}; do (${test}) 2>/dev/null && echo "$p"; done`, spec)).lines.map((line) =>
      line.replace(env.HOME, "~").replace(sandbox.temp, "$TMPDIR"),
    );
  const writable = (paths, spec) => which('echo x >> "$p"', paths, spec);
  const readable = (paths, spec) => which('grep -q dummy "$p"', paths, spec);
  return { ...repo, sandbox, supervisor, sh, writable, readable };
}

describe.skipIf(process.platform === "linux" && lacks("bwrap"))("a confined program", () => {
  test("writes to its working tree, the temporary folder, caches and what the settings add", async () => {
    const { writable, sh, supervisor, sandbox } = await confined({ write: ["~/.cache/thing"] });
    const allowed = ["new", "src/a.txt", "$TMPDIR/t", "~/.npm/x", "~/.cache/thing/x"];
    const refused = ["~/x", "~/b/c", "~/.ssh/x", ".git/config", ".git/hooks/pre-commit", ".git/refs/heads/main"];
    expect(await writable([...allowed, ...refused, join(scratch(), "x")])).toEqual(allowed);
    expect(await writable(["new", "$TMPDIR/t"], { access: { readOnlyWorkspace: true } })).toEqual(["$TMPDIR/t"]);
    expect(await writable(["~/x"], { trusted: true })).toEqual(["~/x"]);
    expect((await sh("mv .git gone")).code).not.toBe(0);
    await supervisor.close();
    expect(existsSync(sandbox.temp)).toBe(false);
  });

  test.runIf(process.platform === "linux")("starts where the temporary folder is /dev/shm itself", async () => {
    const { writable } = await confined({}, { TMPDIR: "/dev/shm" });
    expect(await writable(["$TMPDIR/t", "~/x"])).toEqual(["$TMPDIR/t"]);
  });

  test("in a linked worktree writes there, and not to the checkout or to the git folder that they share", async () => {
    const { writable, git, root } = await confined();
    const tree = join(scratch(), "tree");
    git("worktree", "add", "--detach", tree);
    const paths = ["a.txt", "../new", "../.git", `${root}/new`, `${root}/.git/worktrees/tree/HEAD`];
    expect(await writable(paths, { cwd: join(tree, "src") })).toEqual(["a.txt", "../new"]);
  });

  test("reads no credentials but its own, and nothing in `hide`", async () => {
    const { readable, env } = await confined({ hide: ["~/b"], write: ["~"] });
    const paths = ["~/.ssh/id", "~/.netrc", "~/.codex/auth.json", "~/b/c"];
    expect(await readable(paths)).toEqual([]);
    expect(await readable(paths, { access: { write: [join(env.HOME, ".codex")] } })).toEqual(["~/.codex/auth.json"]);
    expect(await (await confined({ read: ["~/.netrc"] })).readable(paths)).toEqual(["~/.netrc", "~/b/c"]);
  });

  test("reads a hidden file neither in its worktree, nor in the checkout, nor among pawl's copies", async () => {
    const tree = join(scratch(), "tree");
    const copies = ["pawl/plans/a", "pawl/prove", "worktrees/tree/pawl"].map((dir) => `.git/${dir}/git/ignored/1`);
    const inCheckout = [".env", ".git/pawl/kept/1-env", ...copies, ".git/pawl/plans/a/logs/1"];
    const { readable, root } = await confined({ hide: [".env"] }, {}, ({ git, write }) => {
      git("worktree", "add", "--detach", tree);
      write(Object.fromEntries(inCheckout.map((path) => [path, "dummy\n"])));
      writeFiles(tree, { ".env": "dummy\n" });
      return tree;
    });
    const paths = [".env", ...inCheckout.map((path) => join(root, path))];
    expect(await readable(paths)).toEqual([join(root, ".git/pawl/plans/a/logs/1")]);
  });

  test("as `setup`, installs submodules and hooks, and leaves pawl's files and other worktrees alone", async () => {
    const { sh, writable, git, write, root } = await confined();
    const tree = join(scratch(), "tree");
    git("worktree", "add", "--detach", tree);
    write({ ".git/pawl/ledger": "", ".git/worktrees/tree/pawl/index": "" });
    const access = { writesGit: true };
    const install = `git -c protocol.file.allow=always submodule add ${root} sub && git submodule update --init`;
    expect(await sh(`${install} && git config core.hooksPath .hooks`, { access, cwd: tree })).toMatchObject({
      code: 0,
    });
    const paths = ["hooks/pre-commit", "pawl/ledger", "worktrees/tree/pawl/index", "worktrees/tree/new"];
    const [hook, ...others] = paths.map((path) => join(root, ".git", path));
    expect(await writable([hook, ...others], { access })).toEqual([hook]);
    expect(await writable([hook, ...others], { access, cwd: tree })).toEqual([hook, others.at(-1)]);
  });

  test("gets no secret variable but those that are named", async () => {
    const { sh } = await confined({ env: ["A_TOKEN"] }, { A_TOKEN: "a", B_TOKEN: "b", C_TOKEN: "c", PLAIN: "d" });
    expect((await sh("echo $A_TOKEN$B_TOKEN$C_TOKEN$PLAIN", { access: { env: ["C_*"] } })).lines).toEqual(["acd"]);
  });

  test("leaves no strays, and a server that lingers can be stopped by its pid", async () => {
    const { sh, root } = await confined();
    const stop = new AbortController();
    const running = sh(`${ALL_STRAYS}\nwait`, { signal: stop.signal });
    const strays = await allStrays(root);
    stop.abort();
    expect([(await running).end, strays.filter(isAlive)]).toEqual(["aborted", []]);

    await sh(`rm daemon; ${STRAYS.daemon}`, { linger: true });
    expect(isAlive(await reported(root, "daemon"))).toBe(true);
    expect((await sh("kill $(cat daemon)")).code).toBe(0);
  });

  test("that is missing or hidden did not start, and so did not fail", async () => {
    const { sh, env } = await confined({ hide: ["~/bin"] });
    writeFiles(env.HOME, { "bin/tool": "#!/bin/sh\n" });
    for (const command of ["no-such-program", join(env.HOME, "bin/tool")]) {
      expect((await sh("", { command })).end).toBe("unstartable");
    }
  });

  test("is told which path was refused, whichever tool says so, and the setting that is named allows it", async () => {
    const { sh, sandbox, root, env } = await confined();
    const refusal = async (script) =>
      (await sh(script)).lines.map((line) => sandbox.refusalIn(line, { cwd: root })).find(Boolean);
    const fix = (path) => `To allow it, add to pawl.yaml: sandbox: { write: ["${path}"] }`;
    const inB = { path: join(env.HOME, "b/new"), fix: fix("~/b") };
    for (const script of ["echo > ~/b/new", "bash -c 'echo > ~/b/new'", "touch ~/b/new", "cp src/a.txt ~/b/new"]) {
      expect(await refusal(script), script).toEqual(inB);
    }
    expect(await refusal(`"$NODE" -e 'fs.copyFileSync("src/a.txt", os.homedir() + "/b/new")'`)).toEqual(inB);
    expect((await refusal("mkdir -p ~/d/e")).fix).toBe(fix("~/d"));
    expect((await refusal("echo > ~/new")).fix).toMatch(/instead.*whole home folder.*\["~"\]/);
    expect((await refusal("git add -A")).fix).toContain("pawl makes the commits");
    expect(await refusal("echo \"EROFS: read-only file system, open 'src/a.txt'\"")).toBeUndefined();
    expect(readFileSync(join(env.HOME, "b/c"), "utf8")).toBe("dummy\n");
  });
});

test.skipIf(process.platform !== "linux").each([
  ["OSError: [Errno 30] Read-only file system: '/x/a b'", "/x/a b"],
  ["t.sh: 1: cannot create /x/My Notes/a b: Read-only file system", "/x/My Notes/a b"],
  ["/bin/bash: line 1: /x/a b: Read-only file system", "/x/a b"],
  ["rename /x/a b /x/c d: read-only file system", "/x/c d"],
  ["java.io.FileNotFoundException: /x/a b (Read-only file system)", "/x/a b"],
  [`  error: "EROFS: read-only file system, mkdir '/x/a b'"`, "/x/a b"],
  [`"EROFS: read-only file system, open '../a b'."`, "/a b"],
  ["go: failed to initialize build cache at /x: mkdir /x/go: read-only file system", "/x/go"],
  ['error: Read-only file system (os error 30) at path "/x/.tmp1"', "/x/.tmp1"],
  ["java.io.FileNotFoundException: /x/y (Read-only file system)", "/x/y"],
  ["Read-only file system @ rb_sysopen - /x/y (Errno::EROFS)", "/x/y"],
  [
    JSON.stringify({
      command: "/bin/sh -c '/x/z'",
      out: 'ok\ncould not write to file "/x/y": read-only file system\n',
    }),
    "/x/y",
  ],
  [JSON.stringify({ cwd: "/x", out: "sh: 1: cannot create /x/y: Read-only file system", id: "/z" }), "/x/y"],
  ["/bin/sh: it is a read-only file system", undefined],
])("the refused path in %s", (text, path) => {
  expect(refusedWriteIn(text, "/repo", () => true)?.path).toBe(path);
});

test("variables look secret by their name or their value", () => {
  const secret = { NPM_TOKEN: "x", DATABASE_URL: "postgres://me:pw@db/app", ODD: `ghp_${"a".repeat(30)}` };
  const plain = { MAX_TOKENS: "100", KEY_FILE: "a.pem", HTTPS_PROXY: "http://me:pw@proxy", GIT_CONFIG_KEY_0: "a.b" };
  expect(withheldVariables({ ...secret, ...plain }, [])).toEqual(Object.keys(secret));
});

test("every token of the forge is withheld, sandbox or not", () => {
  const names = ["PAWL_FORGE_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
  expect(withoutForgeToken(Object.fromEntries([...names, "HOME"].map((name) => [name, "x"])))).toEqual({ HOME: "x" });
});

test("Seatbelt's profile denies writing, then applies each rule in order, with paths as parameters", () => {
  const args = seatbelt.args([
    { path: '/Users/a/my "repo"', mode: "write" },
    { path: '/Users/a/my "repo"/.git', mode: "read" },
    { path: "/Users/a/.ssh", mode: "hide" },
  ]);
  const profile = args.at(-2).split("\n");
  expect(args.slice(0, 2)).toEqual(["-D", 'PATH_0=/Users/a/my "repo"']);
  expect(profile.slice(0, 3)).toEqual(["(version 1)", "(allow default)", "(deny file-write*)"]);
  expect(profile.slice(4).filter((line) => line.includes("file-write*") || line.startsWith("(deny"))).toEqual([
    '(allow file-write* (subpath (param "PATH_0")))',
    '(deny file-write* (subpath (param "PATH_1")))',
    '(deny file-read-data (subpath (param "PATH_2")))',
    '(deny network-outbound (remote unix-socket (subpath (param "PATH_2"))))',
    '(deny file-write* (subpath (param "PATH_2")))',
  ]);
});
