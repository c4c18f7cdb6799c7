import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ADAPTERS, NAMES, replay } from "./replay.ts";

describe.each(NAMES)("%s", (agent) => {
  test("a finished task gives its reply, session, tools and usage", () => {
    const { end, reply, denials, usage, events, progress } = replay(agent, "success");
    expect({ end, reply, denials }).toEqual({ end: "replied", reply: "All done.", denials: [] });
    expect(usage).toMatchObject({ input: 3000, cached: 600, output: 150 });
    expect(usage.usd > 0).toBe(ADAPTERS[agent].reportsCost);
    expect(events.find(({ type }) => type === "session").id).toMatch(/^[\w-]{20,}$/);
    expect(progress.busy).toBe(false);
  });

  test("a resumed call counts only its own usage", () => {
    const { usage } = replay(agent, "resume", { used: replay(agent, "success").usage });
    expect(usage).toMatchObject({ input: 1000, cached: 200, output: 50 });
    expect(usage.usd ?? 0).toBeLessThan(0.006);
  });

  test("a reply that quotes errors is still a reply", () => {
    const quote = "API Error: 401 Invalid API key; usage limit reached";
    const edit = (lines) => lines.map((line) => line.replaceAll("All done.", quote));
    expect(replay(agent, "success", { edit })).toMatchObject({ end: "replied", reply: quote });
  });

  test("its result stands if it has to be ended afterwards", () => {
    expect(replay(agent, "success", { end: "aborted" }).end).toBe("replied");
  });

  test("unknown events and lines that are not JSON change nothing", () => {
    const { reply, usage } = replay(agent, "success");
    const unknown = fc.record({ type: fc.string().map((type) => `new.${type}`), data: fc.jsonValue() });
    const noise = fc.oneof(fc.string(), fc.json(), unknown.map(JSON.stringify));
    const property = fc.property(noise, (junk) => {
      const edit = (lines) => lines.flatMap((line) => [junk, line, junk]);
      expect(replay(agent, "success", { edit })).toMatchObject({ end: "replied", reply, usage });
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

const EVERYWHERE = { 401: "login", 429: "outage", 500: "outage", 529: "outage", drop: "outage" };
const FAILURES = {
  claude: {
    "no-auth": "login",
    "usage-limit": "usage-limit",
    "credit-low": "no-credit",
    timeout: "outage",
    "prompt-too-long": "out-of-context",
    "max-tokens": "out-of-context",
    "max-turns": "out-of-turns",
    "max-budget": "budget",
    refusal: "refusal",
    "perm-bypass-root": "misconfigured",
    sigterm: "crash",
  },
  codex: {
    "usage-limit": "usage-limit",
    quota: "no-credit",
    "idle-timeout": "outage",
    "conn-refused": "outage",
    "prompt-too-long": "out-of-context",
    sigterm: "crash",
  },
  pi: { "drop-clean": "outage", "overflow-mid-run": "out-of-context", sigterm: "crash" },
  gemini: {
    "usage-limit": "usage-limit",
    empty: "outage",
    "max-turns": "out-of-turns",
    "prompt-too-long": "out-of-context",
    sigterm: "crash",
  },
  opencode: { "prompt-too-long": "out-of-context" },
};

test.each(
  NAMES.flatMap((agent) =>
    Object.entries({ ...EVERYWHERE, "resume-unknown": "session-lost", ...FAILURES[agent] }).map((row) => [
      agent,
      ...row,
    ]),
  ),
)("right blame: %s %s is %s", (agent, name, kind) => {
  expect(replay(agent, name).failure).toMatchObject({ kind, error: expect.stringMatching(/\w/) });
});

test.each([
  ["claude", "background"],
  ["claude", "empty"],
  ["claude", "limit-warning"],
  ["claude", "drop-then-ok"],
  ["codex", "retry-then-ok"],
  ["pi", "retry-then-ok"],
  ["opencode", "overflow-then-ok"],
])("%s %s ends in a reply", (agent, name) => {
  expect(replay(agent, name).end).toBe("replied");
});

test.each([
  ["codex", "conn-refused"],
  ["codex", "401"],
  ["pi", "overflow-mid-run"],
  ["opencode", "prompt-too-long"],
])("%s %s is stopped, and not left to go on", (agent, name) => {
  expect(replay(agent, name).progress.stage).toBe("fatal");
});

test("a usage limit carries its reset time", () => {
  expect(replay("claude", "usage-limit").failure.retryAt).toBe(1798220160_000);
  expect(replay("codex", "usage-limit").failure.retryAt).toBe(Date.parse("2026-12-25T17:40:00Z"));
});

test("a failed or interrupted call reports what it used", () => {
  expect(replay("claude", "max-turns").usage).toEqual({ input: 2000, cached: 400, output: 100, usd: 0.01008 });
  expect(replay("pi", "sigterm", { end: "aborted" })).toMatchObject({ end: "interrupted", usage: { input: 1000 } });
});

test("both results of a call that printed two are counted", () => {
  expect(replay("claude", "background").usage.usd).toBeCloseTo(0.01512);
});

test.each(["claude", "codex", "pi", "gemini"])("%s is busy while its tool runs", (agent) => {
  // Claude Code closes the call as it shuts down.
  const edit = (lines) => lines.filter((line) => !line.includes('"tool_result"'));
  expect(replay(agent, "sigterm", { edit }).progress.busy).toBe(true);
});

test.each([
  ["claude", "perm-default", ["Write", "Bash"]],
  ["codex", "readonly", ["apply_patch"]],
  ["gemini", "perm-default", ["write_file", "run_shell_command"]],
  ["opencode", "perm-ask", ["bash"]],
])("%s names a denied tool, and the setting that allows it", (agent, name, tools) => {
  const fix = expect.stringContaining(`agent: { name: ${agent}, args: [`);
  expect(replay(agent, name).denials).toEqual(tools.map((tool) => ({ tool, fix })));
});

test.each(["claude", "codex"])("a hook's refusal is no denial in %s", (agent) => {
  expect(replay(agent, "hooks").denials).toEqual([]);
});
