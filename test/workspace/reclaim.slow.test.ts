import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gitRepo, scratch } from "../support/scratch.ts";
import { workspaceOn, workspaceWith } from "./support.ts";

const STANDING =
  "git rev-parse -q --verify HEAD || :; git branch --show-current; git ls-files -sv; git stash list --format='%H %gs'";
const CONFLICT = "git commit -qam mine; git switch -qc side HEAD~; echo side > a; git commit -qam side";

/** A user's repository with a stash, a file staged in part, and an intent to add. */
async function busy() {
  const repo = await workspaceWith({ a: "a\n", b: "b\n" });
  repo.sh(
    "git branch -m trunk/é; echo old > b; git stash -q; echo staged > a; git add a; echo more >> a; echo n > n; git add -N n",
  );
  return { ...repo, position: await repo.workspace.position(), standing: repo.sh(STANDING) };
}

describe("nothing lost", () => {
  test.each([
    ["commits", "echo w > w; git add -A; git commit -qm w"],
    ["amends", "git commit -qa --amend -m w"],
    ["stages", "git add -A"],
    ["resets", "git reset -q --hard; git gc -q --prune=now"],
    ["stashes", "git add n; git stash -qu"],
    ["drops the user's stash", "git stash clear; git gc -q --prune=now"],
    ["switches branch", "git commit -qam one; git switch -qc other; git commit -q --allow-empty -m two"],
    ["deletes the branch", "git switch -qc other; git branch -qD trunk/é"],
    ["detaches HEAD", "git switch -q --detach; git commit -qam w"],
    ["starts an orphan branch", "git checkout -q --orphan new"],
    ["stops in a merge", `${CONFLICT}; ! git merge trunk/é`],
    ["stops in a rebase", `${CONFLICT}; echo x > b; ! git rebase --autostash trunk/é`],
    ["stops in a cherry-pick", `${CONFLICT}; ! git cherry-pick trunk/é`],
    ["stops in git am", `${CONFLICT}; ! git format-patch -1 --stdout trunk/é | git am`],
    ["is killed holding a lock", "git add -A; touch .git/index.lock .git/HEAD.lock"],
  ])("git is put back after an agent that %s", async (_, script) => {
    const { workspace, agent, sh, position, standing } = await busy();
    agent(script);
    const [made, files] = [sh("git rev-parse -q --verify HEAD || :; git stash list --format=%H"), sh("cksum *")];
    expect(await workspace.reclaim(position, "moved/1")).not.toEqual([]);
    expect([sh(STANDING), sh("cksum *"), await workspace.position()]).toEqual([standing, files, position]);
    expect(sh("git status; git show :a")).toMatch(/^On branch trunk\/é\nChanges to be committed.*staged$/s);
    expect(sh("git rev-list --glob=refs/pawl").split("\n")).toEqual(
      expect.arrayContaining(made.split("\n").filter(Boolean)),
    );
    expect(await workspace.reclaim(position, "moved/1")).toEqual([]);
  });

  test("an agent that only edits and looks leaves nothing to undo", async () => {
    const { workspace, agent, position } = await busy();
    agent("echo 1 > b; touch a; git status; git diff");
    expect([await workspace.reclaim(position, "moved/1"), await workspace.movedBy(position)]).toEqual([[], "nobody"]);
  });

  test("an agent's first commit is undone", async () => {
    const { workspace, agent, sh } = await workspaceWith({});
    const position = await workspace.position();
    expect(position).toMatchObject({ head: null, branch: "main" });
    agent("echo a > a; git add a; git commit -qm first");
    expect(await workspace.movedBy(position)).toBe("agent");
    await workspace.reclaim(position, "moved/1");
    expect([await workspace.position(), sh("git status --short")]).toEqual([position, "?? a"]);
    expect(sh("git log -1 --format=%s refs/pawl/demo/moved/1^")).toBe("first");
  });

  test("a detached HEAD is detached again, and the branch that the agent went to stays", async () => {
    const { workspace, agent, sh } = await workspaceWith({ a: "a" });
    sh("git switch -q --detach");
    const position = await workspace.position();
    agent("git switch -q main; git commit -q --allow-empty -m w");
    await workspace.reclaim(position, "moved/1");
    expect([await workspace.position(), sh("git log -1 --format=%s main")]).toEqual([position, "w"]);
  });

  test("in a linked worktree, what the user does in the main one stays", async () => {
    const main = gitRepo({ a: "a" });
    const root = join(scratch(), "side");
    main.git("worktree", "add", root);
    const { workspace, agent, sh, commit } = await workspaceOn({ root, env: main.env });
    const position = await workspace.position();
    main.write({ a: "users" });
    main.git("stash");
    agent("echo 1 > a; git stash -q; echo 2 > a; git commit -qam w");
    expect(await workspace.reclaim(position, "moved/1")).toHaveLength(2);
    expect(main.git("stash", "list")).toMatch(/^stash@\{0\}: WIP on main[^\n]*$/);
    await commit(["a"]);
    expect([sh("git status --short; git log --format=%s"), main.git("log", "--format=%s")]).toEqual([
      "Do it\nStart",
      "Start",
    ]);
  });
});

test.each([
  "git commit -qam w",
  "git commit -qa --amend -m w",
  "git switch -qc b",
  "git checkout -q --detach",
  "git reset -q HEAD~",
])("the reflog tells who ran `%s`", async (script) => {
  for (const who of ["agent", "person"]) {
    const { workspace, agent, sh } = await workspaceWith({ a: "a" });
    sh("git commit -q --allow-empty -m two; echo 1 > a");
    const position = await workspace.position();
    (who === "agent" ? agent : sh)(script);
    expect(await workspace.movedBy(position)).toBe(who);
  }
});

test("an agent's git syncs its writes, and keeps the settings in the user's environment", async () => {
  const repo = gitRepo();
  const env = { ...repo.env, GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "my.key", GIT_CONFIG_VALUE_0: "mine" };
  const { agent } = await workspaceOn({ ...repo, env });
  expect(agent("git config my.key; git config core.fsync")).toMatch(/^mine\ncommitted,reference/);
});

describe("kill anywhere", () => {
  test("locks that a crash left are cleared", async () => {
    const { workspace, open, sh, commit } = await workspaceWith({ a: "a" });
    await workspace.keep("snapshots", await workspace.snapshot());
    sh(
      "echo 1 > a; cd .git; for f in index HEAD refs/heads/main refs/pawl/demo/snapshots pawl/plans/demo/git/index; do touch $f.lock; done",
    );
    const resumed = await open({ afterCrash: true });
    await resumed.keep("snapshots", await resumed.snapshot());
    expect(await commit(["a"])).toMatchObject({ end: "committed" });
    expect(sh("find .git -name '*.lock'")).toBe("");
  });

  test("the lock of a person's live commit is not", async () => {
    const { open, root, env, write, exists, sh } = await workspaceWith({ a: "a" });
    write({ a: "1" });
    const GIT_EDITOR = "touch .git/editing; read line; echo Mine >";
    const person = spawn("git", ["commit", "-a"], { cwd: root, env: { ...env, GIT_EDITOR } });
    onTestFinished(() => void person.stdin.end());
    await vi.waitUntil(() => exists(".git/editing"), { timeout: 60_000 });
    await open({ afterCrash: true });
    expect(exists(".git/index.lock")).toBe(true);
    person.stdin.end("\n");
    await once(person, "exit");
    expect(sh("git log -1 --format=%s; git status --short")).toBe("Mine");
  });
});
