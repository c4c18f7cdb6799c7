import type { TaskStatus } from "../core/run/status.ts";

/** A word that names a state or a kind of evidence means just that, so that `checked` does not find `unchecked`. */
const KEYWORDS = "pending running held done blocked skipped proven checked unchecked found claimed".split(" ");

/** Tests whether a task has every word of the query. `context` is other text that counts as the task's. */
export function taskMatcher(query: string): (task: TaskStatus, context?: string) => boolean {
  const words = query.toLowerCase().split(/\s+/);
  return ({ id, title, phase, note, block, state, evidence }, context) => {
    const text = [id, title, phase, note, block?.reason, context].join(" ").toLowerCase();
    const labels: string[] = [state, evidence ?? ""];
    return words.every((word) =>
      KEYWORDS.includes(word)
        ? labels.includes(word)
        : text.includes(word) || labels.some((label) => label.startsWith(word)),
    );
  };
}
