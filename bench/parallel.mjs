// How well --jobs uses its places. Usage: npm run build && node bench/parallel.mjs [DIST]
import { judge, machine, median, pawl, repository } from "./scratch.mjs";

/** Seconds of wall time for independent tasks, whose agents sleep for these seconds. */
function run(lengths, jobs) {
  const tasks = lengths.map((_, at) => `- [ ] [T${at + 1}] [P] Write file ${at + 1}\n`);
  const agent = `shift $((\${PAWL_TASK#T} - 1)); sleep "$1"; echo done > "$PAWL_TASK.txt"`;
  const root = repository({
    "plan.md": `## Phase 1: Files\n\n${tasks.join("")}`,
    "pawl.yaml": JSON.stringify({
      agent: { command: ["sh", "-c", agent, "agent", ...lengths.map(String)] },
      checks: { task: { test: "true" } },
      review: "never",
    }),
  });
  return pawl(root, "work", "plan.md", "--jobs", String(jobs));
}

/** Each task starts, in order, the moment that a place is free, and nothing else takes time. */
function bestSchedule(lengths, jobs) {
  const freeAt = Array(jobs).fill(0);
  for (const length of lengths) freeAt[freeAt.indexOf(Math.min(...freeAt))] += length;
  return Math.max(...freeAt);
}

const thrice = (measure) => Array.from({ length: 3 }, measure);
const shown = (times) => times.map((time) => time.toFixed(1));

console.log(machine);
const uneven = Array.from({ length: 24 }, (_, at) => (at % 4 === 3 ? 5 : 1));
const [times, best] = [thrice(() => run(uneven, 4)), bestSchedule(uneven, 4)];
judge(
  "24 uneven tasks at --jobs 4, to the best schedule",
  median(times) / best,
  1.15,
  `${shown(times).join(", ")} s, to ${best} s`,
);

const pairs = thrice(() => [run([10], 8), run(Array(8).fill(10), 8)]);
const detail = `${pairs.map((pair) => shown(pair).join(" and ")).join(", ")} s`;
judge("8 tasks at --jobs 8, to one task", median(pairs.map(([one, eight]) => eight / one)), 1.25, detail);
