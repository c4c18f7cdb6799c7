import { type Entry, isHeading, shapeOf } from "./entry.ts";
import { isCertain } from "./head.ts";

export interface Selection {
  tasks: Entry[];
  /** Entries whose children are the tasks. */
  groups: Entry[];
  conditions: Entry[];
  asides: Entry[];
}

/** A box is not always a task. What carries the tasks is decided for the file: ids, else headings, else any box. */
export function selectTasks(entries: Entry[]): Selection {
  const own = entries.filter(({ line }) => !line.added);
  const main = own.filter(({ section }) => section.role === "tasks");
  const labels = new Set(main.flatMap(({ head }) => head.label ?? []));
  const shapes = new Set([...labels].map(shapeOf));
  const isOfSeries = (label: string) => isCertain(label) || shapes.has(shapeOf(label));
  const hasHeadings = main.some(isHeading);
  const hasPhases = main.some(({ section }) => section.phase);

  const kindOf = (entry: Entry): keyof Selection => {
    const { section, head, line } = entry;
    if (line.added) return "tasks";
    // In a checklist, "T002 comes before T003" only quotes an id.
    const hasOwnId =
      head.label !== undefined && !labels.has(head.label) && (isOfSeries(head.label) || head.written.includes("["));
    const isWork = isHeading(entry) || head.label !== undefined || section.phase !== undefined || !hasHeadings;
    if (hasOwnId || (section.role === "tasks" && isWork)) return isGroup(entry) ? "groups" : "tasks";
    if (section.role === "aside") return "asides";
    const areTasksElsewhere = labels.size > 0 || hasHeadings || (hasPhases && !section.phase);
    if (main.length > 0 && (section.role === "criteria" || areTasksElsewhere)) return "conditions";
    return isGroup(entry) ? "groups" : "tasks";
  };

  const selection: Selection = { tasks: [], groups: [], conditions: [], asides: [] };
  for (const entry of entries) if (entry.head.title || entry.head.label) selection[kindOf(entry)].push(entry);
  return selection;
}

/** A parent that describes work, and whose children are all optional, is the only place where that work is asked for. */
function isGroup({ children, body }: Entry): boolean {
  if (children.length === 0) return false;
  const hasDetails = body.some(({ text }) => /[\p{L}\p{N}]/u.test(text) && !/_Requirements?:/.test(text));
  return !(hasDetails && children.every(({ box }) => box?.isStarred));
}
