import { describe, expect, test } from "vitest";
import { treePatch } from "../../src/workspace/read-only.ts";
import { gitOf } from "../../src/workspace/repository.ts";
import { workspaceWith } from "./support.ts";

const numbers = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

test("changes carry texts, renames and new lines", async () => {
  const edited = "odd\n name";
  const files = { [edited]: numbers(5), old: numbers(20), gone: "bye", mode: "m", ".gitattributes": "* -diff" };
  const { workspace, treeAfter, write } = await workspaceWith(files);
  const from = await workspace.snapshot();
  const text = "line 1\n@@ -1 +9,9 @@\nline 3\nline 5\nindex a..b\nend";
  write({ [edited]: text, added: "é\n2\n", binary: "\0", huge: "x".repeat(1024 * 1024 + 1) });
  const to = await treeAfter("mv old new; echo more >> new; rm gone; chmod +x mode");
  expect(await workspace.changes(from, to)).toEqual([
    { path: "added", status: "added", after: "é\n2\n", addedLines: [1, 2] },
    { path: "binary", status: "added", bytes: 1, addedLines: [] },
    { path: "gone", status: "deleted", before: "bye", addedLines: [] },
    { path: "huge", status: "added", bytes: 1024 * 1024 + 1, addedLines: [] },
    { path: "mode", status: "modified", before: "m", after: "m", addedLines: [] },
    {
      path: "new",
      oldPath: "old",
      status: "renamed",
      before: numbers(20),
      after: `${numbers(20)}more\n`,
      addedLines: [21],
    },
    { path: edited, status: "modified", before: numbers(5), after: text, addedLines: [2, 5, 6] },
  ]);
  expect(await workspace.changedPaths(from, to)).toEqual(
    expect.arrayContaining([
      { path: "new", status: "added" },
      { path: "old", status: "deleted" },
    ]),
  );
});

test("a patch runs none of the user's diff programs, and writes nothing", async () => {
  const { workspace, treeAfter, sh, repository, env } = await workspaceWith({
    a: "1\n",
    ".gitattributes": "* diff=own",
  });
  sh("for key in diff.external diff.own.command diff.own.textconv core.pager; do git config $key 'touch ran;'; done");
  const [from, to] = [await workspace.snapshot(), await treeAfter("git config color.ui always; echo 2 > a")];
  const disk = () => sh("find . -type f | sort | xargs cksum");
  const before = disk();
  expect(await workspace.patch(from, to)).toContain("@@ -1 +1 @@\n-1\n+2\n");
  expect(await treePatch(gitOf(repository, env), from, to, { stat: true })).toMatch(
    /^ a \| 2 \+-\n 1 file changed[^@]*$/,
  );
  expect(disk()).toBe(before);
  await expect(treePatch(gitOf(repository, env), from, "1".repeat(40), {})).rejects.toMatchObject({ kind: "usage" });
});

test("a graft takes the named paths only, as names and not as patterns", async () => {
  const { workspace, treeAfter, filesIn, exists } = await workspaceWith({ a: "a", "d/x": "x", gone: "" });
  const base = await workspace.snapshot();
  const source = await treeAfter("rm -r a d gone; echo > '*'; echo > d; echo > b");
  expect(filesIn(await workspace.graft(base, source, ["*", "d", "gone", "nowhere"]))).toEqual(["*", "a", "d"]);
  expect(exists("a")).toBe(false);
});

describe("a merge", () => {
  async function merged(ours, theirs) {
    const repo = await workspaceWith({ a: numbers(9), b: "b\n" });
    const reset = "git reset -q --hard; git clean -qfd";
    const trees = [await repo.treeAfter(ours), await repo.treeAfter(reset), await repo.treeAfter(theirs)];
    return { ...repo, reset, result: await repo.workspace.merge(...trees) };
  }
  const replace = (line) => `sed 's/line ${line}/changed/' a > t; cat t > a; rm t`;

  test.each([
    [replace(1), replace(9)],
    ["chmod +x a", replace(9)],
    ["echo 1 > c", "rm b; mkdir b; echo > b/x"],
    ["rm -f b; echo 1 > c", "rm -f b; echo 1 > c; echo > d"],
  ])("joins `%s` and `%s`", async (ours, theirs) => {
    const { result, treeAfter, reset } = await merged(ours, theirs);
    expect(result).toEqual({ tree: await treeAfter([reset, ours, theirs].join(";")) });
  });

  test.each([
    ["echo 1 > b", "echo 2 > b", "b"],
    ["rm b", "echo 2 > b", "b"],
    ["echo 1 > b", "rm b", "b"],
    ["echo 1 > c", "echo 2 > c", "c"],
    ["echo > c", "mkdir c; echo > c/x", "c/x"],
    ["mkdir c; echo > c/x", "echo > c", "c"],
    ["printf '\\0001' > b", "printf '\\0002' > b", "b"],
  ])("finds that `%s` conflicts with `%s`", async (ours, theirs, path) => {
    expect((await merged(ours, theirs)).result).toEqual({ conflicts: [path] });
  });
});

test.each([
  ["echo mine >> a", "git checkout a", "user task commit"],
  ["echo mine >> a", "git checkout a; echo theirs >> a", "user task commit"],
  ["echo mine >> a", "git stash; seq 50 90 >> a", "user task commit"],
  ["echo mine >> a", "sed s/mine/theirs/ a > t; mv t a", "user"],
  ["echo mine >> a", "seq 5 > a", "user task commit"],
  ["seq 10 39 >> a", "seq 5 > a; seq 50 90 >> a", "user task"],
  ["seq 10 39 >> a", "tail -30 a > b; seq 5 > a", "user"],
  ["seq 10 39 >> a", "head -25 a > t; mv t a", ""],
  ["echo mine >> a", "echo theirs >> a", ""],
  ["echo mine >> a", "sed 's/^/  /' a > t; mv t a", ""],
  ["echo mine > n", "git clean -fq", "user task commit"],
  ["echo mine > n", "rm n", "user task commit"],
  ["echo mine > n", "echo theirs > n", "user"],
  ["echo mine > n", "mv n m", "user"],
  ["rm a", "git checkout a", "user task commit"],
  ["head -3 a > t; mv t a", "git checkout a; echo theirs >> a", "user task commit"],
  ["chmod +x a", "git checkout a", "user task commit"],
  ["echo mine >> a", "chmod +x a", ""],
  ["true", "rm a", ""],
])("after `%s`, `%s` discards the work of: %s", async (work, script, owners) => {
  const { workspace, treeAfter, watch } = await workspaceWith({ a: "1\n2\n3\n4\n5\n" });
  const [from, to] = [await workspace.snapshot(), await treeAfter(work)];
  const { tree } = await watch(script);
  const asked = {
    user: { user: ["a", "n"], tasks: [] },
    task: { user: [], tasks: [{ id: "T1", from, to, isCommitted: false }] },
    commit: { user: [], tasks: [{ id: "T1", from, to, isCommitted: true }] },
  };
  const found = [];
  for (const [owner, earlier] of Object.entries(asked))
    if ((await workspace.discarded(to, tree, earlier)).length > 0) found.push(owner);
  expect(found.join(" ")).toBe(owners);
});

test("a later task may rewrite code and lock files, but not drop code or what no commit holds", async () => {
  const { workspace, treeAfter } = await workspaceWith({ a: "" });
  const each = (line, file) => `for i in 1 2 3 4 5 6; do echo "${line}"; done > ${file}`;
  const from = await workspace.snapshot();
  const stubs = "function f$i() { todo() }";
  const to = await treeAfter(
    `${each(stubs, "kept.js")}; ${each("def d$i(): 0", "lost.py")}; ${each("p$i 1", "yarn.lock")}`,
  );
  const after = await treeAfter(
    `${each("function f$i() { return $i }", "kept.js")}; ${each("def g$i(): 0", "lost.py")}; ${each("p$i 2", "yarn.lock")}`,
  );
  const lost = async (isCommitted, leftOut = []) => {
    const found = await workspace.discarded(to, after, {
      user: [],
      tasks: [{ id: "T1", from, to, isCommitted }],
      leftOut,
    });
    return found.map(({ path }) => path);
  };
  expect([await lost(false), await lost(true), await lost(true, ["lost.py"])]).toEqual([["lost.py"], [], ["lost.py"]]);
});
