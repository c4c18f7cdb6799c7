import { expect, test } from "vitest";
import { fileDiffs } from "../../src/workspace/file-diffs.ts";
import { assertReady, gitOf } from "../../src/workspace/repository.ts";
import { scratch } from "../support/scratch.ts";
import { workspaceWith } from "./support.ts";

const commits = (name) => `echo > ${name}; git add ${name}; git commit -qm ${name}`;
const person = (script) => `person '${script}'`;

test.each([
  [person(commits("mine")), "main mine Start"],
  [commits("agents"), "main Start"],
  [`${person(commits("mine"))}; ${commits("agents")}`, "main mine Start"],
  [`${person(commits("mine"))}; git reset -q --hard HEAD~1`, "main mine Start"],
  [`${person(commits("mine"))}; git switch -qc other`, "main mine Start"],
  [`${commits("agents")}; ${person(commits("mine"))}`, "main mine agents Start"],
  [`${person("git switch -qc other")}; ${commits("agents")}`, "other Start"],
  [person("git commit -q --amend -m Better"), "main Better"],
  ["git update-ref HEAD $(git commit-tree -p HEAD -m Plumbed HEAD^{tree})", "main Start"],
])("after `%s`, git stands at: %s", async (script, wanted) => {
  const { watch, sh } = await workspaceWith({ a: "a" });
  const { position } = await watch(script);
  expect(sh("echo $(git branch --show-current; git log --format=%s)")).toBe(wanted);
  expect(position?.head).toBe(wanted === "main Start" ? undefined : sh("git rev-parse HEAD"));
});

test("what a person stages, stashes or leaves half merged stays so, and a check's commit does not", async () => {
  const { watch, sh } = await workspaceWith({ a: "a" });
  await watch(commits("checks"), "check");
  sh(
    "rm checks; git switch -qc other; echo 1 > a; git commit -qam 1; git switch -q main; echo 2 > a; git commit -qam 2",
  );
  await watch(`git status; ${person("echo 3 > a; git stash -q; echo > b; git add b")}`);
  expect(sh("git stash list | wc -l; git status --porcelain; git log --format=%s").trim()).toBe("1\nA  b\n2\nStart");
  expect((await watch(person("git reset -q; git merge other || true"))).unfinished).toBe("merge");
});

test("git's settings and hooks are put back, but for the record of a new remote", async () => {
  const { watch, sh, hook, commit } = await workspaceWith({ a: "a" });
  hook("pre-commit", "exit 1");
  const state = () =>
    sh("git config -l | grep -v ^remote; ls -l .git/hooks/*-commit | cut -c-10; cat .git/info/exclude");
  const before = state();
  const { told } = await watch(`git config core.hooksPath /dev/null; git config user.email x@example.test
    git config --global user.name X; git remote add fork /nowhere; echo a >> .git/info/exclude
    chmod -x .git/hooks/pre-commit; echo > .git/hooks/post-commit; echo 2 > a`);
  expect([state(), sh("git remote")]).toEqual([before, "fork"]);
  for (const name of ["core.hookspath, user.email", "user.name", "hooks/pre-commit", "hooks/post-commit"])
    expect(told).toContain(name);
  expect(await commit(["a"])).toMatchObject({ end: "rejected" });
  await watch("echo '[broken' >> .git/config");
  expect(state()).toBe(before);
});

test("a branch or a tag that an agent deletes is put back, and one that it moves is named", async () => {
  const { watch, sh } = await workspaceWith({ a: "a" });
  sh(
    `git switch -qc wip/one; ${commits("mine")}; git tag -am 1 v1; git branch two; git branch gone; git switch -q main`,
  );
  const refs = () => sh("git for-each-ref refs/heads/wip refs/heads/two refs/tags");
  const before = refs();
  const { told } = await watch(
    `git branch -D wip/one; git tag -d v1; git branch -f two main; ${person("git branch -D gone")}`,
  );
  expect(told).toMatch(/moved the branch two.*\nPut back the branch wip\/one.*\nPut back the tag v1/);
  sh(/git update-ref .*/.exec(told)[0]);
  expect([refs(), sh("git branch --list gone")]).toEqual([before, ""]);
});

test("a push is refused, or else reported, and one from another repository is left alone", async () => {
  const { watch, sh } = await workspaceWith({ a: "a" });
  const remote = scratch();
  sh(`git init -q --bare ${remote}; git remote add origin ${remote}`);
  const other = `cd ${scratch()}; git init -q; git commit -qm 1 --allow-empty; git push -q ${remote} HEAD:other`;
  const refused = await watch(`! git push --no-verify origin main; ! git push ${remote} main; ${other}`);
  expect([refused.told, sh(`git -C ${remote} branch`).trim()]).toEqual([
    "An agent ran `git push`, which was refused.",
    "other",
  ]);
  sh(`git config remote.origin.pushurl ${remote}`);
  expect((await watch("git push -q origin main")).told).toContain("it went through");
});

test("snapshots outlast the deletion of their refs and a `git gc`", async () => {
  const { workspace, watch, treeAfter, sh, open } = await workspaceWith({ a: "a" });
  const earlier = await treeAfter("mkdir d; echo finished > d/b");
  await workspace.keep("snapshots", earlier);
  await workspace.keep("snapshots", await treeAfter("echo later > d/b"));
  const purge =
    "git for-each-ref --format='delete %(refname)' refs/pawl | git update-ref --stdin; git gc -q --prune=now";
  expect((await watch(purge)).told).toContain("They were put back.");
  sh(purge);
  await open();
  expect(sh(`git fsck --no-dangling; git show ${earlier}:d/b refs/pawl/demo/snapshots:d/b`)).toBe("finished\nlater");
});

test("a commit holds only what was checked", async () => {
  const { treeAfter, commit, sh } = await workspaceWith({ a: "a" });
  const tree = await treeAfter("echo checked > a");
  sh("echo broken > a");
  expect([await commit(["a"], { tree }), sh("git log --format=%s")]).toEqual([{ end: "interrupted" }, "Start"]);
});

test("what would stop a commit is told with its fix", async () => {
  const { commit, sh, repository, env, hook } = await workspaceWith({ a: "a" });
  sh("git config core.safecrlf true; git config core.autocrlf true; echo 1 > a");
  await expect(commit(["a"])).rejects.toMatchObject({
    kind: "waiting",
    hints: [expect.stringContaining("core.safecrlf warn")],
  });
  sh("git config core.autocrlf false");
  hook("pre-commit", "echo 'write error: No space left on device'; exit 1");
  expect(await commit(["a"])).toMatchObject({ end: "impossible", fix: expect.stringContaining("Free some space") });
  sh("touch .git/index.lock");
  await expect(assertReady(repository, env, { commits: true })).rejects.toThrow("index.lock");
});

test("a file too large to compare is in no patch", async () => {
  const { workspace, watch, repository, env } = await workspaceWith({ a: "a" });
  const { before, tree } = await watch(
    "echo last > z; yes 'a line of text' | head -c 17000000 > big.txt; echo small > a",
  );
  expect(await workspace.patch(before, tree)).toMatch(/\+small\n.*Binary files .*big\.txt differ\n$/s);
  expect((await workspace.changes(before, tree))[1]).toMatchObject({ bytes: 17_000_000, after: undefined });
  const files = await fileDiffs(gitOf(repository, env), before, tree);
  expect([files.map(({ content }) => content), files[2].patch]).toEqual([
    ["text", "too-large", "text"],
    expect.stringContaining("+last"),
  ]);
});
