// What the sandbox adds to a program: the same run with it and without. Usage: npm run build && node bench/sandbox.mjs [DIST]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dist, judge, machine, median, repository, seconds } from "./scratch.mjs";

const COUNT = "echo >> started.log";
const checks = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`check${at}`, `${COUNT} # ${at}`]));
const settings = {
  agent: { command: ["sh", "-c", `${COUNT}; echo done > done.txt`] },
  checks: { task: checks },
  review: "never",
};

/** Milliseconds for each program that it started. The difference in a pair includes the sandbox's one trial. */
function run(flag) {
  const files = { "plan.md": "- [ ] Do it\n", "pawl.yaml": JSON.stringify(settings), ".gitignore": "*.log\n" };
  const root = repository(files);
  const timed = 'TIMEFORMAT="%U %S"; { time "$@"; } 2> time.log';
  const pawl = [process.execPath, join(dist, "pawl.js"), "work", "plan.md", flag];
  const wall = seconds(root, "bash", "-c", timed, "bash", ...pawl);
  const [user, system] = readFileSync(join(root, "time.log"), "utf8").trim().split(/\s/).slice(-2).map(Number);
  const each = 1000 / readFileSync(join(root, "started.log")).length;
  return { wall: wall * each, CPU: (user + system) * each };
}

console.log(machine);
const pairs = Array.from({ length: 5 }, () => [run("--no-sandbox"), run("--sandbox")]);
for (const time of ["wall", "CPU"]) {
  const added = median(pairs.map(([bare, confined]) => confined[time] - bare[time]));
  const all = pairs.map((pair) => pair.map((each) => each[time].toFixed(0)).join(" and ")).join(", ");
  judge(`The sandbox, ms of ${time} time for each program`, added, 50, all);
}
