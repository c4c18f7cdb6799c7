import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createAgent, detectAgent } from "../../src/agents/create.ts";
import { cleanEnv, writeFiles } from "../support/scratch.ts";
import { supervised } from "../system/support.ts";
import { agentIn } from "./calling.ts";

const shell = (script, more) => agentIn({ command: ["sh", "-c", script], ...more });

describe("a command agent", () => {
  test("gets the prompt, the folder and the variables, and stdout is its reply", async () => {
    const script = 'cat; echo; pwd; echo "$PAWL_TASK $PAWL_MODEL $0"; echo noise >&2';
    const { call, root, log } = await shell(script, { model: "small", args: ["$(extra)"] });
    const result = await call({ prompt: "/é $HOME", env: { PAWL_TASK: "T1" } });
    expect(result).toEqual({ end: "replied", reply: `/é $HOME\n${root}\nT1 small $(extra)\n`, denials: [] });
    expect(readFileSync(log, "utf8")).toContain("noise");
  });

  test.each([
    ["echo 'HTTP 429' >&2; exit 1", "outage"],
    ["echo 'Invalid API key' >&2; exit 1", "login"],
    ["echo 'HTTP 429'; exit 1", "crash"],
    ["no-such-program", "missing-program"],
    ["kill -SEGV $$", "crash"],
  ])("right blame: `%s` is %s", async (script, kind) => {
    const { call } = await shell(script);
    expect((await call()).failure).toMatchObject({ kind, error: expect.stringMatching(/\w/) });
  });

  test("that exits 0 has replied, whatever its stderr says", async () => {
    expect(await (await shell("echo 'HTTP 401' >&2")).call()).toMatchObject({ end: "replied", reply: "" });
  });

  test("is ended at its limits, or when asked", async () => {
    const { call } = await shell("sleep 600");
    expect((await call({ idleMs: 50 })).failure.kind).toBe("stall");
    expect((await call({ timeoutMs: 50 })).failure.kind).toBe("out-of-time");
    expect((await call({ signal: AbortSignal.timeout(50) })).end).toBe("interrupted");
  });

  test("that is missing says how to mend that", async () => {
    const { agent, call } = await agentIn({ command: ["./agent.sh"] });
    const fix = expect.stringContaining("Install ./agent.sh");
    expect(await agent.inspect()).toEqual({ installed: false, fix });
    expect((await call()).failure).toMatchObject({ kind: "missing-program", fix });
  });
});

describe("an installation", () => {
  /** Only `--version` is run here, so a script can stand for a release that is not installed. */
  async function inspected(name, version, { variables = {}, files = {} } = {}) {
    const { supervisor, dir } = supervised();
    writeFiles(dir, { [`bin/${name}`]: `#!/bin/sh\necho "${name} ${version}"\n`, ...files });
    const env = { HOME: dir, PATH: `${dir}/bin`, ...variables };
    expect(detectAgent(env, dir)).toBe(name);
    return (await createAgent({ name }, { supervisor, env, root: dir, dir })).inspect();
  }

  test("of an untested version, or with no login, warns", async () => {
    const warnings = [expect.stringContaining("codex 9.0.1 is not tested"), expect.stringContaining("codex login")];
    expect(await inspected("codex", "9.0.1")).toMatchObject({ installed: true, version: "9.0.1", warnings });
  });

  test("says whether a key or a subscription is billed", async () => {
    const files = { ".claude.json": '{"oauthAccount":{}}' };
    expect((await inspected("claude", "2.1.0", { files })).billing).toContain("subscription");
    const variables = { ANTHROPIC_API_KEY: "dummy" };
    const report = await inspected("claude", "2.1.0", { files, variables });
    expect(report).toMatchObject({ billing: "the API key in ANTHROPIC_API_KEY", warnings: [] });
  });

  test("that is missing names its package", async () => {
    const { agent, root } = await agentIn({ name: "gemini" });
    expect(detectAgent(cleanEnv(), root)).toBeUndefined();
    expect((await agent.inspect()).fix).toContain("npm install -g @google/gemini-cli");
  });
});
