import { findNodeAtLocation } from "jsonc-parser";
import { type JsonDialect, listIn, textIn, titled } from "./dialect.ts";

const LEVELS = ["critical", "high", "medium", "low"];

export const ralph: JsonDialect = {
  name: "ralph",
  open(root) {
    const at = (key: string) => findNodeAtLocation(root, [key]);
    const list = at("userStories") ?? at("stories");
    if (list?.type !== "array") return undefined;
    const [title = "", context = "", branch] = ["project", "description", "branchName"].map((key) =>
      textIn(at(key)?.value),
    );
    return { list, title, context, branch: branch || undefined };
  },
  state: { key: "passes", done: true, open: false },
  markOf: (passes) => (({ true: "done", false: "open" }) as const)[String(passes).toLowerCase()],
  notes: "notes",
  priorityOf({ priority }) {
    const word = textIn(priority).toLowerCase();
    if (word === "") return undefined;
    return LEVELS.includes(word) ? LEVELS.indexOf(word) : Number(word.replace(/^p(?=\d)/, ""));
  },
  bodyOf: ({ description, acceptanceCriteria, notes }) => [
    textIn(description),
    titled(
      "Acceptance criteria",
      listIn(acceptanceCriteria).map((criterion) => `- ${textIn(criterion)}`),
    ),
    titled("Notes", [textIn(notes)]),
  ],
  // Ralph takes the lowest priority first, so sharing one keeps the new story next in line.
  create: ({ id, title }, { priority }) => ({
    id,
    title,
    description: "",
    acceptanceCriteria: [],
    priority,
    passes: false,
    notes: "",
  }),
};
