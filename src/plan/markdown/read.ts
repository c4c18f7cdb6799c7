import type { Plan, PlanTask } from "../../core/plan.ts";
import { resolveDepends } from "../depends.ts";
import { assignIds } from "../ids.ts";
import { checkCount, type PlanSource, type Warn } from "../source.ts";
import { dialectOf } from "./dialect.ts";
import { refuseConflict, refuseEmpty, refuseLong, warnOfStrays } from "./faults.ts";
import { type Line, scanLines } from "./lines.ts";
import { markReader, readLegend } from "./marks.ts";
import { readOutline } from "./outline.ts";
import { groupParallel } from "./parallel.ts";
import { readPhases } from "./phases.ts";
import { acceptanceOf, branchOf, validationOf } from "./plan-wide.ts";
import { selectTasks } from "./select.ts";
import { lineage, type Placed, placeTask } from "./task.ts";

export interface Reading {
  plan: Plan;
  lines: Line[];
  tasks: Map<string, Placed>;
  statuses: Map<string, Line>;
  /** Every label in the file, whether of a task or not. */
  labels: string[];
}

export function readMarkdown(text: string, { path, pinned = [] }: PlanSource): Reading {
  refuseLong(text, path);
  const warnings = new Map<string, Plan["warnings"][number]>();
  const warn: Warn = (line, message) => warnings.set(`${line} ${message}`, { line, message });
  const lines = scanLines(text, warn);
  refuseConflict(lines, path);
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
  warnOfStrays(selection, lines, warn);

  const plan: Plan = {
    dialect,
    title: title.replace(/^(?:Implementation Plan|Plan|Tasks|PRD)(?::| [-—–]) */i, ""),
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

function groupsOf(tasks: Placed[]): Map<string, PlanTask[]> {
  const groups = new Map<string, PlanTask[]>();
  for (const { entry, task } of tasks) {
    for (const { head } of lineage(entry).slice(1)) {
      if (head.label && !groups.get(head.label)?.push(task)) groups.set(head.label, [task]);
    }
  }
  return groups;
}
