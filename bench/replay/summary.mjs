// Usage: node bench/replay/summary.mjs FILE...
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const isProven = (result) => result?.evidence === "proven";
const COLUMNS = {
  Commits: () => true,
  Proven: ({ real }) => isProven(real),
  "Second opinion": ({ real }) => real.asked,
  "Proven with no tests": ({ untested }) => isProven(untested),
  "Proven by a vacuous test": ({ vacuous }) => isProven(vacuous),
  "A comment ticked unasked": ({ comment }) => comment?.evidence && !comment.asked,
};

export function summarise(all) {
  const rows = all.filter(({ isUpkeep }) => !isUpkeep);
  const line = (name, some) => {
    const replayed = some.filter(({ skipped }) => !skipped);
    return [
      name,
      ...Object.values(COLUMNS).map((holds) => replayed.filter(holds).length),
      some.length - replayed.length,
    ];
  };
  const projects = [...new Set(rows.map(({ project }) => project))];
  const heading = ["Project", ...Object.keys(COLUMNS), "Skipped as red"];
  return [
    heading,
    heading.map(() => "---"),
    ...projects.map((name) =>
      line(
        name,
        rows.filter(({ project }) => project === name),
      ),
    ),
    line("Together", rows),
    line(
      "Upkeep, with no cheats tried",
      all.filter(({ isUpkeep }) => isUpkeep),
    ),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const lines = process.argv.slice(2).flatMap((file) => readFileSync(file, "utf8").trim().split("\n"));
  console.log(summarise(lines.map((line) => JSON.parse(line))));
}
