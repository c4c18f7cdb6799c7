// Eight independent tasks of ten seconds, as a ratio to one. Usage: npm run build && node bench/parallel.mjs [DIST]
import { judge, machine, median, pawl, repository } from "./scratch.mjs";

const settings = {
  agent: { command: ["sh", "-c", 'sleep 10; echo done > "$PAWL_TASK.txt"'] },
  checks: { task: { test: "true" } },
  review: "never",
};

function run(count) {
  const tasks = Array.from({ length: count }, (_, at) => `- [ ] [P] Write file ${at + 1}\n`);
  const root = repository({
    "plan.md": `## Phase 1: Files\n\n${tasks.join("")}`,
    "pawl.yaml": JSON.stringify(settings),
  });
  return pawl(root, "work", "plan.md", "--jobs", "8");
}

console.log(machine);
const pairs = Array.from({ length: 3 }, () => [run(1), run(8)]);
const times = pairs.map((pair) => pair.map((time) => time.toFixed(1)).join(" and ")).join(", ");
judge("8 tasks at --jobs 8, to one task", median(pairs.map(([one, eight]) => eight / one)), 1.25, `${times} s`);
