// What pawl itself costs. Usage: npm run build && node bench/overhead.mjs [DIST]. ONLY=plans, files or output runs one part.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { dist, env, judge, machine, median, pawl, repository, seconds } from "./scratch.mjs";

const AGENT = 'cat > /dev/null; echo done > "$PAWL_TASK.txt"';
const CHECK = "test ! -e broken";
const settings = (agent = AGENT, check = CHECK) =>
  JSON.stringify({ agent: { command: ["sh", "-c", agent] }, checks: { task: { test: check } }, review: "never" });

function planOf(count) {
  const tasks = Array.from({ length: count }, (_, at) => `- [ ] [T${at + 1}] Write file ${at + 1}\n`);
  return tasks.map((task, at) => (at % 10 ? task : `\n## Phase ${at / 10 + 1}: Files\n\n${task}`)).join("");
}

const project = (count, files = {}) => repository({ "plan.md": planOf(count), "pawl.yaml": settings(), ...files });

/** Runs pawl, which must end with `exit`, and gives its peak resident memory in MB beside its time. */
function measured(root, exit, ...args) {
  const file = join(env.HOME, "peak");
  const probe = `import{writeFileSync as w}from"fs";process.on("exit",code=>{w(${JSON.stringify(file)},String(process.resourceUsage().maxRSS));process.exitCode=code-${exit}})`;
  const time = seconds(
    root,
    process.execPath,
    "--import",
    `data:text/javascript,${probe}`,
    join(dist, "pawl.js"),
    ...args,
  );
  return { time, megabytes: Number(readFileSync(file, "utf8")) / 1024 };
}

const LOOP = `for n in $(seq 200); do
  echo "Write file $n" | PAWL_TASK=T$n sh -c "$0" && sh -c "$1" && git add -A && git commit -qm "T$n" || exit 1
done`;

const PARTS = {
  plans() {
    const rounds = Array.from({ length: 3 }, () => {
      const root = project(200);
      return {
        root,
        loop: seconds(project(200), "bash", "-c", LOOP, AGENT, CHECK),
        time: pawl(root, "work", "plan.md"),
      };
    });
    const [time, loop] = ["time", "loop"].map((key) => median(rounds.map((round) => round[key])));
    judge("200 tasks, to a bash loop", time / loop, 2.5, `${time.toFixed(1)} s and ${loop.toFixed(1)} s`);

    for (const [bar, ...args] of [
      [3, "--version"],
      [4, "status", "plan.md"],
    ]) {
      const { root } = rounds[0];
      const ratios = Array.from({ length: 21 }, () => pawl(root, ...args) / seconds(root, process.execPath, "-e", "0"));
      judge(`pawl ${args[0]}, to node -e 0`, median(ratios), bar);
    }
    const plans = join(rounds[0].root, ".git/pawl/plans");
    const logs = join(plans, readdirSync(plans)[0], "logs");
    const prompts = readdirSync(logs)
      .filter((name) => name.endsWith("prompt.md"))
      .sort();
    const [tenth, last] = [prompts[9], prompts[199]].map((name) => statSync(join(logs, name)).size);
    judge("The prompt of task 200, to that of task 10", last / tenth, 1.5);

    const large = measured(project(2000), 0, "work", "plan.md");
    judge("2,000 tasks, to 200", large.time / time, 11, `${large.time.toFixed(1)} s`);
    judge("2,000 tasks, peak MB", large.megabytes, 150);
  },

  /** The first snapshot reads every file once, so a task's cost is the difference between two plans. */
  files() {
    const files = Object.fromEntries(
      Array.from({ length: 100_000 }, (_, at) => [`src/${at % 1000}/${at}.js`, `${at}\n`]),
    );
    const root = project(10, { ...files, "more.md": planOf(40).replaceAll("[T", "[M") });
    execFileSync("sh", ["-c", "git gc -q; sleep 1; git status"], { cwd: root, env, stdio: "ignore" });
    const first = pawl(root, "work", "plan.md");
    const events = execFileSync(process.execPath, [join(dist, "pawl.js"), "work", "more.md", "--json"], {
      cwd: root,
      env,
      stdio: "pipe",
    });
    const commits = JSON.parse(`[${String(events).trim().split("\n")}]`).filter(({ type }) => type === "commit-ended");
    const each = (Date.parse(commits[3].at) - Date.parse(commits[0].at)) / 30_000;
    const status = median(Array.from({ length: 11 }, () => seconds(root, "git", "status")));
    const detail = `${each.toFixed(2)} s and ${status.toFixed(2)} s; a first plan of 10 tasks takes ${first.toFixed(1)} s`;
    judge("A task among 100,000 files, to git status", each / status, 4, detail);
  },

  output() {
    // In a shell of its own, because pawl leaves a trailing `| head` out of a check, and `yes` would never end.
    const flood = (megabytes) => `sh -c 'yes "ok ${"all is well ".repeat(8)}" | head -c ${megabytes}000000'`;
    const check = `test ! -e T1.txt || { ${flood(500)}; echo; echo "Error: the needle"; ${flood(500)}; exit 1; }`;
    for (const [name, yaml, error] of [
      ["An agent", settings(`${flood(1000)}; ${AGENT}`)],
      ["A check", settings(AGENT, check), "Error: the needle"],
    ]) {
      const root = project(1, { "pawl.yaml": yaml });
      const { time, megabytes } = measured(root, error ? 3 : 0, "work", "plan.md", "--max-retries", "0");
      const status = execFileSync(process.execPath, [join(dist, "pawl.js"), "status", "--json"], { cwd: root, env });
      if (error && !JSON.parse(status).tasks[0].block.errors[0].includes(error)) throw new Error("The error was lost.");
      const [logs] = String(execFileSync("du", ["-sm", ".git/pawl"], { cwd: root })).split("\t");
      judge(`${name} that prints 1 GB, peak MB`, megabytes, 150, `${time.toFixed(0)} s, ${logs} MB of logs`);
    }
  },
};

console.log(machine);
for (const [name, run] of Object.entries(PARTS)) if ((process.env.ONLY ?? name) === name) run();
