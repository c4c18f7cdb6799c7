import type { Node } from "jsonc-parser";
import type { Mark, NewTask } from "../../core/plan.ts";

export type Item = Record<string, unknown>;

/** What is particular to one tool's JSON file. */
export interface JsonDialect {
  name: string;
  /** Finds the array of tasks, if the file is this tool's. */
  open(
    root: Node,
    wanted: { path: string; tag?: string },
  ): { list: Node; title: string; context: string; branch?: string; warning?: string } | undefined;
  /** The property that holds a task's state, and what pawl writes there. */
  state: { key: string; done: unknown; open: unknown };
  /** Gives nothing for a state that the tool does not define. */
  markOf(state: unknown): Mark | undefined;
  /** The property that takes pawl's note, if there is one. */
  notes?: string;
  /** NaN for one that cannot be read. */
  priorityOf?(item: Item): number | undefined;
  bodyOf(item: Item): string[];
  create(task: NewTask, after: Item): Item;
}

export const textIn = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? String(value).trim() : "";

export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const titled = (title: string, lines: string[]): string => {
  const text = lines.filter(Boolean).join("\n");
  return text && `${title}:\n${text}`;
};
