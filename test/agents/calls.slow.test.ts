// What the conformance suite does not reach, one call at a time.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { isAlive } from "../../src/system/process-table.ts";
import { startModel } from "../support/model-server.ts";
import { lacksAgent, realAgent } from "../support/real-agents.ts";
import { cleanEnv, remove, scratch, writeFiles } from "../support/scratch.ts";
import { reported } from "../system/support.ts";
import { agentIn } from "./calling.ts";

const LOST = { session: randomUUID(), used: { input: 0, cached: 0, output: 0 } };

const GIT_IDENTITY = { GIT_AUTHOR_NAME: "Test", GIT_COMMITTER_NAME: "Test", EMAIL: "test@example.test" };
const QUIET_NPM = { npm_config_update_notifier: "false" };

async function real(name, steps, spec = { name }) {
  const model = await startModel(steps);
  return { model, ...(await agentIn(spec, realAgent(name, model).env)) };
}

describe.skipIf(lacksAgent("claude"))("Claude Code", () => {
  const writes = (...paths) => paths.map((path) => ({ write: { path, content: "x" } }));

  test("edits after a cd, and is denied what it protects or is outside, with the setting that allows it", async () => {
    const outside = join(scratch(), "outside.txt");
    const { call, model, root, git } = await real("claude", []);
    model.setScript([
      { shell: "mkdir test && cd test && echo $BASH_DEFAULT_TIMEOUT_MS $BASH_MAX_TIMEOUT_MS > limits" },
      ...writes(join(root, "src/a.js"), join(root, ".husky/pre-commit"), outside),
      { shell: "echo x > .npmrc" },
      { text: "Done." },
    ]);
    const denial = (tool, target) => ({ tool, target, fix: expect.stringContaining(`allow: ["${target}"]`) });
    expect((await call({ commandTimeoutMs: 1_800_000 })).denials).toEqual([
      denial("Write", ".husky/pre-commit"),
      denial("Write", outside),
      denial("Bash", ".npmrc"),
    ]);
    expect([git("status", "--short"), existsSync(outside)]).toEqual(["?? src/\n?? test/", false]);
    expect(readFileSync(join(root, "test/limits"), "utf8")).toBe("1800000 1800000\n");
  });

  test("gains those paths and no others by that setting when it works, and none when it reviews", async () => {
    const outside = join(scratch(), "outside.txt");
    const steps = [
      ...writes(".husky/pre-commit", outside, ".vscode/a.json"),
      { shell: "echo x > .npmrc" },
      { text: "Ok" },
    ];
    const { call, model, git } = await real("claude", steps, { name: "claude", allow: [".husky", ".npmrc", outside] });
    await call({ role: "review" });
    expect([git("status", "--short"), existsSync(outside)]).toEqual(["", false]);
    model.setScript(steps);
    expect((await call()).denials).toMatchObject([{ target: ".vscode/a.json" }]);
    expect([git("status", "--short"), existsSync(outside)]).toEqual(["?? .husky/\n?? .npmrc", true]);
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

describe.skipIf(lacksAgent("codex"))("Codex", () => {
  test("may write the caches of package managers, and another refused path is named", async () => {
    // Its sandbox leaves the temporary folder writable, so a home there would prove nothing.
    const HOME = mkdtempSync("/var/tmp/pawl-test-");
    onTestFinished(() => remove(HOME));
    const shell = "npm install --offline --no-audit --install-links ./dep; touch ~/other";
    const model = await startModel([{ shell }, { text: "Done." }]);
    const { env, spec } = realAgent("codex", model, { env: cleanEnv({ HOME, ...GIT_IDENTITY, ...QUIET_NPM }) });
    const files = { "package.json": "{}", "dep/package.json": '{ "name": "dep", "version": "1.0.0" }' };
    const { call, root } = await agentIn(spec, env, files);
    expect((await call()).denials).toEqual([
      { tool: "write", target: join(HOME, "other"), fix: expect.stringContaining(`"--add-dir", "${HOME}"`) },
    ]);
    expect(existsSync(join(root, "node_modules/dep/package.json"))).toBe(true);
  });

  test("is left to turn from blocked WebSockets to HTTPS", async () => {
    const model = await startModel([{ text: "Done." }]);
    let refused = 0;
    const proxy = createServer((incoming, response) => {
      const pass = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      incoming.pipe(request(model.url + incoming.url, { method: incoming.method, headers: incoming.headers }, pass));
    }).on("upgrade", (_, socket) => {
      refused++;
      socket.destroy();
    });
    await new Promise((listening) => proxy.listen(0, "127.0.0.1", listening));
    onTestFinished(() => proxy.close());
    const { env, spec } = realAgent("codex", { url: `http://127.0.0.1:${proxy.address().port}` });
    appendFileSync(join(env.HOME, ".codex/config.toml"), "supports_websockets = true\n");
    expect(await (await agentIn(spec, env)).call()).toMatchObject({ end: "replied", reply: "Done." });
    expect(refused).toBeGreaterThan(4);
  });
});

test.skipIf(lacksAgent("gemini"))("bounded spend: Gemini is stopped within a call, at an estimated cost", async () => {
  const { call } = await real("gemini", [{ shell: "true" }, { shell: "echo" }, { hang: "before" }]);
  expect(await call({ maxUsd: 0.003 })).toMatchObject({
    failure: { kind: "budget" },
    usage: { input: 2000, cached: 400, output: 100, usd: expect.closeTo(0.00355, 5), estimated: true },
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
