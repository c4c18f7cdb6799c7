import { PawlError } from "../../core/errors.ts";
import type { Acceptance, Plan, PlanTask } from "../../core/plan.ts";
import { resolveDepends } from "../depends.ts";
import { assignIds } from "../ids.ts";
import { checkCount, type PlanSource, type Warn } from "../source.ts";
import { codeSpans, leadingCommands, scriptIn, soleCommand } from "./commands.ts";
import { dialectOf } from "./dialect.ts";
import { BULLET, type Line, scanLines } from "./lines.ts";
import { type Box, type MarkReader, markReader, readLegend } from "./marks.ts";
import { boxlessPlaces, NoBoxesError } from "./no-boxes.ts";
import { type Outline, readOutline } from "./outline.ts";
import { groupParallel } from "./parallel.ts";
import { readPhases } from "./phases.ts";
import { type Selection, selectTasks } from "./select.ts";
import { lineage, type Placed, placeTask, titleOf } from "./task.ts";

export interface Reading {
  plan: Plan;
  lines: Line[];
  tasks: Map<string, Placed>;
  statuses: Map<string, Line>;
  /** Every label in the file, whether of a task or not. */
  labels: string[];
}

export function readMarkdown(text: string, { path, pinned = [] }: PlanSource): Reading {
  checkCount(path, "lines", countLines(text));
  const warnings = new Map<string, Plan["warnings"][number]>();
  const warn: Warn = (line, message) => warnings.set(`${line} ${message}`, { line, message });
  const lines = scanLines(text, warn);
  const outline = readOutline(lines);
  const selection = selectTasks(outline.entries);
  checkCount(path, "tasks", selection.tasks.length);
  refuseEmpty(outline, selection, path);

  const title = outline.title?.title ?? "";
  const prose = outline.prose.map(({ line }) => line);
  const dialect = dialectOf([...selection.tasks, ...selection.groups], title, path);
  const legend = readLegend([
    ...prose.filter(({ kind }) => kind !== "code"),
    ...selection.asides.map(({ line }) => line),
  ]);
  const markOf = markReader(legend, dialect, warn);
  const tasks = selection.tasks.map((entry) => placeTask(entry, dialect, markOf, warn));
  assignIds(tasks, pinned, warn);
  resolveDepends(tasks, groupsOf(tasks), path, warn);
  const { phases, context, statuses } = readPhases(tasks, outline);
  groupParallel(tasks, prose);
  for (const { box, line, section } of selection.asides) {
    if (box?.sign === "" && !/^legend/i.test(section.title))
      warn(line.number, `A box under "${section.title}" is not a task.`);
  }

  const plan: Plan = {
    dialect,
    title: title.replace(/^(?:Implementation Plan|Plan|Tasks|PRD): */i, ""),
    context,
    hasStatus: statuses.has(""),
    phases,
    tasks: tasks.map(({ task }) => task),
    acceptance: acceptanceOf(selection, markOf),
    validation: validationOf(outline),
    branch: branchOf(prose.filter(({ number }) => number < (tasks[0]?.task.line ?? 0))),
    warnings: [...warnings.values()].sort((one, other) => one.line - other.line),
  };
  const labels = outline.entries.flatMap(({ head }) => head.label ?? []);
  return { plan, lines, statuses, labels, tasks: new Map(tasks.map((placed) => [placed.task.id, placed])) };
}

function countLines(text: string): number {
  const ending = /\r\n?|\n/g;
  let count = 0;
  while (ending.test(text)) count++;
  return count;
}

function refuseEmpty(outline: Outline, { tasks }: Selection, path: string): void {
  const [boxless] = boxlessPlaces(outline);
  if (boxless) throw new NoBoxesError(path, boxless.line.number);
  if (tasks.length > 0) return;
  const hidden = outline.prose.find(({ line }) => /\[[ xX]\] /.test(line.raw))?.line ?? outline.entries[0]?.line;
  const message = hidden
    ? `${path}:${hidden.number}: The plan has no tasks. A box in code, a comment, a quote, a table or an aside is not one.`
    : `${path}: The plan has no tasks.`;
  throw new PawlError("usage", message, 'Write each task on a line of its own, like "- [ ] Do this".');
}

function groupsOf(tasks: Placed[]): Map<string, PlanTask[]> {
  const groups = new Map<string, PlanTask[]>();
  for (const { entry, task } of tasks) {
    for (const { head } of lineage(entry).slice(1)) {
      if (head.label && !groups.get(head.label)?.push(task)) groups.set(head.label, [task]);
    }
  }
  return groups;
}

/** The steps of a group are among them, because no task would ever tick those. */
function acceptanceOf({ conditions, groups }: Selection, markOf: MarkReader): Acceptance[] {
  const written = (box: Box) => ({ box, text: box.line.text.slice(box.end).trim() });
  const own = conditions.flatMap((entry) => {
    if (!entry.box) return [];
    return entry.head.label ? written(entry.box) : { box: entry.box, text: titleOf(entry) };
  });
  return [...own, ...[...conditions, ...groups].flatMap(({ steps }) => steps.map(written))]
    .filter(({ box, text }) => markOf(box, text) === "open")
    .map(({ box, text }) => ({ text, line: box.line.number, command: soleCommand(text) }))
    .sort((one, other) => one.line - other.line);
}

function validationOf({ prose }: Outline): string[] {
  const lines = prose
    .filter(({ section }) => /^(?:validation|verification) commands?:?$/i.test(section.title))
    .map(({ line }) => line);
  const listed = lines
    .filter(({ kind }) => kind === "item" || kind === "text")
    .flatMap(({ text }) => leadingCommands(text.replace(BULLET, "").replace(/^[\w* ]{1,30}:\**\s/, "")));
  return [...new Set([...listed, ...scriptIn(lines)])];
}

function branchOf(preamble: Line[]): string | undefined {
  for (const { text, kind } of preamble) {
    const value = /^[\s>*-]{0,10}(?:feature )?branch(?: name)?\**:\**(.*)/i.exec(text)?.[1]?.trim() ?? "";
    const name = value.startsWith("`") ? codeSpans(value)[0] : value.split(/\s[|(—]/)[0];
    if (kind !== "code" && name && /^[\p{L}\p{N}][\p{L}\p{N}_./-]*$/u.test(name)) return name;
  }
  return undefined;
}
