// What the conformance suite does not reach, one call at a time.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive } from "../../src/system/process-table.ts";
import { startModel } from "../support/model-server.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { cleanEnv, scratch, writeFiles } from "../support/scratch.ts";
import { reported } from "../system/support.ts";
import { agentIn } from "./calling.ts";

const LOST = { session: randomUUID(), used: { input: 0, cached: 0, output: 0 } };

async function real(name, steps, spec = { name }) {
  const model = await startModel(steps);
  return { model, ...(await agentIn(spec, realAgent(name, model).env)) };
}

describe.skipIf(lacksAgent("claude"))("Claude Code", () => {
  test("may not write outside the workspace, and the denial names the setting", async () => {
    const path = join(scratch(), "outside.txt");
    const { call } = await real("claude", [{ write: { path, content: "x" } }, { text: "I could not." }]);
    expect((await call()).denials).toEqual([
      { tool: "Write", fix: expect.stringContaining('"--allowedTools", "Write"') },
    ]);
    expect(() => readFileSync(path)).toThrow("ENOENT");
  });

  test("gains the tool by that setting when it works, and not when it reviews", async () => {
    const path = join(scratch(), "outside.txt");
    const steps = [{ write: { path, content: "x" } }, { shell: "touch b.txt" }, { text: "Done." }];
    const { call, model, git } = await real("claude", steps, { name: "claude", args: ["--allowedTools", "Write"] });
    await call({ role: "review" });
    expect(() => readFileSync(path)).toThrow("ENOENT");
    model.setScript(steps);
    expect((await call()).denials).toEqual([]);
    expect([readFileSync(path, "utf8"), git("status", "--short")]).toEqual(["x", "?? b.txt"]);
  });

  test("takes a prompt that starts with a slash as text", async () => {
    const { call, model } = await real("claude", [{ text: "Done." }]);
    expect((await call({ prompt: "/context is the route to add" })).reply).toBe("Done.");
    expect(model.requests[0].text).toContain("/context is the route to add");
  });

  test("stops at the spending cap", async () => {
    const { call } = await real("claude", [{ shell: "true" }]);
    expect(await call({ maxUsd: 0.008 })).toMatchObject({ failure: { kind: "budget" }, usage: { input: 2000 } });
  });
});

describe.each(["claude", "codex", "pi"])("%s", (name) => {
  test.skipIf(lacksAgent(name))("uses the model that is set, and tells when a session is gone", async () => {
    const chosen = name === "pi" ? "scripted/chosen" : "chosen";
    const { call, model } = await real(name, [{ text: "Done." }], { name, model: chosen });
    expect((await call()).end).toBe("replied");
    expect(model.requests[0].model).toBe("chosen");
    expect((await call({ resume: LOST })).failure.kind).toBe("session-lost");
  });
});

describe.skipIf(lacksAgent("opencode"))("opencode, as a second ACP agent,", () => {
  test("works, and reports its cost", async () => {
    const spec = { acp: ["opencode", "acp"], model: "scripted/scripted" };
    const { call, git, activity } = await real("opencode", [{ shell: "touch a.txt" }, { text: "Done." }], spec);
    expect(await call()).toMatchObject({ end: "replied", reply: "Done.", usage: { usd: expect.closeTo(0.0075, 4) } });
    expect([git("status", "--short"), activity.length > 0]).toEqual(["?? a.txt", true]);
  });
});

test.each([
  ["exits", "echo 'unknown option --acp' >&2; exit 2", "misconfigured"],
  ["prints something else", "echo hello; sleep 600", "stall"],
])("a program that does not speak ACP and %s fails the call", async (_, script, kind) => {
  const { call } = await agentIn({ acp: ["sh", "-c", script] });
  expect((await call({ idleMs: kind === "stall" ? 200 : 120_000 })).failure.kind).toBe(kind);
});

test("an agent that finishes and does not exit is ended, and its reply stands", async () => {
  // No real agent does this on demand.
  const env = cleanEnv();
  const result = JSON.stringify({ type: "result", subtype: "success", is_error: false, result: "Done." });
  writeFiles(env.HOME, { claude: `#!/bin/sh\necho $$ > pid\necho '${result}'\nexec sleep 600\n` });
  const { call, root } = await agentIn({ name: "claude" }, { ...env, PATH: `${env.HOME}:${env.PATH}` });
  const calling = call();
  const agent = await reported(root, "pid");
  expect(await calling).toMatchObject({ end: "replied", reply: "Done." });
  expect(isAlive(agent)).toBe(false);
});
