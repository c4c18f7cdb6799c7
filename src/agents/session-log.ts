import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { AgentEvent, SessionLog } from "./adapter.ts";

/**
 * Adds, to the events of a call, those that the agent has since written to its own record of the session.
 * They come first, and none comes after the bill.
 */
export function followSessionLog(log: SessionLog, resumed: string | undefined): (events: AgentEvent[]) => AgentEvent[] {
  let session = resumed;
  let path = session && log.find(session);
  let offset = path ? sizeOf(path) : 0;
  let isBilled = false;

  function newLines(): string[] {
    path ??= session && log.find(session);
    const length = path ? sizeOf(path) - offset : 0;
    if (!path || length <= 0) return [];
    const bytes = Buffer.alloc(length);
    const file = openSync(path, "r");
    try {
      readSync(file, bytes, { position: offset });
    } finally {
      closeSync(file);
    }
    const whole = bytes.lastIndexOf("\n") + 1;
    offset += whole;
    return bytes.toString("utf8", 0, whole).split("\n");
  }

  return (events) => {
    if (isBilled) return events;
    for (const event of events) {
      if (event.type === "session") session = event.id;
      if (event.type === "billed") isBilled = true;
    }
    return [...newLines().flatMap((line) => readRecord(log, line)), ...events];
  };
}

export function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

function readRecord(log: SessionLog, line: string): AgentEvent[] {
  try {
    return log.read(JSON.parse(line) as never);
  } catch {
    return [];
  }
}
