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
const TRACK_EVERY_MS = 1000;
const MARKER = /(?:^|[\0 ])PAWL_JOBS=([^\0 ]*)/g;

/** The processes that descend from one program, or from all the programs of a run. */
export interface ProcessTree {
  /** What `markOf` gave. */
  mark: string;
  /** No member started before this. */
  since: number;
  /** Processes known to be members. Only recent ones, as their sessions count too. */
  roots: readonly Identity[];
  /** For a single program: its pid, and the time just before it started. */
  birth?: { pid: number; epochMs: number };
}

/** The mark of one program. Without `serial`, the part that all the programs of the run share. */
export const markOf = (token: string, serial?: number): string =>
  `${token}.${serial === undefined ? "" : `${serial}.`}`;

/** Marks add up, so that the programs of a pawl that runs inside a program still belong to the outer one. */
export const withMark = (env: Environment, mark: string): Environment => ({
  ...env,
  PAWL_JOBS: env.PAWL_JOBS ? `${env.PAWL_JOBS},${mark}` : mark,
});

/** Asks every member to end, kills those that do not, and waits for them to be gone. */
export async function endTree(tree: ProcessTree): Promise<"none" | "ended" | "survivors"> {
  let members = await findTree(tree);
  if (members.length === 0) return "none";
  // Only once: what a member starts in order to clean up gets the rest of the grace too.
  signalAll(members, "SIGTERM", "SIGCONT");
  const asked = performance.now();
  for (let pause = 2; members.length > 0; pause = Math.min(pause * 2, 50)) {
    const waited = performance.now() - asked;
    if (waited > GRACE_MS) signalAll(members, "SIGKILL");
    await delay(pause);
    members = await findTree({ ...tree, roots: [...tree.roots, ...members] });
    if (waited > GIVE_UP_MS && members.length > 0) return "survivors";
  }
  return "ended";
}

/**
 * Keeps `tree.roots` up to date, until the returned function is called. A member that is then orphaned in a session of
 * its own is still known, though it shows no mark: it may have dropped it, and macOS hides those of its own programs.
 */
export function trackTree(tree: ProcessTree, onChange: (roots: readonly Identity[]) => void): () => void {
  const [leader] = tree.roots;
  const timer = setInterval(() => {
    const members = [...membersAmong(processTable.list(tree.since), tree)].filter(({ pid }) => pid !== leader?.pid);
    tree.roots = [leader ?? [], members.map(({ pid, started }) => ({ pid, started }))].flat();
    onChange(tree.roots);
  }, TRACK_EVERY_MS);
  return () => clearInterval(timer);
}

export async function findTree(tree: ProcessTree): Promise<Identity[]> {
  const { since, birth } = tree;
  for (let look = 0; ; look++) {
    const young = birth && Math.abs(Date.now() - birth.epochMs) < PIDS_RISE_FOR_MS;
    const listed = processTable.list(since, young ? birth.pid : undefined);
    const members = membersAmong(listed, tree);
    const unreadable = listed.some((entry) => entry.environment === undefined && !members.has(entry));
    if (!unreadable || look === SECOND_LOOKS) return [...members].map(({ pid, started }) => ({ pid, started }));
    await delay(2 ** look);
  }
}

function membersAmong(listed: ListedProcess[], { mark, roots }: ProcessTree): Set<ListedProcess> {
  const others = listed.filter((entry) => entry.pid !== process.pid);
  // A pid is not reused while its session has members, so a root that is gone still names its session.
  const startOf = (pid: number) => (listed.find((entry) => entry.pid === pid) ?? processTable.find(pid))?.started;
  const unreused = roots.filter(({ pid, started }) => (startOf(pid) ?? started) === started);
  const ancestors = new Set(unreused.map((root) => root.pid));
  const members = new Set<ListedProcess>();
  let found = others.filter((entry) => ancestors.has(entry.pid) || hasMark(entry, mark));
  do {
    for (const entry of found) {
      members.add(entry);
      ancestors.add(entry.pid);
    }
    found = others.filter(
      (entry) => !members.has(entry) && (ancestors.has(entry.parent) || ancestors.has(entry.session)),
    );
  } while (found.length > 0);
  return members;
}

function hasMark({ environment = "" }: ListedProcess, mark: string): boolean {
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
