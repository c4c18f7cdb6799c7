import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { PawlError } from "../../core/errors.ts";
import type { Plan, PlanTask } from "../../core/plan.ts";
import { resolveDepends } from "../depends.ts";
import { assignIds } from "../ids.ts";
import { readFields } from "../markdown/fields.ts";
import { INVISIBLE, scanLines } from "../markdown/lines.ts";
import { checkCount, type Draft, type PlanSource, splitAddress, type Warn } from "../source.ts";
import { type Item, type JsonDialect, listIn, textIn } from "./dialect.ts";
import { ralph } from "./ralph.ts";
import { taskMaster } from "./task-master.ts";

export interface Story extends Draft {
  node: Node;
  item: Item;
}

export interface JsonReading {
  plan: Plan;
  dialect: JsonDialect;
  stories: Map<string, Story>;
}

/** pawl's note is the last line of a story's notes. */
export const NOTE_PREFIX = "pawl: ";
export const withoutNote = (notes: string): string => notes.replace(/(?:^|\n)pawl: [^\n]*$/, "");

export function readJson(text: string, { path: address, pinned = [] }: PlanSource): JsonReading {
  const { path, tag } = splitAddress(address);
  const root = parseRoot(text, path);
  const [found] = [ralph, taskMaster].flatMap((dialect) => {
    const opened = root.type === "object" ? dialect.open(root, { path, tag }) : undefined;
    return opened ? { dialect, ...opened } : [];
  });
  const shapes =
    'pawl reads Ralph\'s "userStories" and Task Master\'s "tasks": a list of objects, each with a "title".';
  if (!found?.list.children?.length) throw new PawlError("usage", `${path}: The plan has no tasks.`, shapes);
  const { dialect, list, title, context, branch, warning } = found;
  checkCount(path, "tasks", found.list.children.length);

  const warnings: Plan["warnings"] = [];
  const warn: Warn = (line, message) => warnings.push({ line, message });
  const lineAt = lineCounter(text);
  if (warning) warn(lineAt(list.offset), warning);
  const stories = found.list.children.map((node) => {
    const story = node.type === "object" ? readStory(node, lineAt(node.offset), dialect, warn) : undefined;
    if (story?.task.title) return story;
    throw new PawlError("usage", `${path}:${lineAt(node.offset)}: This task has no title.`, shapes);
  });
  assignIds(stories, pinned, warn);
  resolveDepends(stories, subtasksOf(stories), path, warn);

  const tasks = stories.map(({ task }) => task);
  const empty = { hasStatus: false, phases: [], acceptance: [], validation: [] };
  const plan = { ...empty, dialect: dialect.name, title, context, branch, tasks, warnings };
  return { plan, dialect, stories: new Map(stories.map((story) => [story.task.id, story])) };
}

function parseRoot(text: string, path: string): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new PawlError(
      "usage",
      `${path}: This JSON is nested too deeply to be a plan.`,
      "Check that it is the right file.",
    );
  }
  if (root && errors.length === 0) return root;
  const [first] = errors;
  const at = first?.offset ?? 0;
  const fault = (first ? printParseErrorCode(first.error) : "Empty").replace(/\B[A-Z]/g, " $&").toLowerCase();
  const word = /^[^\s\p{C},]{1,30}/u.exec(text.slice(at, at + 30))?.[0];
  const cause = word?.startsWith("```") ? "it holds a Markdown fence" : word ? `${fault} at \`${word}\`` : fault;
  const message = `${path}:${lineCounter(text)(at)}: This is not valid JSON: ${text.trim() ? cause : "the file is empty"}.`;
  throw new PawlError("usage", message, "Mend the JSON there, or restore the file from git.");
}

function readStory(node: Node, line: number, dialect: JsonDialect, warn: Warn): Story {
  const item: Item = getNodeValue(node);
  const state = item[dialect.state.key];
  const mark = dialect.markOf(state);
  if (!mark && state !== undefined) {
    warn(line, `"${dialect.state.key}": ${JSON.stringify(state)} has no known meaning, and is read as open.`);
  }
  const shown = dialect.notes ? { ...item, [dialect.notes]: withoutNote(textIn(item[dialect.notes])) } : item;
  const body = dialect.bodyOf(shown).filter(Boolean).join("\n\n");
  const title = (textIn(item.title) || textIn(item.description)).replace(/\s+/g, " ").replace(INVISIBLE, "").trim();
  // A description that only repeats the title is what pawl writes for an agent's task, and holds no fields.
  const lines = scanLines(body === title ? "" : body, () => {});
  const { needs, ...fields } = readFields(lines, (_, message) => warn(line, message));
  const task: PlanTask = {
    ...fields,
    id: "",
    title,
    body,
    line,
    mark: mark ?? "open",
    optional: false,
    human: false,
    tags: [],
    depends: [],
  };
  const priority = dialect.priorityOf?.(item);
  if (Number.isNaN(priority))
    warn(line, `"priority": ${JSON.stringify(item.priority)} is not a number, so this task goes last.`);
  else if (priority !== undefined) task.priority = priority;
  const listed = item.dependencies ?? item.dependsOn;
  if (Array.isArray(listed)) task.dependsStated = true;
  const declared = listIn(listed).map(textIn);
  return { node, item, task, label: textIn(item.id) || undefined, needs: [...declared, ...needs] };
}

/** Subtasks are steps of their parent, so "3.1" stands for task 3. */
function subtasksOf(stories: Story[]): Map<string, PlanTask[]> {
  return new Map(
    stories.flatMap(({ item, task }) =>
      listIn(item.subtasks).map((subtask) => [`${task.id}.${textIn(Object(subtask).id)}`, [task]]),
    ),
  );
}

/** Offsets must be asked for in order, so that the text is walked once. */
function lineCounter(text: string): (offset: number) => number {
  const ending = /\r\n?|\n/g;
  let [line, next] = [1, ending.exec(text)];
  return (offset) => {
    for (; next && next.index < offset; next = ending.exec(text)) line++;
    return line;
  };
}
