import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorktree } from "../../src/workspace/worktree-manager.ts";
import { gitRepo, scratch } from "../support/scratch.ts";
import { workspaceOn, workspaceWith } from "./support.ts";

/** The submodule `lib` is at its first commit, and its remote has a second, `origin/main`. */
async function withSubmodule() {
  const library = gitRepo({ "a.js": "1\n", "b.gen": "1\n", ".gitignore": "*.o\n" });
  library.write({ "a.js": "2\n" });
  library.git("commit", "-am", "Second");
  const repo = gitRepo({ ".gitignore": "*.gen\n" });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
  repo.git("-C", "lib", "checkout", "HEAD~1");
  repo.git("commit", "-am", "Add lib");
  return workspaceOn(repo);
}

test("an edit in a submodule is captured, named as left out, and restored", async () => {
  const { workspace, watch, filesIn, commit, sh } = await withSubmodule();
  const { before, tree } = await watch("echo 9 > lib/a.js; echo > lib/new.js; echo > lib/x.o; echo > main.js");
  expect(filesIn(tree).join(" ")).toBe(".gitignore .gitmodules lib/.gitignore lib/a.js lib/b.gen lib/new.js main.js");
  expect((await workspace.uncommitted()).sort()).toEqual(["lib/a.js", "lib/new.js", "main.js"]);
  const paths = ["lib/a.js", "lib/new.js", "main.js"];
  await commit(paths);
  const why = expect.stringContaining("in the submodule lib");
  expect(await workspace.leftOut(paths)).toEqual([
    { path: "lib/a.js", why },
    { path: "lib/new.js", why },
  ]);
  await workspace.restore(tree, before, "undo");
  expect(sh("git -C lib status --porcelain")).toBe("");

  const removed = await watch("rm -rf lib");
  await workspace.restore(removed.tree, removed.before, "undo");
  expect(sh("git -C lib status --porcelain; git -C lib log --format=%s")).toBe("Start");
});

test("a submodule's move is committed only if a remote has its commit, and a restore takes it back", async () => {
  const { workspace, watch, commit, sh } = await withSubmodule();
  const own = await watch("cd lib; echo 9 > a.js; git commit -qam Mine");
  expect(await commit(["lib/a.js"])).toEqual({ end: "empty" });
  expect(await workspace.leftOut(["lib/a.js"])).toEqual([
    { path: "lib/a.js", why: expect.stringContaining("no remote has") },
  ]);
  await workspace.restore(own.tree, own.before, "undo");
  expect(sh("git status --porcelain; git -C lib log -1 --format=%s --glob=refs/pawl")).toBe("Mine");

  await watch("git -C lib checkout -q origin/main");
  expect(await commit(["lib/a.js"])).toMatchObject({ end: "committed" });
  expect([await workspace.leftOut(["lib/a.js"]), sh("git status --porcelain")]).toEqual([[], ""]);
});

test("a worktree has the checkout's submodules", async () => {
  const { repository, env, root, sh } = await withSubmodule();
  const path = join(scratch(), "worktree");
  await openWorktree(repository, env, { path, commit: "HEAD", fill() {}, ignored: { from: root, globs: [] } });
  expect(sh(`cd ${path}; cat lib/a.js; git status --porcelain; git -C lib log -1 --format=%s origin/main`)).toBe(
    "1\nSecond",
  );
});

test("a new repository goes and comes back with its history, and a linked worktree is left alone", async () => {
  const { workspace, watch, filesIn, sh, exists } = await workspaceWith({ a: "a" });
  const site = "git init -q site; cd site; echo > x; git init -q in; echo > in/y; git add x; git commit -qm Scaffold";
  const { before, tree } = await watch(`git worktree add -q other; ${site}`);
  expect(filesIn(tree)).toEqual(["a", "site/in/y", "site/x"]);
  expect(await workspace.leftOut(["site/x"])).toEqual([
    { path: "site/x", why: expect.stringContaining("repository of its own") },
  ]);
  await workspace.restore(tree, before, "undo");
  expect(exists("site")).toBe(false);
  await workspace.restore(before, tree, "undo");
  expect(sh("git -C site log --format=%s; ls -A site/in")).toBe("Scaffold\n.git\ny");
});

test("a graft from a commit leaves the files of a submodule", async () => {
  const { workspace, treeAfter, filesIn, sh } = await withSubmodule();
  const tree = await treeAfter("echo > main.js");
  const base = await workspace.graft(tree, sh("git rev-parse HEAD"), filesIn(tree));
  expect(await workspace.changedPaths(base, tree)).toEqual([{ path: "main.js", status: "added" }]);
});

test("a submodule that an agent removes leaves the commit too", async () => {
  const { workspace, watch, commit, filesIn } = await withSubmodule();
  const { before, tree } = await watch("git rm -qf lib");
  await commit((await workspace.changedPaths(before, tree)).map(({ path }) => path));
  expect(filesIn("HEAD")).toEqual([".gitignore", ".gitmodules"]);
});
