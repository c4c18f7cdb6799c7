import type { Failure, RetryStrategy } from "./events.ts";
import type { RunSettings } from "./settings.ts";
import type { Task } from "./state.ts";

const TOO_BIG = ["out-of-time", "out-of-turns", "out-of-context"];

/** How the approach must change after this failure. The first is simply retried, with its error. */
export function retryStrategyAfter(task: Task, failure: Failure): RetryStrategy {
  if (task.failures.length === 0) return "go-on";
  const canSplit = !task.parts && !task.partOf && !task.repair && !task.artifacts;
  if (TOO_BIG.includes(failure.diagnosis.kind) && canSplit) return "split";
  return repeats(task.failures, failure) ? "start-over" : "go-on";
}

/** Looks at every earlier failure and not only the last, so that two errors that alternate are caught. */
export const repeats = (earlier: readonly Failure[], failure: Failure): boolean =>
  earlier.some(({ diagnosis }) => diagnosis.fingerprint === failure.diagnosis.fingerprint);

export const historyOf = (task: Task): Failure[] => [...task.earlierFailures, ...task.failures];

/** What a person might do about a blocked task. */
export function suggestions(task: Task, settings: RunSettings): string[] {
  if (task.block?.cause === "person") return ["Do it, and tick its box."];
  const id = shellWord(task.id) + planFlag(settings);
  const steps = new Set(
    task.failures.map(({ check, diagnosis: { next } }) => (check ? `The check "${check}": ${next}` : next)),
  );
  if (task.block?.cause === "verify")
    steps.add(
      "Make the command end by itself, or raise limits.check. If the hang is what the task mends, retry it as it is.",
    );
  if (settings.byReply) return [...steps, "Reply on the issue, with an answer or a hint."];
  return [
    ...steps,
    `${task.block?.cause === "asked" ? "Answer it" : "Try again"}: ${retryCommand(task, settings)}`,
    ...(task.work
      ? [
          `See its work: pawl diff ${id}. ${task.savedWork ? "It goes on from there." : `Bring that back: pawl restore ${id}`}`,
        ]
      : []),
    task.state === "skipped" ? "To drop it for good, delete it from the plan." : `Go on without it: pawl skip ${id}`,
  ];
}

export const retryCommand = ({ id, block }: Task, settings: RunSettings): string =>
  `pawl retry ${shellWord(id)}${planFlag(settings)} "${block?.cause === "asked" ? "your answer" : "a hint"}"`;

export const planFlag = ({ slug }: RunSettings): string => (slug ? ` --plan ${shellWord(slug)}` : "");

/** A word of a command that a person is meant to paste. */
export const shellWord = (text: string): string =>
  /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
