import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bad, checklist, good, object, phases, project } from "../support/project.ts";

function dirty(options) {
  const p = project({ files: { ".gitignore": ".env\n", "edited.md": "old\n", "staged.md": "old\n" }, ...options });
  p.write({ ".env": "KEY=1\n", "edited.md": "mine\r\n", "staged.md": "mine\n", "notes.md": "mine\n" });
  p.git("add", "staged.md");
  const look = () => [
    p.git("status", "--porcelain", "--", "*.md", ":!plan.md", ":!.claude"),
    ...[".env", "edited.md", "staged.md", "notes.md"].map(p.read),
  ];
  const before = look();
  return { ...p, expectUntouched: () => expect(look()).toEqual(before) };
}

describe("nothing lost", () => {
  test("what the user had uncommitted or staged stays so, through a commit and a rollback", async () => {
    const p = dirty({ plan: checklist("One", "Two"), agent: { T2: bad() } });
    expect((await p.work()).code).toBe(3);
    p.expectUntouched();
    expect(p.git("show", "--name-only", "--format=", "HEAD")).toBe("T1.txt\nplan.md");
  });

  test("a path that held the user's work is never committed, and the report says so", async () => {
    const p = dirty({ agent: { T1: `echo more >> edited.md; ${good}` } });
    expect((await p.work()).stdout).toMatch(/Not committed.*\n +edited\.md/);
    expect(p.git("show", "HEAD:edited.md")).toBe("old");
    expect(p.read("edited.md")).toBe("mine\r\nmore\n");
  });

  test.each(["git stash -u", "git reset --hard; git clean -fd"])(
    "work that an agent discards with %s is put back",
    async (wipe) => {
      const p = dirty({ plan: phases(2), agent: { "P1-T2": [`${wipe}; ${good}`, good], review: object("No.") } });
      const run = await p.work();
      expect(run.code, run.output).toBe(0);
      p.expectUntouched();
      expect(await p.tasks()).toEqual({ "P1-T1": "done 1 checked", "P1-T2": "done 2 checked" });
      expect(p.git("show", "--name-only", "--format=", "HEAD")).toBe("P1-T1.txt\nP1-T2.txt\nplan.md");
    },
  );

  test.each([
    ["commits", "git add -A; git commit -qm mine"],
    ["detaches HEAD", "git checkout -q --detach; git add -A; git commit -qm mine"],
    ["switches branch", "git checkout -qb other; git add -A; git commit -qm mine"],
  ])("an agent that %s has its work made uncommitted again, and its commit kept", async (_, move) => {
    const p = dirty({ agent: { T1: `${good}; ${move}` } });
    p.git("branch", "-m", "trunk");
    expect((await p.work()).code).toBe(0);
    p.expectUntouched();
    expect([p.git("branch", "--show-current"), p.commits()]).toEqual(["trunk", ["Write it"]]);
    expect(p.git("log", "--glob=refs/pawl", "--format=%s")).toContain("mine");
  });
});

test("an agent that cannot commit, and says so, has its work checked and committed for it", async () => {
  const p = project({
    agent: { T1: `${good}; echo "fatal: Unable to create '.git/index.lock': Read-only file system" >&2` },
  });
  expect([(await p.work()).code, p.calls(), p.commits()]).toEqual([0, ["work T1"], ["Write it"]]);
});

test("a repository with no commits gets its first", async () => {
  const p = project();
  rmSync(join(p.root, ".git"), { recursive: true });
  p.git("init");
  expect((await p.work()).code).toBe(0);
  expect(p.git("ls-tree", "--name-only", "HEAD")).toBe("T1.txt");
});

test.each(["> run.log", "2>&1 | tee run.log"])(
  "pawl's own output, sent into the tree with %s, is nobody's edit",
  async (redirect) => {
    const p = project({ settings: { review: "final" } });
    await p.sh(`pawl work plan.md ${redirect}`);
    expect(p.calls()).toEqual(process.platform === "linux" ? ["work T1", "review"] : expect.anything());
    expect(p.git("ls-files")).not.toContain("run.log");
  },
);
