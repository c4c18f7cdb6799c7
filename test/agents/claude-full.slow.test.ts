import { describe, expect, test } from "vitest";
import { DISCOVERY, FEATURE, LESSON, PLAN } from "../support/lifecycle.ts";
import { startModel } from "../support/model-server.ts";
import { startPawl } from "../support/project.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { NO_FINDINGS, planRun } from "./runs.ts";

const CURT = { severity: "BLOCKER", location: "P1-T1.txt:1", problem: "It is curt.", fix: "Add a name." };

describe.skipIf(lacksAgent("claude"))("Claude Code", () => {
  test("takes a sentence through both gates, a failed review and a solution file", async () => {
    const model = await startModel([
      ...[{ text: DISCOVERY }, { text: PLAN }],
      ...[{ shell: "echo hello > P1-T1.txt" }, { text: "Done." }, { text: JSON.stringify({ findings: [CURT] }) }],
      ...[{ shell: "echo hello, you > P1-T1.txt" }, { text: "Done." }, NO_FINDINGS, { text: LESSON }],
    ]);
    const run = planRun(realAgent("claude", model).env, {}, "Notes.\n");
    const pawl = (...args) => startPawl(args, run).ended;

    for (const [calls, shown] of ["Depth: quick", "Verify: test -e P1-T1.txt"].entries()) {
      expect(await pawl("full", FEATURE)).toMatchObject({ code: 5, stdout: expect.stringContaining(shown) });
      expect(model.requests).toHaveLength(calls + 1);
      expect((await pawl("approve")).code).toBe(0);
    }
    const { code, output } = await pawl("full", FEATURE);
    expect(code, output).toBe(0);

    const { verdict, tasks, lesson } = JSON.parse((await pawl("status", "--json")).stdout);
    expect([verdict, tasks.map(({ evidence }) => evidence)]).toEqual(["COMPLETED", ["proven", "checked"]]);
    expect(model.requests[5].text).toContain("It is curt.");
    expect(run.git("show", "feature/add-a-greeting:P1-T1.txt")).toBe("hello, you");
    expect(run.git("show", `feature/add-a-greeting:${lesson.path}`)).toContain("A greeting needs its file");
  });
});
