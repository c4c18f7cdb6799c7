import { historyOf } from "./retry-strategy.ts";
import type { Task } from "./state.ts";

const MAX_ERROR = 200;

/** What its agents said that they left out. A later attempt may have made up for an earlier one, so that is marked. */
export function admissionsOf({ admissions, attempts }: Task): string[] {
  return [...admissions].map(([words, attempt]) =>
    attempt < attempts ? `"${words}" (in attempt ${attempt} of ${attempts})` : `"${words}"`,
  );
}

/** Why it took more than one attempt: a clause for each different reason. */
export function whyRetried(task: Task): string[] {
  const failures = historyOf(task);
  // The last failure of a task that ran out of attempts was not retried.
  const retried = task.block?.cause === "attempts" ? failures.slice(0, -1) : failures;
  const reasons = retried.map(({ check, diagnosis: { cause, error } }) => {
    const line = error.replace(/\s+/g, " ").trim();
    const excerpt = line.length > MAX_ERROR ? `${line.slice(0, MAX_ERROR)}…` : line;
    if (check) return `the check "${check}" failed: ${excerpt}`;
    return line.startsWith(cause) ? excerpt : `${cause} ${excerpt}`.trim();
  });
  const answers = (task.answers ?? []).map(
    ({ question, answer }) => `it asked "${question.reason}", and a person answered "${answer}"`,
  );
  return [...new Set([...reasons, ...answers])];
}
