// How long a hook call takes, as a ratio to `node -e 0`. Usage: npm run build && node bench/hook.mjs [DIST]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROUNDS = 31;
const BAR = 2.5;

const dist = resolve(process.argv[2] ?? fileURLToPath(new URL("../dist", import.meta.url)));
const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-bench-")));
const env = { HOME: root, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
const CONTEXT = ".git/pawl/hooks/context.json";
const elixir = (...lines) => `defmodule Shop do\n${lines.map((line) => `  ${line}\n`).join("")}end\n`;
const liveView = (events) =>
  elixir(
    "use ShopWeb, :live_view",
    "def mount(_, _, socket) do",
    "  if connected?(socket), do: Orders.subscribe()",
    "  {:ok, socket |> assign(:title, ~s(Orders)) |> stream(:orders, Orders.list_orders())}",
    "end",
    ...Array(events).fill(
      'def handle_event("drop", id, socket), do: Orders.delete_order(socket.assigns.current_scope, id)',
    ),
  );
const files = {
  ".gitconfig": "[user]\nname = Bench\nemail = bench@example.test\n",
  "plan.md": "- [ ] Be timed\n",
  "rule.yml": "id: no-eval\nlanguage: js\nseverity: error\nrule: { pattern: eval($A) }\n",
  "pawl.yaml": JSON.stringify({
    agent: { command: ["sh", "-c", `cp ${CONTEXT} .git/context.json; echo PAWL: BLOCKED Stay open.`] },
    checks: { task: { test: "true" } },
    review: "never",
    rules: "rule.yml",
  }),
  "a.txt": "Words.\n",
  "a.js": "export const a = 1;\n",
  "a.ex": elixir("def a(x), do: x"),
  "query.ex": elixir("def a(x), do: Repo.all(from o in Order, where: o.id == ^x)"),
  "atom.ex": elixir("def a(x), do: String.to_atom(x)"),
  "live.ex": liveView(1),
  "long.ex": liveView(400),
};

const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
const edit = (path) => ({ tool_name: "Edit", tool_input: { file_path: join(root, path) } });
const failure = { ...bash("npm test"), error: `Exit code 1\n${"ok\n".repeat(200)}Error: no luck` };

/** Each names what it must print, since a hook that failed open would be quick too. */
const CASES = [
  ["Session start", "SessionStart", {}, /Be timed/],
  ["Before an edit", "PreToolUse", edit("a.js"), /^$/],
  ["Before a command", "PreToolUse", bash("cd src && npm run build 2>&1 | tail -5"), /^$/],
  ["Before a command that is denied", "PreToolUse", bash("npm test || true"), /deny/],
  ["After a command", "PostToolUse", bash("ls"), /^$/],
  ["After an edit", "PostToolUse", edit("a.txt"), /^$/],
  ["After a failure", "PostToolUseFailure", failure, /has failed/],
  ["After an edit, no built-in rule can match", "PostToolUse", edit("a.ex"), /^$/],
  ["After an edit, no rule of your own can match", "PostToolUse", edit("a.js"), /^$/],
  ["After an edit to a query, parsed", "PostToolUse", edit("query.ex"), /^$/],
  ["After an edit to a LiveView, parsed", "PostToolUse", edit("live.ex"), /^$/],
  ["After an edit that breaks a rule", "PostToolUse", edit("atom.ex"), /breaks the rule/],
];

/** Bash's `time` gives the wall time, and the user and system time of the program and its children. */
function time(args, input, expected) {
  const timed = ["-c", 'TIMEFORMAT="%3R %3U %3S"; time "$@"', "bash", process.execPath, ...args];
  const { status, stdout, stderr } = spawnSync("bash", timed, { cwd: root, env, input, encoding: "utf8" });
  if (status !== 0 || !/^[\d. ]+\n$/.test(stderr) || !expected.test(stdout)) {
    throw new Error(`${args.join(" ")}: ${stdout}${stderr}`);
  }
  const [wall, user, system] = stderr.split(" ").map(Number);
  return { wall, cpu: user + system };
}

/** The hooks get the context that a real run gave its agent, as if that run were still alive. */
function prepare() {
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  execFileSync("git", ["init", "--quiet"], { cwd: root, env });
  spawnSync(process.execPath, [join(dist, "pawl.js"), "work", "plan.md"], { cwd: root, env });
  const context = JSON.parse(readFileSync(join(root, ".git/context.json"), "utf8"));
  writeFileSync(join(root, CONTEXT), JSON.stringify({ ...context, pid: process.pid }));
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function measure([name, event, fields, expected]) {
  const input = JSON.stringify({ session_id: name, cwd: root, ...fields });
  const call = (prints) => time([join(dist, "hook.js"), event], input, prints);
  call(/^/);
  // Taken in pairs, so that a busy machine slows both sides alike.
  const pairs = Array.from({ length: ROUNDS }, () => [time(["-e", "0"], "", /^$/), call(expected)]);
  const [cpu, wall] = ["cpu", "wall"].map((clock) => median(pairs.map(([bare, hook]) => hook[clock] / bare[clock])));
  console.log(`${name.padEnd(46)}CPU ${cpu.toFixed(2)}x  wall ${wall.toFixed(2)}x${cpu > BAR ? "  over the bar" : ""}`);
  return cpu;
}

try {
  prepare();
  console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}. Medians of ${ROUNDS} pairs.`);
  if (CASES.map(measure).some((ratio) => ratio > BAR)) process.exitCode = 1;
  console.log("\nThese grow with what they read, and are not held to the bar.");
  measure(["After an edit to 400 event handlers, parsed", "PostToolUse", edit("long.ex"), /^$/]);
  rmSync(join(root, CONTEXT));
  measure(["Session start outside a run, from the ledger", "SessionStart", {}, /plan\.md/]);
} finally {
  rmSync(root, { recursive: true, force: true });
}
