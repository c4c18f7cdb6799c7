import { findNodeAtLocation, type Node } from "jsonc-parser";
import { PawlError } from "../../core/errors.ts";
import type { Mark } from "../../core/plan.ts";
import { shellWord } from "../../core/run/retry-strategy.ts";
import { type Item, type JsonDialect, listIn, textIn, titled } from "./dialect.ts";

const MARKS: [Mark, RegExp][] = [
  ["done", /^(?:done|completed)$/i],
  ["open", /^(?:pending|in[-_ ]progress|review)$/i],
  ["skipped", /^(?:deferred|cancell?ed)$/i],
  ["blocked", /^blocked$/i],
];

const markOf = (status: unknown) => MARKS.find(([, pattern]) => pattern.test(textIn(status)))?.[0];

interface Tag {
  name: string;
  node: Node;
  list: Node;
}

/** The older form has its tasks at the top. In the newer, each tag is a plan of its own. */
export function tagsIn(root: Node): Tag[] {
  const named = (root.children ?? []).map(({ children: [key, node] = [] }) => ({ name: textIn(key?.value), node }));
  return [{ name: "", node: root }, ...named].flatMap(({ name, node }) => {
    const list = node && findNodeAtLocation(node, ["tasks"]);
    return node && list?.type === "array" ? { name, node, list } : [];
  });
}

const hasTasks = ({ list }: Tag) => Boolean(list.children?.length);

export const defaultTag = (tags: Tag[]): Tag | undefined =>
  tags.find((tag) => tag.name === "master" && hasTasks(tag)) ?? tags.find(hasTasks) ?? tags[0];

export const taskMaster: JsonDialect = {
  name: "task-master",
  open(root, { path, tag }) {
    const tags = tagsIn(root);
    const chosen = tag === undefined ? defaultTag(tags) : tags.find(({ name }) => name === tag);
    const others = tags.filter((each) => each !== chosen && hasTasks(each)).map(({ name }) => name);
    const hint = `To run another: pawl work ${shellWord(`${path}#${others[0]}`)}`;
    if (!chosen && others.length > 0)
      throw new PawlError("usage", `${path} has no tag "${tag}". Its tags are ${others.join(", ")}.`, hint);
    if (!chosen) return undefined;
    const context = textIn(findNodeAtLocation(chosen.node, ["metadata", "description"])?.value);
    const warning =
      others.length > 0 ? `Only the tag "${chosen.name}" is run, and not ${others.join(", ")}. ${hint}` : undefined;
    return { list: chosen.list, title: chosen.name === "master" ? "" : chosen.name, context, warning };
  },
  state: { key: "status", done: "done", open: "pending" },
  markOf,
  bodyOf: ({ description, details, testStrategy, subtasks }) => [
    textIn(description),
    textIn(details),
    titled("Test strategy", [textIn(testStrategy)]),
    titled("Subtasks", listIn(subtasks).map(stepOf)),
  ],
  create: ({ id, title }, after) => ({
    id: typeof after.id === "number" ? Number(id) : id,
    title,
    description: title,
    details: "",
    testStrategy: "",
    status: "pending",
    dependencies: [],
    priority: after.priority,
    subtasks: [],
  }),
};

function stepOf(subtask: unknown): string {
  const { title, description, details, status }: Item = Object(subtask);
  const sign = { done: "x", skipped: "-", blocked: "!", open: " " }[markOf(status) ?? "open"];
  const text = [title, description, details].map(textIn).filter(Boolean).join("\n");
  return `- [${sign}] ${text.replaceAll("\n", "\n  ")}`;
}
