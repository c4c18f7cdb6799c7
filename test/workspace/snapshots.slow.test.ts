import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gitRepo, scratch, writeFiles } from "../support/scratch.ts";
import { ODD_NAMES, workspaceOn, workspaceWith } from "./support.ts";

describe("a snapshot", () => {
  test("holds tracked and untracked files, and leaves the user's index as it is", async () => {
    const { workspace, sh, write, filesIn, root } = await workspaceWith({
      a: "a",
      "plan.md": "p",
      ".gitignore": "*.log",
    });
    write({ b: "b", "x.log": "", ".claude/plans/demo/progress.md": "", ".claude/other": "", "kept.log": "" });
    sh("git add -f kept.log; mkfifo pipe");
    const index = readFileSync(join(root, ".git/index"));
    const tree = await workspace.snapshot();
    expect(filesIn(tree)).toEqual([".claude/other", ".gitignore", "a", "b", "kept.log"]);
    expect(await Promise.all([workspace.snapshot(), workspace.snapshot()])).toEqual([tree, tree]);
    expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  });

  test("sees an edit of the same size in the same instant, even to a file marked assume-unchanged", async () => {
    const { treeAfter, sh } = await workspaceWith({ a: "0" });
    sh("git update-index --assume-unchanged a");
    for (const digit of "1234") expect(sh(`git show ${await treeAfter(`printf ${digit} > a`)}:a`)).toBe(digit);
  });

  test("works with no commit, no identity and SHA-256", async () => {
    const repo = gitRepo();
    rmSync(join(repo.root, ".git"), { recursive: true });
    repo.git("init", "--object-format=sha256");
    const { workspace, treeAfter, exists } = await workspaceOn({ ...repo, env: { ...repo.env, HOME: scratch() } });
    const empty = await workspace.snapshot();
    await workspace.restore(await treeAfter("echo > a"), empty, "undo");
    expect(exists("a")).toBe(false);
  });

  test("recovers when git gc took the objects of the last one, or its index is damaged", async () => {
    const { treeAfter, sh, open, workspace, dir } = await workspaceWith({ a: "a" });
    const tree = await treeAfter("echo b > b; touch -t 202001010000 b");
    sh("git gc -q --prune=now");
    expect(await workspace.has(tree)).toBe(false);
    expect(await (await open()).snapshot()).toBe(tree);
    writeFiles(dir, { "git/index": "torn" });
    expect(await (await open()).snapshot()).toBe(tree);
    expect(sh(`git show ${tree}:b`)).toBe("b");
  });
});

describe("nothing lost", () => {
  test("a ref keeps all that it ever held, under any name", async () => {
    const { workspace, treeAfter, sh } = await workspaceWith({ a: "a" }, { slug: ".my plan" });
    const trees = [await treeAfter("echo 1 > b"), await treeAfter("echo 2 > b")];
    let ref;
    for (const tree of [...trees, trees[1]]) ref = await workspace.keep("blocked/T1: a..b?.lock", tree);
    sh("git gc -q --prune=now");
    expect(ref).toMatch(/^refs\/pawl\/%2emy%20plan\/blocked\/T1/);
    expect(sh(`git log --reverse --format=%T '${ref}'`).split("\n")).toEqual(trees);
  });

  test("a restore gives back the same bytes, whatever git would convert", async () => {
    const attributes = "* text=auto\n*.up filter=up\n*.id ident\n*.u16 working-tree-encoding=UTF-16\n";
    const { workspace, treeAfter, sh, write, read } = await workspaceWith({ ".gitattributes": attributes });
    sh("git config core.autocrlf true; git config filter.up.clean 'tr a-z A-Z'");
    const files = { mixed: "a\r\nb\n", lf: "a\n", "x.up": "low", "x.id": "$Id: 1 $", "x.u16": "odd", bin: "\0\r\n" };
    write(files);
    const before = await workspace.snapshot();
    await workspace.restore(await treeAfter("rm mixed lf x.* bin"), before, "undo");
    for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);
  });

  test("a restore handles odd names, modes, links, and files that became folders", async () => {
    const files = {
      ...Object.fromEntries(ODD_NAMES.map((name) => [name, name])),
      "d/x": "x",
      "e/x": "x",
      f: "f",
      run: "#!",
    };
    const { workspace, treeAfter, sh, read, exists } = await workspaceWith(files);
    const outside = scratch();
    writeFiles(outside, { x: "outside" });
    const before = await treeAfter("ln -s nowhere link");
    const changed = await treeAfter(
      `rm -r ./*; echo > d; ln -s ${outside} e; mkdir -p f/g new/deep; echo > f/g/h; echo > new/deep/n; printf '#!' > run; echo > link`,
    );
    await workspace.restore(changed, before, "undo");
    expect(await workspace.snapshot()).toBe(before);
    for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);
    expect(sh("test -x run; readlink link; git status --short")).toBe("nowhere\n?? link");
    expect([exists("new"), readFileSync(join(outside, "x"), "utf8")]).toEqual([false, "outside"]);
    expect(sh("git rev-parse 'refs/pawl/demo/undo^{tree}'")).toBe(changed);
  });

  test.runIf(process.platform === "linux")("a name that is not UTF-8 survives the ledger's JSON", async () => {
    const { workspace, treeAfter, sh } = await workspaceWith({ a: "a" });
    const empty = await workspace.snapshot();
    const full = await treeAfter(`echo x > "$(printf 'caf\\351')"`);
    const paths = JSON.parse(JSON.stringify((await workspace.changedPaths(empty, full)).map(({ path }) => path)));
    expect(await workspace.graft(empty, full, paths)).toBe(full);
    await workspace.restore(full, empty, "undo");
    expect(sh("ls")).toBe("a");
  });

  test("a restore touches only the paths that differ, and finishes one that was cut short", async () => {
    const { workspace, treeAfter, sh } = await workspaceWith({ a: "a", b: "b", other: "o" });
    const before = await workspace.snapshot();
    const changed = await treeAfter("echo 1 > a; echo 1 > b; echo 1 > c; echo 1 > d");
    sh("printf a > a; rm b c; printf mine > other");
    await workspace.restore(changed, before, "undo");
    await workspace.restore(changed, before, "undo");
    expect(sh("cat *")).toBe("abmine");
  });

  test("what was ignored stays out of reach when .gitignore is edited, until a person tracks it", async () => {
    const { workspace, treeAfter, write, read, filesIn, open, commit, sh } = await workspaceWith({
      ".gitignore": ".env\ndeps/\n*.log\n",
    });
    write({ ".env": "secret", "deps/x": "x", "logs/a.log": "" });
    const before = await workspace.snapshot();
    const exposed = await treeAfter("rm .gitignore; echo > deps/y; echo > logs/README");
    expect(filesIn(exposed)).toEqual(["logs/README"]);
    expect(await (await open()).snapshot()).toBe(exposed);
    expect(await commit([".env", "deps/x"])).toEqual({ end: "empty" });
    await workspace.restore(exposed, before, "undo");
    expect([read(".env"), read("deps/x"), read("logs/a.log")]).toEqual(["secret", "x", ""]);
    sh("rm .gitignore; git add deps/x");
    expect(filesIn(await workspace.snapshot())).toEqual(["deps/x", "deps/y"]);
  });

  test("a file that an agent ignores and overwrites still comes back", async () => {
    const { workspace, treeAfter, read } = await workspaceWith({ a: "a" });
    const before = await treeAfter("printf mine > notes");
    await workspace.restore(await treeAfter("echo notes > .gitignore; echo theirs > notes"), before, "undo");
    expect(read("notes")).toBe("mine");
  });

  test("work that an undone attempt had ignored is still committed", async () => {
    const { workspace, treeAfter, commit, filesIn } = await workspaceWith({ ".gitignore": ".env\n" });
    const before = await treeAfter("mkdir lib; echo > lib/a; echo > lib/.env");
    await workspace.restore(await treeAfter("echo lib/ > .gitignore"), before, "undo");
    expect(filesIn(await treeAfter("echo > lib/b; rm .gitignore"))).toEqual(["lib/a", "lib/b"]);
    await commit(["lib/a", "lib/b", "lib/.env"]);
    expect(filesIn("HEAD")).toEqual([".gitignore", "lib/a", "lib/b"]);
  });

  test.each([
    ["x", "rm x; mkdir x; echo secret > x/.env", "x/.env"],
    ["d.env/x", "rm -r d.env; echo secret > d.env", "d.env"],
  ])("a restore of %s refuses to remove an ignored file in its way", async (path, script, ignored) => {
    const { workspace, treeAfter, write, read, sh } = await workspaceWith({ a: "a" });
    write({ [path]: "x" });
    const before = await workspace.snapshot();
    const changed = await treeAfter(`echo '*.env' > .gitignore; ${script}`);
    await expect(workspace.restore(changed, before, "undo")).rejects.toMatchObject({ kind: "waiting" });
    expect([read(ignored), await workspace.snapshot()]).toEqual(["secret\n", changed]);
    sh(`rm ${ignored}`);
    await workspace.restore(changed, before, "undo");
    expect(await workspace.snapshot()).toBe(before);
  });

  test("any layout is restored from any other", async () => {
    const { workspace, sh } = await workspaceWith({ "a/b": "tracked" });
    const path = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
    const maker = fc.constantFrom("echo 1 >", "echo 2 >", "ln -s ../b", "install -m 755 /dev/null");
    const layout = fc.array(fc.tuple(maker, path), { maxLength: 4 });
    const listing = () =>
      sh("find . -name .git -prune -o ! -type d -print | sort | xargs ls -ldF | cut -c1-4; grep -r . a b || :");
    const lay = (entries) => {
      const apart = entries.filter(
        ([, one], at) => !entries.slice(0, at).some(([, other]) => one.startsWith(other) || other.startsWith(one)),
      );
      sh(
        ["rm -rf a b; echo > z", ...apart.map(([make, file]) => `mkdir -p $(dirname ${file}); ${make} ${file}`)].join(
          ";",
        ),
      );
      return workspace.snapshot();
    };
    const property = fc.asyncProperty(layout, layout, async (first, second) => {
      const [before, seen] = [await lay(first), listing()];
      await workspace.restore(await lay(second), before, "undo");
      expect([await workspace.snapshot(), listing()]).toEqual([before, seen]);
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
  });
});

describe("a commit's tree", () => {
  test("equals the snapshot of its checkout, with converted line endings and less pawl's files", async () => {
    const { workspace, treeAfter, sh } = await workspaceWith({
      ".gitattributes": "* text eol=crlf",
      a: "a\r\n",
      b: "b\r\n",
      "plan.md": "",
    });
    const [head, clean] = [sh("git rev-parse HEAD"), await workspace.snapshot()];
    const dirty = await treeAfter("echo 1 > a; rm b; echo > c");
    expect(await workspace.graft(dirty, head, ["a", "b", "c", "plan.md"])).toBe(clean);
  });

  test("leaves out what a sparse checkout does, and a commit keeps it", async () => {
    const { workspace, treeAfter, sh, commit, filesIn } = await workspaceWith({ "in/a": "a", "out/b": "b" });
    const tree = await treeAfter("git sparse-checkout set --sparse-index in");
    expect(filesIn(tree)).toEqual(["in/a"]);
    const position = await workspace.position();
    sh("echo 1 > in/a; git commit -qam Agent");
    await workspace.reclaim(position, "moved");
    await commit(["in/a"]);
    expect([filesIn("HEAD"), sh("git status --short; git rev-list --count HEAD")]).toEqual([["in/a", "out/b"], "2"]);
  });
});
