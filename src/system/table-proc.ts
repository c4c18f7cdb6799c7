import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { ListedProcess, ProcessEntry, ProcessTable } from "./process-types.ts";

const LISTINGS = 4;
/** Up to so many pids, asking after each is quicker than a listing. */
const FEW = 50;

/** Linux. Start times are clock ticks since boot. */
export const procTable: ProcessTable = {
  find: readStat,
  list(since, firstPid = 0) {
    if (areAllGoneFrom(firstPid)) return [];
    const seen = new Set<number>();
    const found: ListedProcess[] = [];
    // A daemon can fork and exit between the listing and the reading, so list until nothing is new.
    for (let listing = 0; listing < LISTINGS; listing++) {
      const pids = pidsFrom(firstPid).filter((pid) => !seen.has(pid));
      if (pids.length === 0) break;
      for (const pid of pids) {
        seen.add(pid);
        const entry = readStat(pid);
        if (!entry || entry.zombie || entry.started < since) continue;
        const environment = read(`${pid}/environ`);
        found.push({ ...entry, environment: environment === "" && entry.running ? undefined : (environment ?? "") });
      }
    }
    return found;
  },
};

const lastPid = () => Number(read("loadavg")?.split(" ")[4]);

/** As after most short programs. One that forks and exits meanwhile would move the last pid. */
function areAllGoneFrom(firstPid: number): boolean {
  const last = lastPid();
  if (!(firstPid > 0 && last >= firstPid && last - firstPid < FEW)) return false;
  for (let pid = firstPid; pid <= last; pid++) if (existsSync(`/proc/${pid}`)) return false;
  return lastPid() === last;
}

/** Pids rise until they wrap around, which the last one handed out reveals. */
function pidsFrom(firstPid: number): number[] {
  const pids = readdirSync("/proc").map(Number);
  const lowest = lastPid() >= firstPid ? firstPid : 0;
  return pids.filter((pid) => pid >= lowest);
}

function readStat(pid: number): (ProcessEntry & { running: boolean }) | undefined {
  const stat = read(`${pid}/stat`);
  if (!stat) return undefined;
  // The program's name comes before these fields, and may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, , session] = fields;
  const threads = Number(fields[17]);
  return {
    pid,
    started: Number(fields[19]),
    parent: Number(parent),
    session: Number(session),
    // A process shows as a zombie once its first thread has ended, though others may still run.
    zombie: (state === "Z" || state === "X") && threads <= 1,
    running: state === "R" || state === "D",
  };
}

/** Undefined when the process is gone, or is another user's. */
function read(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return undefined;
  }
}
