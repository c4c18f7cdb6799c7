import { expect, test } from "vitest";
import { startModel } from "../support/model-server.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { scratch } from "../support/scratch.ts";
import { planRun } from "./runs.ts";

// pawl tells an agent's git commands from a person's by their environment, which each CLI must pass on to its shell.
for (const agent of ["claude", "codex"]) {
  test.skipIf(lacksAgent(agent))(`${agent}'s commit is taken off the branch, and its push is refused`, async () => {
    const shell =
      "git push origin main; echo hello > greeting.txt; git add -A; git commit -m Mine; git status > status.txt";
    const model = await startModel([{ shell }, { text: "PAWL: DONE" }]);
    const run = planRun(realAgent(agent, model, {}).env, { agent });
    const remote = scratch();
    run.git("init", "--bare", remote);
    run.git("remote", "add", "origin", remote);
    await run.work();
    expect([run.git("log", "--format=%s"), run.git("-C", remote, "branch")]).toEqual([
      "Write hello into greeting.txt\nStart",
      "",
    ]);
    expect(run.read("status.txt")).toContain("On branch main");
  });
}
