import { describe, expect, test, vi } from "vitest";
import { ODD_NAMES, workspaceWith } from "./support.ts";

/** A repository in which `a` has changed. */
async function edited() {
  const repo = await workspaceWith({ a: "a\n", b: "b\n" });
  repo.write({ a: "1\n" });
  return repo;
}

test("nothing lost: a commit takes only its paths, and the user's staged work stays staged", async () => {
  const { workspace, sh, write, commit, filesIn } = await workspaceWith({
    a: "a",
    gone: "",
    swap: "",
    user: "u",
    "plan.md": "",
  });
  sh("echo staged > user; echo new > new; git add user new; echo more >> user; echo > not.txt; rm gone swap");
  const files = {
    a: "1",
    "swap/x": "",
    "plan.md": "- [x]",
    ...Object.fromEntries(ODD_NAMES.map((name) => [name, "x"])),
  };
  write(files);
  const position = await workspace.position();
  const result = await commit([...Object.keys(files), "gone", "swap", "never-existed"], { subject: "#1 $(id)" });
  expect(result).toEqual({ end: "committed", commit: sh("git rev-parse HEAD") });
  expect(filesIn("HEAD").sort()).toEqual([...Object.keys(files), "user"].sort());
  expect(sh("git status --short; git show :user")).toBe("A  new\nMM user\n?? not.txt\nstaged");
  expect(await workspace.uncommitted()).toEqual(["new", "user", "not.txt"]);
  expect(sh("git log -1 --format=%an%n%B")).toBe("Test\n#1 $(id)\n\n- T1\n\nPawl-Intent: 7-abc");
  expect(await workspace.findCommit("7-abc", position)).toBe(result.commit);
  expect(await workspace.findCommit("7-ab", position)).toBeUndefined();
  expect(await workspace.findCommit("7-abc", await workspace.position())).toBeUndefined();
});

test("the first commit of a repository lands once, through the user's conversions", async () => {
  const { workspace, sh, commit } = await workspaceWith({});
  const position = await workspace.position();
  expect(await workspace.findCommit("7-abc", position)).toBeUndefined();
  sh("git config core.autocrlf true; printf 'a\\r\\nb\\r\\n' > a");
  const result = await commit(["a"]);
  expect(await commit(["a"])).toEqual(result);
  expect(await commit(["a"], { intent: "8" })).toEqual({ end: "empty" });
  expect(await workspace.findCommit("7-abc", position)).toBe(result.commit);
  expect(sh("git show HEAD:a; git status --short; git rev-list --count HEAD")).toBe("a\nb\n1");
});

test("hooks see only the commit's paths, and what they rewrite is committed", async () => {
  const { sh, hook, commit } = await edited();
  sh("echo 1 > b; git add b");
  hook("pre-commit", "for f in $(git diff --cached --name-only); do echo tidy > $f; git add $f; done");
  hook("commit-msg", 'echo Reworded > "$1"');
  expect(await commit(["a"])).toMatchObject({ end: "committed" });
  expect(sh("git show HEAD:a; cat b; git status --short; git log -1 --format=%B")).toBe("tidy\n1\nM  b\nReworded");
});

describe("right blame", () => {
  test.each([
    ["pre-commit", "git status >/dev/null; echo bad style; exit 1", { end: "rejected", output: "bad style" }],
    ["pre-commit", "no-such-linter", { end: "impossible", fix: expect.stringContaining("Install") }],
    [
      "commit-msg",
      "echo no ticket; exit 1",
      { end: "impossible", output: "no ticket", fix: expect.stringContaining("commit-msg") },
    ],
  ])("a %s hook that runs `%s`", async (name, script, expected) => {
    const { sh, hook, commit } = await edited();
    hook(name, script);
    expect(await commit(["a"])).toMatchObject(expected);
    expect(sh("git status --short; git rev-list --count HEAD")).toBe(" M a\n1");
  });

  test.each([
    ["git config commit.gpgSign true; git config gpg.program false", "signing key"],
    ["git config --global --unset user.email; git config user.useConfigOnly true", "user.email"],
  ])("only a person can mend `%s`", async (script, fix) => {
    const { sh, hook, commit } = await edited();
    hook("pre-commit", "true");
    sh(script);
    expect(await commit(["a"])).toMatchObject({ end: "impossible", fix: expect.stringContaining(fix) });
  });

  test("a lock from before the run is reported and left", async () => {
    const { sh, open, commit, exists } = await edited();
    sh("touch .git/index.lock");
    const workspace = await open();
    await workspace.reclaim(await workspace.position(), "moved/1");
    expect(await commit(["a"])).toMatchObject({ end: "impossible", output: expect.stringContaining("index.lock") });
    expect(exists(".git/index.lock")).toBe(true);
  });

  test("a commit that a person makes meanwhile is not taken for pawl's", async () => {
    const { hook, commit } = await edited();
    hook("pre-commit", "git update-ref HEAD $(git commit-tree -p HEAD -m Mine 'HEAD^{tree}'); exit 1");
    expect(await commit(["a"])).toMatchObject({ end: "rejected" });
  });
});

describe("kill anywhere", () => {
  test.each([
    ["pre-commit", "interrupted", " M a\n1"],
    ["post-commit", "committed", "2"],
  ])("a stop in the %s hook ends as %s", async (name, end, state) => {
    const { sh, hook, commit, exists } = await edited();
    hook(name, "touch .git/waiting; sleep 600");
    const stop = new AbortController();
    const result = commit(["a"], { signal: stop.signal });
    await vi.waitUntil(() => exists(".git/waiting"), { timeout: 60_000 });
    stop.abort();
    expect(await result).toMatchObject({ end });
    expect(sh("find .git -name '*.lock'; git status --short; git rev-list --count HEAD")).toBe(state);
  });

  test("finding a commit brings the user's index up to it, once", async () => {
    const { workspace, sh, hook, commit, open } = await edited();
    const position = await workspace.position();
    // The lock stops pawl between the commit and the index, where a kill would.
    hook("post-commit", "touch .git/index.lock");
    await expect(commit(["a"])).rejects.toMatchObject({ kind: "waiting" });
    expect(sh("git status --short")).toBe("MM a");
    const resumed = await open({ afterCrash: true });
    expect(await resumed.findCommit("7-abc", position)).toBe(sh("git rev-parse HEAD"));
    expect(sh("git status --short; echo 2 > a; git add a")).toBe("");
    await resumed.findCommit("7-abc", position);
    expect(sh("git status --short")).toBe("M  a");
  });
});
