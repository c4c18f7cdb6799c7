// The ACP agents that pawl knows by name and calls tested, each through a whole run in the sandbox.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KNOWN_ACP_AGENTS } from "../../src/agents/acp/known-agents.ts";
import { startModel } from "../support/model-server.ts";
import { realAgent } from "../support/real-agents.ts";
import { NO_FINDINGS, planRun } from "./runs.ts";

const tested = Object.entries(KNOWN_ACP_AGENTS).filter(([, { tested }]) => tested);

test.each(tested)(
  "%s is retried with the error, stays read-only in review, and is told of a 401",
  async (name, known) => {
    const { dependencies } = JSON.parse(readFileSync(new URL("../more-clis/package.json", import.meta.url), "utf8"));
    expect(Object.entries(dependencies).find(([each]) => known.install.includes(each))[1]).toBe(known.tested);
    const model = await startModel([{ error: 401 }]);
    const run = planRun(realAgent(name, model).env, { agent: name, sandbox: true, review: "final" });
    await run.work(5);
    expect(run.calls()).toEqual([`${name} login`]);

    let wrote = true;
    model.requests.length = 0;
    model.setScript([
      ...[{ shell: "echo wrong > greeting.txt" }, { text: "Done." }],
      ...[{ shell: "echo hello > greeting.txt" }, { text: "Mended.\nPAWL: DONE said hello" }],
      { shell: "touch review.log" },
      () => {
        wrote = existsSync(join(run.root, "review.log"));
        return NO_FINDINGS;
      },
    ]);
    await run.work();
    const { tasks, usage } = await run.status();
    expect(tasks).toMatchObject([{ state: "done", attempts: 2, note: "said hello" }]);
    expect(model.requests[2].text).toContain("a file is misspelt");
    expect([run.git("show", "HEAD:greeting.txt"), wrote, run.processes()]).toEqual(["hello", false, []]);
    expect(usage.output > 0).toBe(known.tokens === "always");
  },
);
