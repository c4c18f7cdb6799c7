import type { PlanPhase } from "../../core/plan.ts";
import { Names } from "../ids.ts";
import { isHeading } from "./entry.ts";
import type { Line } from "./lines.ts";
import type { Outline } from "./outline.ts";
import type { Section } from "./sections.ts";
import { holdsStatus } from "./status.ts";
import { lineage, type Placed, textOf } from "./task.ts";

export interface Phases {
  phases: PlanPhase[];
  /** The prose that lies in no phase. */
  context: string;
  /** The lines that hold a status, by phase id. The file's own is under "". */
  statuses: Map<string, Line>;
}

/** Sets the phase of every task, and shares out the prose. */
export function readPhases(tasks: Placed[], { prose, title }: Outline): Phases {
  const hasPhases = tasks.some(({ entry }) => entry.section.phase);
  const names = new Names();
  const found = new Map<Section, { id: string; lines: Line[] }>();
  for (const { entry, task } of hasPhases ? tasks : []) {
    // Tasks that lie outside the phases make a phase of the heading above them.
    const top = lineage(entry).at(-1) ?? entry;
    const section = entry.section.phase ?? ((isHeading(top) && top.section.parent) || top.section);
    const phase = found.get(section) ?? { id: names.claim(slugOf(section.title)), lines: [] };
    found.set(section, phase);
    task.phase = phase.id;
  }

  const file = { id: "", lines: [] as Line[] };
  const statuses = new Map<string, Line>();
  const firstTask = tasks[0]?.task.line ?? 0;
  for (const { line, section } of prose) {
    const owner = (section.phase && found.get(section.phase)) ?? file;
    const isOwn = owner === file ? line.number < firstTask && line.kind !== "heading" : section === section.phase;
    const isStatus = isOwn && !statuses.has(owner.id) && holdsStatus(line);
    if (isStatus) statuses.set(owner.id, line);
    const isTitle = line === title?.line || (owner !== file && line === section.phase?.line);
    if (!isStatus && !isTitle && line.kind !== "hidden" && line.kind !== "rule") owner.lines.push(line);
  }

  const phases = [...found].map(([section, { id, lines }]) => ({
    id,
    title: section.title || "Tasks",
    context: textOf(lines),
    hasStatus: statuses.has(id),
  }));
  return { phases, context: textOf(file.lines), statuses };
}

const slugOf = (title: string) =>
  title
    .slice(0, 60)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-") ?? "tasks";
