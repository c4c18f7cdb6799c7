// The same faulty agent under pawl, a bash loop and the peers that are installed. Usage: npm run gauntlet.
// It stores how each trial ended in results/, and prints the table from all that is stored there.
//   TOOL=pawl   runs only that tool, and TOOL=none only prints
//   ONLY=words  runs only the scenarios with those words, and shows the tool's output
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { SCENARIOS } from "./scenarios.mjs";
import { TOOLS } from "./tools.mjs";
import { trial } from "./trial.mjs";

/** Most of a trial is waiting. */
const AT_ONCE = 4;
const { OFFLINE, TOOL, ONLY = "" } = process.env;

if (TOOL && TOOL !== "none" && !TOOLS[TOOL]) {
  console.error(`TOOL must be one of: ${Object.keys(TOOLS).join(", ")}, none.`);
  process.exit(2);
}

// Some of these tools report home, so all run where there is no network.
if (!OFFLINE) {
  const offline = ["--map-current-user", "--net", process.execPath, ...process.argv.slice(1)];
  const { status, error } = spawnSync("unshare", offline, { stdio: "inherit", env: { ...process.env, OFFLINE: "1" } });
  if (error) console.error("The gauntlet needs Linux, and its unshare program.");
  process.exit(status ?? 1);
}

const names = Object.keys(SCENARIOS);
const resultsOf = (tool) => new URL(`results/${tool}.jsonl`, import.meta.url);

function stored(tool) {
  const lines = existsSync(resultsOf(tool)) ? readFileSync(resultsOf(tool), "utf8").match(/.+/g) : null;
  return new Map((lines ?? []).map((line) => JSON.parse(line)).map((end) => [end.scenario, end]));
}

async function runColumn(tool) {
  const ends = stored(tool);
  const waiting = names.filter((name) => name.includes(ONLY));
  // A column that is cut short must not mix its results with older ones.
  for (const name of waiting) ends.delete(name);
  async function runTrials() {
    for (let name = waiting.shift(); name; name = waiting.shift()) {
      const { end, output } = await trial(name, TOOLS[tool]);
      ends.set(name, { scenario: name, ...end });
      const lines = names.filter((each) => ends.has(each)).map((each) => `${JSON.stringify(ends.get(each))}\n`);
      writeFileSync(resultsOf(tool), lines.join(""));
      console.error(`${ONLY && output}${tool}: ${name}: ${cell(ends.get(name))}`);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, runTrials));
}

const isRight = (end) => SCENARIOS[end.scenario]?.isRight(end);
const cell = (end) =>
  end ? `${isRight(end) ? "right" : "**wrong**"}, ${end.calls.length}${end.isStuck ? ", stuck" : ""}` : "not run";

for (const [tool, { program, install }] of Object.entries(TOOLS)) {
  if (TOOL && TOOL !== tool) continue;
  if (!program || existsSync(program)) await runColumn(tool);
  else console.error(`${tool} was not run, so its column is the stored one. To run it, first: ${install}`);
}

const columns = new Map(Object.keys(TOOLS).flatMap((tool) => (stored(tool).size > 0 ? [[tool, stored(tool)]] : [])));
const row = (first, cellOf) => console.log(`| ${[first, ...[...columns].map(cellOf)].join(" | ")} |`);
row("Scenario", ([tool]) => tool);
row("---", () => "---");
for (const name of names) row(name, ([, ends]) => cell(ends.get(name)));
row(`**Right, of ${names.length}**`, ([, ends]) => [...ends.values()].filter(isRight).length);
