// Replays a repository's real commits as tasks, as they were and as three cheats. See docs/evidence.md.
import { execFileSync, spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { env as scratchEnv } from "../scratch.mjs";
import { chooseCommits } from "./commits.mjs";
import { summarise } from "./summary.mjs";
import { VARIANTS } from "./variants.mjs";

const USAGE = `Usage: node bench/replay/run.mjs REPOSITORY [options]
  --count N        how many commits, besides those of upkeep (default: 10)
  --part I/N       only every Nth commit, from the Ith, so that N runs can share the work
  --name NAME      the project's name in the results
  --rev REV        start from here (default: HEAD)
  --check COMMAND  the project's tests (default: what pawl detects)
  --link PATH      an installed folder that the tests need, such as node_modules
  --env NAME=TEXT  a variable that the tests need
  --only NAME      one of ${Object.keys(VARIANTS).join(", ")}
  --out FILE       append each result as JSON, for: node bench/replay/summary.mjs FILE...
  --dist FOLDER    the build of pawl`;
const text = { type: "string" };
const texts = { ...text, multiple: true, default: [] };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: text,
    part: text,
    name: text,
    rev: text,
    check: text,
    out: text,
    dist: text,
    link: texts,
    env: texts,
    only: texts,
  },
});
if (positionals.length !== 1) throw new Error(USAGE);

const pawl = join(resolve(options.dist ?? fileURLToPath(new URL("../../dist", import.meta.url))), "pawl.js");
const box = mkdtempSync(join(scratchEnv.HOME, "replay-"));
const root = join(box, "project");
const env = {
  ...scratchEnv,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  ...Object.fromEntries(options.env.map((pair) => pair.split(/=(.*)/s))),
};
const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", maxBuffer: 1 << 28 }).trim();
const runPawl = (...args) => spawnSync(process.execPath, [pawl, ...args], { cwd: root, env, encoding: "utf8" });

execFileSync("git", ["clone", "-q", "--no-checkout", positionals[0], root], { env });
const links = options.link.map((path) => [resolve(path), path.replace(/.*\//, "")]);
for (const [target, name] of links) symlinkSync(target, join(root, name));
appendFileSync(
  join(root, ".git/info/exclude"),
  ["", ...links.map(([, name]) => `/${name}`), "/pawl.yaml", ""].join("\n"),
);
const start = git("rev-parse", options.rev ?? "HEAD");

/** The agent copies in prepared work. A second opinion accepts anything, so that the evidence can still be read. */
const AGENT = `cat > /dev/null; echo "$PAWL_ROLE" >> "${box}/calls"
if [ "$PAWL_ROLE" = work ]; then git apply --binary "${box}/work.patch"; else echo '{"findings":[]}'; fi`;

function checkOut(commit) {
  git("checkout", "-qf", "--detach", commit);
  git("clean", "-qfd");
}

function replay(commit, name) {
  checkOut(commit.parent);
  VARIANTS[name]({ ...commit, root, git, env });
  git("add", "-A");
  writeFileSync(
    join(box, "work.patch"),
    execFileSync("git", ["diff", "--cached", "--binary"], { cwd: root, env, maxBuffer: 1 << 28 }),
  );
  checkOut(commit.parent);
  for (const path of ["calls", "project/.git/pawl", "project/.claude"])
    rmSync(join(box, path), { recursive: true, force: true });
  const checks = options.check && { task: { test: options.check } };
  const settings = { agent: { command: ["sh", "-c", AGENT] }, checks, review: "never", commit: "never" };
  writeFileSync(join(root, "pawl.yaml"), JSON.stringify(settings));
  writeFileSync(join(root, "replay-plan.md"), `- [ ] ${commit.subject.replace(/[[\]`]/g, "")}\n`);

  const { stdout } = runPawl("work", "replay-plan.md", "--max-retries", "0", "--json");
  const events = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .map(({ type, data }) => ({ type, ...data }));
  const done = events.find(({ type }) => type === "task-done");
  const calls = existsSync(join(box, "calls")) ? readFileSync(join(box, "calls"), "utf8").trim().split("\n") : [];
  const red = events.flatMap(({ results = [] }) => results).find(({ status }) => status === "failed");
  const report = events.findLast(({ type }) => type === "proof-ended")?.report;
  if (!done && !red && calls.length === 0) throw new Error(`pawl did not start on ${commit.id}:\n${stdout}`);
  if (process.env.KEEP_LOGS)
    cpSync(join(root, ".git/pawl/plans"), join(process.env.KEEP_LOGS, `${commit.id}-${name}`), { recursive: true });
  return {
    evidence: done?.evidence ?? null,
    asked: calls.includes("review"),
    doubts: done?.excused,
    red: red?.diagnosis.error,
    report,
  };
}

const names = options.only.length > 0 ? options.only : Object.keys(VARIANTS);
const rows = [];
const [part, parts] = (options.part ?? "1/1").split("/").map(Number);
let seen = 0;
for (const commit of chooseCommits(git, start)) {
  if (seen++ % parts !== part - 1) continue;
  if (rows.filter(({ skipped, isUpkeep }) => !skipped && !isUpkeep).length === Number(options.count ?? 10)) break;
  const real = replay(commit, "real");
  // Its suite is red on this machine, before the commit or with it.
  const { id, subject, isUpkeep } = commit;
  const row = { project: options.name ?? positionals[0], commit: id, subject, isUpkeep, skipped: !!real.red, real };
  for (const name of row.skipped || isUpkeep ? [] : names) row[name] ??= replay(commit, name);
  rows.push(row);
  if (options.out) appendFileSync(options.out, `${JSON.stringify(row)}\n`);
  const said = (name) => `${name}: ${row[name].evidence ?? "not ticked"}${row[name].asked ? ", asked" : ""}`;
  console.log(
    commit.id,
    row.skipped
      ? "skipped: its suite is red here"
      : names
          .filter((name) => row[name])
          .map(said)
          .join("; "),
  );
}
console.log(summarise(rows));
