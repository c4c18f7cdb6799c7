import { setTimeout as delay } from "node:timers/promises";
import { isAlive, processTable } from "./process-table.ts";
import type { Identity, ListedProcess } from "./process-types.ts";
import type { Environment } from "./supervisor-types.ts";

const GRACE_MS = 1000;
/** A process may be beyond SIGKILL: another user's, or stuck on a dead mount. */
const GIVE_UP_MS = 4000;
/** No machine goes through all its pids this fast. */
const PIDS_RISE_FOR_MS = 500;
const SECOND_LOOKS = 5;
const MARKER = /(?:^|[\0 ])PAWL_JOBS=([^\0 ]*)/g;

/** The processes that descend from one job, or from all the jobs of a run. */
export interface Family {
  /** What `markOf` gave. */
  mark: string;
  /** No member started before this. */
  since: number;
  /** Processes known to be members. Only recent ones, as their sessions count too. */
  roots: readonly Identity[];
  /** For a single job: its pid, and the time just before it started. */
  birth?: { pid: number; epochMs: number };
}

/** The mark of one job. Without `job`, the part that all the jobs of the run share. */
export const markOf = (token: string, job?: number): string => `${token}.${job === undefined ? "" : `${job}.`}`;

/** Marks add up, so that the jobs of a pawl that runs inside a job still belong to the outer one. */
export const withMark = (env: Environment, mark: string): Environment => ({
  ...env,
  PAWL_JOBS: env.PAWL_JOBS ? `${env.PAWL_JOBS},${mark}` : mark,
});

/** Asks every member to end, kills those that do not, and waits for them to be gone. */
export async function endFamily(family: Family): Promise<"none" | "ended" | "survivors"> {
  let members = await findFamily(family);
  if (members.length === 0) return "none";
  // Only once: what a member starts in order to clean up gets the rest of the grace too.
  signalAll(members, "SIGTERM", "SIGCONT");
  const asked = performance.now();
  for (let pause = 2; members.length > 0; pause = Math.min(pause * 2, 50)) {
    const waited = performance.now() - asked;
    if (waited > GRACE_MS) signalAll(members, "SIGKILL");
    await delay(pause);
    members = await findFamily({ ...family, roots: [...family.roots, ...members] });
    if (waited > GIVE_UP_MS && members.length > 0) return "survivors";
  }
  return "ended";
}

export async function findFamily(family: Family): Promise<Identity[]> {
  const { since, birth } = family;
  for (let look = 0; ; look++) {
    const young = birth && Math.abs(Date.now() - birth.epochMs) < PIDS_RISE_FOR_MS;
    const listed = processTable.list(since, young ? birth.pid : undefined);
    const members = membersAmong(listed, family);
    const unreadable = listed.some((entry) => entry.environment === undefined && !members.has(entry));
    if (!unreadable || look === SECOND_LOOKS) return [...members].map(({ pid, started }) => ({ pid, started }));
    await delay(2 ** look);
  }
}

function membersAmong(listed: ListedProcess[], { mark, roots }: Family): Set<ListedProcess> {
  const others = listed.filter((entry) => entry.pid !== process.pid);
  // A pid is not reused while its session has members, so a root that is gone still names its session.
  const unreused = roots.filter(({ pid, started }) => (processTable.find(pid)?.started ?? started) === started);
  const heads = new Set(unreused.map((root) => root.pid));
  const members = new Set<ListedProcess>();
  let joining = others.filter((entry) => heads.has(entry.pid) || carries(entry, mark));
  do {
    for (const entry of joining) {
      members.add(entry);
      heads.add(entry.pid);
    }
    joining = others.filter((entry) => !members.has(entry) && (heads.has(entry.parent) || heads.has(entry.session)));
  } while (joining.length > 0);
  return members;
}

function carries({ environment = "" }: ListedProcess, mark: string): boolean {
  return [...environment.matchAll(MARKER)].some(([, marks]) => `,${marks}`.includes(`,${mark}`));
}

function signalAll(members: Identity[], ...signals: NodeJS.Signals[]): void {
  for (const member of members) {
    try {
      if (isAlive(member)) for (const signal of signals) process.kill(member.pid, signal);
    } catch {
      // It has just ended, or is not ours to signal. The next search tells which.
    }
  }
}
