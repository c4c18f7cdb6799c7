import { closeSync, openSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../src/system/environment.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { workspaceWith } from "./support.ts";

/** An environment in which the real git does this many writes, and from then on every git is killed as it starts. */
function dyingAfter(writes, env) {
  const dir = scratch();
  const git = `#!/bin/sh
    [ $(wc -l < ${dir}/writes) -ge ${writes} ] && kill -9 $$
    case " $* " in
      *" update-ref "*|*" symbolic-ref -m "*|*" stash "*|*" update-index "*|*" checkout-index "*|*" commit "*)
        echo >> ${dir}/writes
    esac
    exec ${findProgram("git", env, dir)} "$@"`;
  writeFiles(dir, { git, writes: "" });
  return { ...env, PATH: dir + delimiter + env.PATH };
}

test("kill anywhere: a reclaim, a restore and a commit that are cut short end as unbroken ones do", async () => {
  const outcomes = [];
  for (let writes = 1, wasCut = true; wasCut; writes++) {
    const { workspace, open, env, sh, agent, treeAfter } = await workspaceWith({ a: "a", b: "b", user: "u" });
    const good = await treeAfter("echo staged > user; git add user; echo work > a; echo work > new");
    const position = await workspace.position();
    agent("git commit -qam w; git switch -qc side; git stash -qu; rm b; mkdir b; echo > b/x");
    const bad = await workspace.snapshot();
    const request = { intent: "1", subject: "Work", body: "", paths: ["a", "new"], log: join(scratch(), "log") };
    const steps = [
      (each) => each.reclaim(position, "moved"),
      (each) => each.restore(bad, good, "undo"),
      async (each) => {
        if (await each.findCommit("1", position)) return;
        await each.commit({ ...request, timeoutMs: 120_000, signal: new AbortController().signal });
      },
    ];
    const finish = async (each) => {
      for (; steps[0]; steps.shift()) await steps[0](each);
    };
    await finish(await open({ env: dyingAfter(writes, env) })).catch((error) =>
      expect(error.message).toMatch(/killed/i),
    );
    wasCut = steps.length > 0;
    await finish(await open({ afterCrash: true }));
    outcomes.push([await workspace.snapshot(), sh("git status -sb; git log --format=%s; git stash list")]);
    expect(outcomes.at(-1)).toEqual([good, "## main\nM  user\nWork\nStart"]);
    expect(sh("git log --glob=refs/pawl --format='%T %s'")).toMatch(bad);
  }
  expect(outcomes.length).toBeGreaterThan(8);
});

test("a lock that some other program has open is left", async () => {
  const { open, root, exists } = await workspaceWith({ a: "a" });
  const file = openSync(join(root, ".git/index.lock"), "wx");
  await open({ afterCrash: true }).finally(() => closeSync(file));
  expect(exists(".git/index.lock")).toBe(true);
});
