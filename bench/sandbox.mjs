// What the sandbox adds to a program: the same run with it and without. Usage: npm run build && node bench/sandbox.mjs [DIST]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judge, machine, median, pawl, repository } from "./scratch.mjs";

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
  const seconds = pawl(root, "work", "plan.md", flag);
  return (1000 * seconds) / readFileSync(join(root, "started.log")).length;
}

console.log(machine);
const pairs = Array.from({ length: 5 }, () => [run("--no-sandbox"), run("--sandbox")]);
const times = pairs.map((pair) => pair.map((time) => time.toFixed(0)).join(" and ")).join(", ");
judge(
  "ms that the sandbox adds to a call or a check",
  median(pairs.map(([bare, confined]) => confined - bare)),
  50,
  times,
);
