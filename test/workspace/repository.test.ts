import { join } from "node:path";
import { expect, test } from "vitest";
import { direct } from "../../src/system/launcher.ts";
import { gitIn } from "../../src/workspace/git.ts";
import { assertReady, currentBranch, findRepository, switchBranch } from "../../src/workspace/repository.ts";
import { cleanEnv, gitRepo, scratch, writeFiles } from "../support/scratch.ts";

const refusal = (kind, message, hint) => ({
  kind,
  message: expect.stringContaining(message),
  hints: expect.arrayContaining([expect.stringContaining(hint)]),
});

test("finds the repository from a subfolder and from a linked worktree", async () => {
  const { root, env, git } = gitRepo({ "src/a": "a" });
  const commonDir = join(root, ".git");
  expect(await findRepository(join(root, "src"), env)).toEqual({ root, gitDir: commonDir, commonDir });
  const linked = join(scratch(), "side");
  git("worktree", "add", linked);
  expect(await findRepository(linked, env)).toEqual({ root: linked, gitDir: `${commonDir}/worktrees/side`, commonDir });
});

test("names the cause and the fix where git cannot work", async () => {
  const { root, env, git } = gitRepo();
  git("init", "--bare", "bare");
  await expect(findRepository(scratch(), env)).rejects.toMatchObject(refusal("usage", "not in a git", "git init"));
  await expect(findRepository(join(root, "bare"), env)).rejects.toMatchObject(refusal("usage", "bare", "clone"));
  await expect(findRepository(root, { ...env, GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" })).rejects.toMatchObject(
    refusal("usage", "another user", "safe.directory"),
  );
  await expect(findRepository(root, { PATH: scratch() })).rejects.toMatchObject(refusal("waiting", "git", "Install"));
});

test("waits for a person to end a merge, and to resolve conflicts", async () => {
  const { root, env, git, write } = gitRepo({ a: "0\n" });
  const repo = await findRepository(root, env);
  for (const branch of ["one", "two"]) {
    git("switch", "-c", branch, "main");
    write({ a: branch });
    git("commit", "-am", branch);
  }
  const ready = () => assertReady(repo, env, { commits: true });
  await ready();
  expect(() => git("merge", "one")).toThrow();
  await expect(ready()).rejects.toMatchObject(refusal("waiting", "merge", "git merge --abort"));
  git("merge", "--quit");
  await expect(ready()).rejects.toMatchObject(refusal("waiting", "conflicts in a.", "git add"));
});

test("needs an identity only to commit", async () => {
  const { root, git } = gitRepo();
  git("config", "user.useConfigOnly", "true");
  const env = cleanEnv({ HOME: scratch() });
  const repo = await findRepository(root, env);
  await assertReady(repo, env, { commits: false });
  await expect(assertReady(repo, env, { commits: true })).rejects.toMatchObject(
    refusal("waiting", "name", "user.email"),
  );
});

test("switches branch with uncommitted work, unless that would overwrite it", async () => {
  const { root, env, git, write } = gitRepo({ a: "0" });
  const repo = await findRepository(root, env);
  write({ a: "1" });
  await switchBranch(repo, env, "feature/é");
  await switchBranch(repo, env, "feature/é");
  expect([await currentBranch(repo, env), git("status", "--short")]).toEqual(["feature/é", " M a"]);
  git("commit", "-am", "One");
  write({ a: "2" });
  await expect(switchBranch(repo, env, "main")).rejects.toMatchObject(refusal("waiting", "overwritten", "again"));
  await expect(switchBranch(repo, env, "--force")).rejects.toMatchObject({ kind: "usage" });
  git("switch", "--detach");
  expect(await currentBranch(repo, env)).toBeNull();
});

test("switches branch before the first commit", async () => {
  const { root, env } = gitRepo();
  const repo = await findRepository(root, env);
  await switchBranch(repo, env, "work");
  expect(await currentBranch(repo, env)).toBe("work");
});

test("a fetch outlasts another worktree that is being made, and names one that stays half made", async () => {
  const [origin, clone] = [gitRepo({ a: "a" }), gitRepo({ b: "b" })];
  const record = { commondir: "../..\n", gitdir: "/nowhere/.git\n", HEAD: `${"0".repeat(40)}\n` };
  writeFiles(join(clone.root, ".git/worktrees/half"), record);
  const fetch = ["fetch", origin.root, origin.git("rev-parse", "HEAD")];
  await expect(gitIn(clone.root, clone.env).attempt(fetch)).rejects.toThrow("worktree half is half made");

  let tries = 0;
  const finishing = (env) => (program, job) => {
    if (++tries === 2) clone.write({ ".git/worktrees/half/HEAD": `${clone.git("rev-parse", "HEAD")}\n` });
    return direct(env)(program, job);
  };
  expect([(await gitIn(clone.root, clone.env, {}, finishing).attempt(fetch)).code, tries]).toEqual([0, 2]);
});
