import { expect, test } from "vitest";
import { readSettings } from "../../src/settings/read.ts";
import { configuredChecks, DEFAULT_LIMITS, limitsOf } from "../../src/settings/resolve.ts";

const CLEAN = `# For the café
agent: [claude, { command: [sh, -c, 5] }]
checks:
  task:
    format: { run: "fmt {files}", when: "*.ex" }
  phase:
    test: |
      mix compile
      mix test
limits:
  retries: 3
  idle: 1h 30m
hooks: false
`;

test("a file is read into agents, checks and limits", () => {
  const settings = readSettings(CLEAN);
  expect(settings).toMatchObject({ agent: [{ name: "claude" }, { command: ["sh", "-c", "5"] }], hooks: false });
  expect(limitsOf(settings)).toEqual({ ...DEFAULT_LIMITS, retries: 3, idle: 90 * 60_000 });
  expect(configuredChecks(settings)).toEqual([
    { name: "format", tier: "task", run: "fmt {files}", when: ["*.ex"] },
    { name: "test", tier: "phase", run: "mix compile\nmix test" },
  ]);
});

test.each([
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["lone CRs", CLEAN.replaceAll("\n", "\r")],
  ["a byte-order mark", `\uFEFF${CLEAN}`],
  ["a document marker", `---\n${CLEAN}`],
  ["no final newline", CLEAN.trimEnd()],
  ["False for false", CLEAN.replace("false", "False")],
  ["a no-break space in a comment", CLEAN.replace("For the", "For\u00a0the")],
])("with %s it reads as the clean file does", (_, text) => {
  expect(readSettings(text)).toEqual(readSettings(CLEAN));
});

test.each([undefined, "", "# Nothing yet.\n"])(
  "%j gives the defaults, and leaves the checks to be detected",
  (text) => {
    const settings = readSettings(text);
    expect([settings.review, limitsOf(settings), configuredChecks(settings)]).toEqual([
      "phase",
      DEFAULT_LIMITS,
      undefined,
    ]);
  },
);

test.each([
  ["retries: 3", "retrys: 3", /^pawl.yaml:11: unknown key "limits.retrys"/, /spelling/],
  ["  retries: 3\n  idle", "retries: 3\nidle", /^pawl.yaml:11: unknown key "retries"/, /indentation/],
  ["retries: 3", "retries: -1", /^pawl.yaml:11: limits.retries: expected 0 or more/, /settings.md/],
  ["retries: 3", "retries: three", /^pawl.yaml:11: limits.retries: expected a whole number/, /settings.md/],
  ["1h 30m", "90", /^pawl.yaml:12: limits.idle: expected a time with its unit, such as/, /settings.md/],
  ["hooks: false", "review: finally", /^pawl.yaml:13: review: expected phase, final or never/, /settings.md/],
  ["  phase:", "  lint:", /^pawl.yaml:6: unknown key "checks.lint"/, /keys from: task, phase, final/],
  ["hooks: false", "worktree: [a]", /^pawl.yaml:13: worktree: expected keys from: copy/, /settings.md/],
  ["claude,", "hal,", /^pawl.yaml:2: agent.*expected one of claude/, /settings.md/],
  ["when:", "wen:", /^pawl.yaml:5: unknown key "checks.task.format.wen"/, /spelling/],
  ['"*.ex"', "*.ex", /^pawl.yaml:5: /, /quotes/],
  [/format: .*/, "format:", /^pawl.yaml:5: checks.task.format: expected a shell command/, /settings.md/],
  [/format: .*/, "format: ! grep TODO", /^pawl.yaml:5: /, /quotes/],
  ['"fmt {files}"', "! fmt", /^pawl.yaml:5: .*bare !/, /quotes/],
  ['"*.ex"', "*.ex", /^pawl.yaml.*\.ex/, /quotes/],
  ["hooks: false", "agent: codex", /^pawl.yaml:13: .*unique/, /./],
  ["  retries", "\tretries", /^pawl.yaml:11: /, /Indent with spaces/],
  ["  retries", "\u00a0\u00a0retries", /^pawl.yaml:11: .*no-break/, /Type the spaces/],
  ["mix test", "mix\u00a0test", /^pawl.yaml:9: .*no-break/, /Type the spaces/],
  [/^/, "```yaml\n", /^pawl.yaml:1: .*Markdown fence/, /Remove/],
  [/[\s\S]*/, "claude", /^pawl.yaml:1: expected settings/, /settings.md/],
  [/^/, "#\0", /^pawl.yaml is not UTF-8/, /Save it as UTF-8/],
])("%j typed as %j is refused with the file, the line and the fix", (right, wrong, message, fix) => {
  expect(() => readSettings(CLEAN.replace(right, wrong))).toThrow(
    expect.objectContaining({
      kind: "usage",
      message: expect.stringMatching(message),
      hints: expect.arrayContaining([expect.stringMatching(fix)]),
    }),
  );
});

test.each(["'! grep a'", "|\n  ! grep a", "test ! -e a"])("the ! in %j stays in the command", (yaml) => {
  expect(readSettings(`setup: ${yaml}`).setup).toMatch(/^(test )?! /);
});

test("a file over the size limit is refused", () => {
  expect(() => readSettings("#".repeat(1_000_001))).toThrow("over the limit of 1 MB");
});

test("a value that can mean only one thing is read as meant", () => {
  const typed = "agent: [Claude, { name: CODEX }]\nreview: Never\nhooks: off\n";
  const limits = 'limits: { retries: "2", backoff: "0", idle: 10 Minutes, check: 1hr 30sec }';
  const meant = "agent: [claude, { name: codex }]\nreview: never\nhooks: false\n";
  expect(readSettings(typed + limits)).toEqual(
    readSettings(`${meant}limits: { retries: 2, backoff: 0, idle: 10m, check: 1h30s }`),
  );
  expect(readSettings('agent: { command: [Claude, "02", "no"] }\nreview: Never').agent).toEqual([
    { command: ["Claude", "02", "no"] },
  ]);
  expect(() => readSettings('limits: { retries: "1.000" }')).toThrow("expected a whole number");
});
