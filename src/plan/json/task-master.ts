import { findNodeAtLocation } from "jsonc-parser";
import type { Mark } from "../../core/plan.ts";
import { type Item, type JsonDialect, listIn, textIn, titled } from "./dialect.ts";

const MARKS: [Mark, RegExp][] = [
  ["done", /^(?:done|completed)$/i],
  ["open", /^(?:pending|in[-_ ]progress|review)$/i],
  ["skipped", /^(?:deferred|cancell?ed)$/i],
  ["blocked", /^blocked$/i],
];

const markOf = (status: unknown) => MARKS.find(([, pattern]) => pattern.test(textIn(status)))?.[0];

export const taskMaster: JsonDialect = {
  name: "task-master",
  open(root) {
    // The older form has its tasks at the top. In the newer, each tag is a plan of its own.
    const tags = (root.children ?? []).map(({ children = [] }) => ({
      name: textIn(children[0]?.value),
      node: children[1],
    }));
    const plans = [{ name: "", node: root }, ...tags].flatMap(({ name, node }) => {
      const list = node && findNodeAtLocation(node, ["tasks"]);
      return node && list?.type === "array" ? { name, node, list } : [];
    });
    const filled = plans.filter(({ list }) => list.children?.length);
    const chosen = filled.find(({ name }) => name === "master") ?? filled[0] ?? plans[0];
    if (!chosen) return undefined;
    const context = textIn(findNodeAtLocation(chosen.node, ["metadata", "description"])?.value);
    const others = filled.filter((plan) => plan !== chosen).map(({ name }) => name);
    const warning =
      others.length > 0 ? `Only the tag "${chosen.name}" is run, and not ${others.join(", ")}.` : undefined;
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
