import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const dist = resolve(process.argv[2] ?? fileURLToPath(new URL("../dist", import.meta.url)));
export const machine = `Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`;

const home = realpathSync(mkdtempSync(join(tmpdir(), "pawl-bench-")));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
writeFileSync(join(home, ".gitconfig"), "[user]\nname = Bench\nemail = bench@example.test\n[gc]\nauto = 0\n");
export const env = { HOME: home, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

/** A repository with these files in its first commit. It is removed at exit. */
export function repository(files) {
  const root = mkdtempSync(join(home, "repo-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  execFileSync("sh", ["-c", "git init -q && git add -A && git commit -qm Start"], { cwd: root, env });
  return root;
}

/** Seconds of wall time. A run that fails would be quick too, so it throws. */
export function seconds(cwd, program, ...args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${status}: ${stderr}`);
  return (performance.now() - start) / 1000;
}

export const pawl = (cwd, ...args) => seconds(cwd, process.execPath, join(dist, "pawl.js"), ...args);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Prints a figure against its bar. One that is over makes the benchmark fail. */
export function judge(name, figure, bar, detail = "") {
  console.log(`${name.padEnd(50)}${figure.toFixed(2).padStart(7)}  ${figure > bar ? "OVER" : "bar"} ${bar}  ${detail}`);
  if (figure > bar) process.exitCode = 1;
}
