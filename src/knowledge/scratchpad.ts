import { historyOf } from "../core/run/retry-strategy.ts";
import type { Task } from "../core/run/state.ts";

const MAX_SHOWN = 8000;

/** The entry for a blocked task, so that no later agent takes the same road. */
export function deadEndOf(task: Task, at: number): string {
  const history = historyOf(task);
  const tried = history.flatMap((failure) => failure.tried || []).at(-1);
  return formatDeadEnd(at, `${task.id} ${task.title}`, [
    `Tried: ${tried ?? "nothing that the agent described"}`,
    `Failed because: ${(task.block?.cause === "attempts" && history.at(-1)?.diagnosis.error) || task.block?.reason}`,
    `Attempts: ${task.attempts}. The BLOCKER entry in progress.md has each error.`,
  ]);
}

export function formatDeadEnd(at: number, subject: string, lines: string[]): string {
  const time = new Date(at).toISOString().slice(11, 16);
  return `\n### [${time}] DEAD-END: ${oneLine(subject)}\n${lines.map(oneLine).join("\n")}\n`;
}

/** A scratchpad is free text. Of a long one, agents get the latest of the sections about dead ends. */
export function deadEndsIn(scratchpad: string): string {
  if (scratchpad.length <= MAX_SHOWN) return scratchpad;
  const sections = scratchpad.split(/^(?=#{1,2} |#+ .*DEAD-END)/m).filter((text) => /^#.*dead.?end/i.test(text));
  return (sections.join("") || scratchpad).slice(-MAX_SHOWN);
}

const oneLine = (text: string) => text.slice(0, 600).replace(/\s+/g, " ").replaceAll("<", "&lt;").trim();
