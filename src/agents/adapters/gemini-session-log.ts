import { join } from "node:path";
import type { SessionLog } from "../adapter.ts";
import { filesIn } from "../session-log.ts";
import { usageOf } from "../usage.ts";

interface Message {
  id: string;
  timestamp: string;
  model: string;
  tokens?: Record<"input" | "cached" | "total", number>;
}

/** Its output counts tokens only at the end. Its record does at each request, and repeats a message when that grows. */
export function geminiSessionLog(folder: string): SessionLog<Message> {
  const began = Date.now();
  const counted = new Set<string>();
  return {
    find: (session) =>
      filesIn(join(folder, "tmp"))
        .flatMap((project) => filesIn(join(project, "chats")))
        .findLast((path) => path.endsWith(`-${session.slice(0, 8)}.jsonl`)),
    read({ id, timestamp, model, tokens }) {
      if (!tokens || counted.has(id) || Date.parse(timestamp) < began) return [];
      counted.add(id);
      const { input, cached, total } = tokens;
      return [
        { type: "model", name: model },
        { type: "used", usage: usageOf({ input: input - cached, cached, output: total - input }) },
      ];
    },
  };
}
