import type { ComparedTry } from "../core/run/state.ts";
import type { Block, Column } from "./blocks.ts";
import { spending } from "./figures.ts";

const COLUMNS: (Column & { of(tried: ComparedTry): string | number | false | undefined })[] = [
  { name: "Evidence", of: (tried) => tried.end === "passed" && tried.evidence },
  { name: "Tests that notice", isFigure: true, of: (tried) => tried.end === "passed" && tried.proof?.tests.length },
  {
    name: "Unnoticed functions",
    isFigure: true,
    of: (tried) => tried.end === "passed" && tried.proof?.unnoticed.length,
  },
  { name: "Lines", isFigure: true, of: ({ lines }) => lines },
  { name: "Cost", isFigure: true, of: ({ usage }) => spending(usage) },
  { name: "Kept on", of: ({ ref }) => ref },
];

/** The attempts that a task made at once, side by side. A column that none fills is left out. */
export function triesTable(tries: ComparedTry[]): Block {
  const columns = COLUMNS.filter(({ of }) => tries.some(of));
  const rows = tries.map((tried) => ({
    id: String(tried.attempt),
    title: tried.isChosen ? "chosen" : "not chosen",
    note: tried.end !== "passed" ? tried.why : tried.neededOpinion ? "It needed a second opinion." : undefined,
    state: tried.end,
    cells: columns.map(({ of }) => String(of(tried) || "")),
  }));
  return { kind: "tasks", subject: "Attempt", columns, rows };
}
