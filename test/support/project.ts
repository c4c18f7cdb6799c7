import { execFile, spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { distFile } from "./built.ts";
import { eventsOf, statusOf } from "./library.ts";
import { checklist, phases } from "./plans.ts";
import { cleanEnv, gitRepo, scratch, writeFiles } from "./scratch.ts";

/** Red while any .txt file holds the word BROKEN, and says so as a compiler would. */
export const CHECK = `if grep -rsh BROKEN --include='*.txt' . | sed 's/^/error: /' | grep .; then exit 1; fi`;

export { checklist, phases };

// The steps of a scripted agent are shell commands.
export const good = 'echo "$PAWL_TASK works" > "$PAWL_TASK.txt"';
export const bad = (why = "it is wrong") => `echo "BROKEN: ${why}" > "$PAWL_TASK.txt"`;
export const say = (text) => `cat <<'REPLY'\n${text}\nREPLY\n`;
export const fail = (text) => `cat >&2 <<'ERROR'\n${text}\nERROR\nexit 1`;
export const approve = say('{"findings":[]}');
export const object = (problem, severity = "BLOCKER") =>
  say(JSON.stringify({ findings: [{ severity, location: "a.txt:1", problem, fix: "Mend it." }] }));
/** Says that it has come this far, and stays. */
export const hang = 'echo $$ > "$BOX/hanging"; sleep 600';
/** Says that it has come this far, and goes on at `release()`. */
export const pause = 'echo $$ > "$BOX/hanging"; until [ -e "$BOX/released" ]; do sleep 0.05; done';
/** Goes on once the ledger has this event for that task. Jobs land as they end, so this puts them in order. */
export const after = (task, type = "(job|call)-ended") =>
  `until grep -Eq '"type":"${type}"[^{]*"task":"${task}"' "$(git rev-parse --git-common-dir)"/pawl/plans/*/ledger.jsonl; do sleep 0.05; done`;

const AGENT = `#!/bin/sh
key=$PAWL_ROLE; [ "$key" = work ] && key=$PAWL_TASK
echo "$1$PAWL_ROLE $PAWL_TASK" >> "$BOX/calls"
cat > "$BOX/prompt-$(($(wc -l < "$BOX/calls")))"
[ -e "$BOX/steps/$key.1" ] || key=$PAWL_ROLE
echo >> "$BOX/count-$key"; n=$(($(wc -l < "$BOX/count-$key")))
until [ -e "$BOX/steps/$key.$n" ]; do n=$((n - 1)); done
AGENT=$1 exec sh "$BOX/steps/$key.$n"
`;

/**
 * A repository with a plan, run by the real pawl and a scripted agent.
 * `agent` maps a task's id, or a role, to the steps of its successive calls. The last step repeats.
 * A setting given as `undefined` is left to be detected.
 */
export function project({
  plan = checklist("Write it"),
  planPath = "plan.md",
  files = {},
  agent = {},
  settings = {},
  env = {},
  clock = undefined,
} = {}) {
  const box = scratch();
  const command = (...args) => ({ command: [join(box, "agent"), ...args] });
  const defaults = { agent: command(), checks: { task: { test: CHECK } }, review: "never" };
  const yaml = (given) => {
    const chosen = typeof given === "function" ? given(command) : given;
    // Every suite counts as quick, or a cold cache or a busy machine would change its tier.
    return stringify({ ...defaults, ...chosen, limits: { backoff: "10ms", quick: "1h", ...chosen.limits } });
  };
  const repo = gitRepo(
    { [planPath]: plan, "pawl.yaml": yaml(settings), ...files },
    cleanEnv({ BOX: box, ...clock?.env, ...env }),
  );
  const fromBox = (name) => (existsSync(join(box, name)) ? readFileSync(join(box, name), "utf8") : "");
  const script = (steps) => {
    for (const [key, list] of Object.entries(steps)) {
      rmSync(join(box, `count-${key}`), { force: true });
      for (let n = 1; existsSync(join(box, `steps/${key}.${n}`)); n++) rmSync(join(box, `steps/${key}.${n}`));
      writeFiles(box, Object.fromEntries([list].flat().map((step, n) => [`steps/${key}.${n + 1}`, `${step}\n`])));
    }
  };
  writeFiles(box, { agent: AGENT });
  script({ work: good, review: approve, split: say("- [ ] First half\n- [ ] Second half"), ...agent });

  const start = (...args) => startPawl(args, { ...repo, nodeArgs: clock?.nodeArgs });
  const pawl = (...args) => start(...args).ended;
  const status = () => statusOf(repo, planPath);
  const read = (path) => (existsSync(join(repo.root, path)) ? readFileSync(join(repo.root, path), "utf8") : undefined);
  return {
    ...repo,
    box,
    fromBox,
    script,
    start,
    pawl,
    status,
    read,
    work: (...flags) => pawl("work", planPath, ...flags),
    configure: (given) => repo.write({ "pawl.yaml": yaml(given) }),
    plan: () => read(planPath),
    /** Each agent call so far, as "work T1" or "review". */
    calls: () =>
      fromBox("calls")
        .split("\n")
        .filter(Boolean)
        .map((line) => line.trim()),
    /** The prompt of a call, counted from 1. */
    prompt: (number) => fromBox(`prompt-${number}`),
    /** Each task as "state attempts evidence", by id. */
    tasks: async () =>
      Object.fromEntries(
        (await status()).tasks.map((t) => [t.id, [t.state, t.attempts, t.evidence ?? []].flat().join(" ")]),
      ),
    commits: () => repo.git("log", "--reverse", "--format=%s").split("\n").slice(1),
    events: () => eventsOf(repo, planPath),
    /** Starts a run, and gives it once a step has reached `hang` or `pause`. */
    async startUntilHanging(...flags) {
      rmSync(join(box, "hanging"), { force: true });
      const run = start("work", planPath, ...flags);
      await until(() => fromBox("hanging").endsWith("\n"), run);
      return { ...run, agentPid: Number(fromBox("hanging")) };
    },
    /** Runs a shell command in the repository, in which `pawl` is the built one. */
    async sh(script) {
      const define = `pawl() { "${process.execPath}" "${distFile("pawl.js")}" "$@"; }`;
      return (await promisify(execFile)("/bin/sh", ["-c", `${define}; ${script}`], { cwd: repo.root, env: repo.env }))
        .stdout;
    },
    release: () => writeFiles(box, { released: "" }),
  };
}

/** Starts the built pawl. `ended` gives its exit code and output. */
export function startPawl(args, { root, env, nodeArgs = [] }) {
  const child = spawn(process.execPath, [...nodeArgs, distFile("pawl.js"), ...args], {
    cwd: root,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const seen = { stdout: "", stderr: "", output: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
      seen.output += text;
    });
  }
  const ended = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...seen })));
  const kill = (signal = "SIGKILL") => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(() => kill().then(() => {}));
  return { child, seen, ended, kill };
}

/** A zombie has ended, though no parent may be there to collect it. */
export const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());

export const until = (condition, run) =>
  vi.waitUntil(
    async () => {
      if (await condition()) return true;
      if (run && run.child.exitCode !== null) throw new Error(`pawl ended early:\n${run.seen.output}`);
    },
    { timeout: 480_000, interval: 25 },
  );
