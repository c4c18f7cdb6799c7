import type { Identity, ProcessTable } from "./process-types.ts";
import { procTable } from "./table-proc.ts";
import { psTable } from "./table-ps.ts";

export const processTable: ProcessTable = process.platform === "linux" ? procTable : psTable;

export function identify(pid: number): Identity {
  return { pid, started: processTable.find(pid)?.started ?? 0 };
}

export function isAlive({ pid, started }: Identity): boolean {
  const entry = processTable.find(pid);
  return entry?.started === started && !entry.zombie;
}
