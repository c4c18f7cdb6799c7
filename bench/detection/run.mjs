// What `pawl doctor` finds in public repositories, against labels.yaml. None of their code is run.
// Usage: node bench/detection/run.mjs DIST CLONES, where CLONES has a clone of each repository in `owner+name`.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { dist, env } from "../scratch.mjs";

const labels = parse(readFileSync(new URL("labels.yaml", import.meta.url), "utf8"));
const total = { tests: 0, others: 0, run: 0, named: 0, unlabelled: 0 };

for (const [name, { commit, test, others }] of Object.entries(labels)) {
  const cwd = join(process.argv[3], name.replace("/", "+"));
  const head = execFileSync("git", ["rev-parse", "HEAD"], { cwd, env, encoding: "utf8" });
  if (!head.startsWith(commit)) console.log(`${name} was labelled at ${commit}, and its clone is at another commit.`);
  const doctor = spawnSync(process.execPath, [join(dist, "pawl.js"), "doctor", "--no-checks"], {
    cwd,
    env,
    encoding: "utf8",
  });
  const found = (pattern) => [...doctor.stdout.matchAll(pattern)].map(([, command]) => command);
  const tests = found(/^✓ check +(?:[a-z]+:)?test: (.*) \(not run\)$/gm);
  const checks = found(/^✓ check +.*?: (.*) \(not run\)$/gm);
  const named = found(/^! CI +CI runs `(.*?)`(?: in \S+)?, and pawl does not/gms);
  const isIn = (commands) => (pattern) => commands.some((command) => new RegExp(pattern, "s").test(command));

  const hasTest = isIn(tests)(test);
  const rest = others.filter((pattern) => !isIn(checks)(pattern));
  const missed = rest.filter((pattern) => !isIn(named)(pattern));
  const unlabelled = named.filter((command) => !others.some(isIn([command])));
  total.tests += Number(hasTest);
  total.others += others.length;
  total.run += others.length - rest.length;
  total.named += rest.length - missed.length;
  total.unlabelled += unlabelled.length;
  console.log(`${hasTest ? "✓" : "✗"} ${name}: ${tests.join("; ") || "no test command"}`);
  for (const pattern of missed) console.log(`    missed: ${pattern}`);
  for (const command of unlabelled) console.log(`    also named: ${command.replace(/\s+/g, " ").slice(0, 110)}`);
}

console.log(`\nMain test command: ${total.tests} of ${Object.keys(labels).length}`);
console.log(`Other checks in CI: ${total.others}. pawl runs ${total.run}, and doctor names ${total.named} more.`);
console.log(`Commands that doctor names and the labels do not: ${total.unlabelled}`);
