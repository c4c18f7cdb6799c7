// How long a hook call takes, as a ratio to `node -e 0`. Usage: npm run build && node bench/hook.mjs [DIST]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROUNDS = 31;
const BAR = 3;

const hook = resolve(process.argv[2] ?? fileURLToPath(new URL("../dist", import.meta.url)), "hook.js");
const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-bench-")));
const env = { HOME: root, PATH: process.env.PATH };
const checks = [{ name: "test", tier: "task", run: "npm test" }];
const context = { root, planPath: "plan.md", protectedPaths: [], checks, rulePaths: [], standing: "T1 is open." };
const files = {
  ".git/pawl/hooks/context.json": JSON.stringify({ ...context, pid: process.pid }),
  "a.js": "export const a = 1;\n",
  "a.ex": "defmodule A do\n  def a(x), do: x\nend\n",
};

const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
const edit = (path) => ({ tool_name: "Edit", tool_input: { file_path: join(root, path) } });
const failure = { ...bash("npm test"), error: `Exit code 1\n${"ok\n".repeat(200)}Error: no luck` };

/** Each names what it must print, since a hook that failed open would be quick too. */
const CASES = [
  ["Session start", "SessionStart", {}, /T1 is open/],
  ["Before an edit", "PreToolUse", edit("a.js"), /^$/],
  ["Before a command", "PreToolUse", bash("cd src && npm run build 2>&1 | tail -5"), /^$/],
  ["Before a command that is denied", "PreToolUse", bash("npm test || true"), /deny/],
  ["After a command", "PostToolUse", bash("ls"), /^$/],
  ["After an edit", "PostToolUse", edit("a.js"), /^$/],
  ["After a failure", "PostToolUseFailure", failure, /has failed/],
  ["After an edit, with code rules", "PostToolUse", edit("a.ex"), /^$/],
];

function time(args, input, expected) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, env, input, encoding: "utf8" });
  if (status !== 0 || stderr || !expected.test(stdout)) throw new Error(`${args.join(" ")}: ${stdout}${stderr}`);
  return performance.now() - start;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

try {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}. Medians of ${ROUNDS} pairs.`);
  for (const [name, event, fields, expected] of CASES) {
    const input = JSON.stringify({ session_id: name, cwd: root, ...fields });
    time([hook, event], input, /^/);
    // Taken in pairs, so that a busy machine slows both sides alike.
    const pairs = Array.from({ length: ROUNDS }, () => [
      time(["-e", "0"], "", /^$/),
      time([hook, event], input, expected),
    ]);
    const ratio = median(pairs.map(([bare, call]) => call / bare));
    const [bare, call] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(0));
    console.log(
      `${name.padEnd(34)}${ratio.toFixed(2)}x  (${call} ms to ${bare} ms)${ratio > BAR ? "  over the bar" : ""}`,
    );
    if (ratio > BAR) process.exitCode = 1;
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
