import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bad, checklist, good, object, phases, project } from "../support/project.ts";

function dirty(options) {
  const p = project({
    files: { ".gitignore": ".env\n", "edited.md": "old\n", "staged.md": "old\n", "theirs.txt": "old\n" },
    ...options,
  });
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
  test("what the user had uncommitted or staged stays so, through a commit and a rollback; a task's edit to it is withheld", async () => {
    const p = dirty({
      plan: checklist("One", "Two"),
      agent: {
        T1: `echo more >> theirs.txt; ${good}; echo "fatal: Unable to create '.git/index.lock': Read-only file system" >&2`,
        T2: bad(),
      },
    });
    p.write({ "theirs.txt": "mine\r\n" });
    expect(await p.work()).toMatchObject({ code: 3, stdout: expect.stringMatching(/Not committed.*\n +theirs\.txt/) });
    p.expectUntouched();
    expect([p.git("show", "HEAD:theirs.txt"), p.read("theirs.txt")]).toEqual(["old", "mine\r\nmore\n"]);
    // The agent could not commit, and said so. Its work is checked and committed for it.
    expect([(await p.tasks()).T1, p.commits()]).toEqual(["done 1 checked", ["One"]]);
    expect(p.git("show", "--name-only", "--format=", "HEAD")).toBe("T1.txt\nplan.md");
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

  test("an agent that commits, detaches HEAD or switches branch has its work made uncommitted again, and its commit kept", async () => {
    const after = (move) => `${good}; ${move}; git add -A; git commit -qm "mine $PAWL_TASK"`;
    const p = dirty({
      plan: checklist("One", "Two", "Three"),
      agent: { T1: after(":"), T2: after("git checkout -q --detach"), T3: after("git checkout -qb other") },
    });
    p.git("branch", "-m", "trunk");
    expect((await p.work()).code).toBe(0);
    p.expectUntouched();
    expect([p.git("branch", "--show-current"), p.commits()]).toEqual(["trunk", ["One", "Two", "Three"]]);
    const kept = p.git("log", "--glob=refs/pawl", "--format=%s").split("\n");
    expect(kept).toEqual(expect.arrayContaining(["mine T1", "mine T2", "mine T3"]));
  });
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
