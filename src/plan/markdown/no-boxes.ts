import { PawlError } from "../../core/errors.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { boxColumn } from "./entry.ts";
import { isField } from "./fields.ts";
import { BULLET, type Line } from "./lines.ts";
import type { Outline } from "./outline.ts";
import type { Section } from "./sections.ts";
import { selectTasks } from "./select.ts";

/** The plan has tasks, but nowhere to record that one is done. */
export class NoBoxesError extends PawlError {
  constructor(path: string, line: number) {
    super(
      "usage",
      `${path}:${line}: The plan has no checkboxes, so there is nowhere to record that a task is done.`,
      `pawl init --add-boxes ${shellWord(path)}`,
    );
  }
}

const WORK = /\b(?:tasks?|steps?|to-?do|implementation|work)\b/i;
const BACKGROUND = /^(?:overview|context|background|summary|goals?|notes?|references?|decisions?|dependencies)\b/i;

/** Where the boxes would go in a plan that has none: in its task headings, or else in its lists of work. */
export function boxlessPlaces({ entries, prose, title }: Outline): { line: Line; column: number }[] {
  const { tasks } = selectTasks(entries);
  // Criteria are the tasks only of a plan that lists no other work.
  const main = tasks.filter(({ section }) => section.role !== "criteria");
  if (main.some(({ box, steps }) => box || steps.length > 0)) return [];
  if (main.length > 0) return main.map(({ line }) => ({ line, column: boxColumn(line) }));

  const isWork = (section?: Section): boolean =>
    !!section && section !== title && (!!section.phase || WORK.test(section.title) || isWork(section.parent));
  const items = prose.filter(
    ({ line, section }) =>
      line.kind === "item" &&
      line.indent < 2 &&
      !isField(line) &&
      section.role === "tasks" &&
      !BACKGROUND.test(section.title),
  );
  const work = items.filter(({ section }) => isWork(section));
  return (work.length > 0 || tasks.length > 0 ? work : items).map(({ line }) => ({
    line,
    column: BULLET.exec(line.text)?.[0].length ?? 0,
  }));
}
