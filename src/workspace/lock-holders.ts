import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { runSystemProgram } from "../system/system-program.ts";

const GIT = /^([^\0]*\/)?git(-[\w-]+)?\0/;
/** Editors keep these running for hours, and they take no locks. */
const READERS = /\0(cat-file|fsmonitor--daemon|credential-cache--daemon|check-ignore|check-attr|log|show|blame)\0/;

/**
 * Whether any program has one of the locks open, or a git process is at work in one of the folders.
 * A lock file names no holder, and git does not keep it open while an editor or a hook runs.
 */
export function mayBeHeld(locks: string[], folders: string[]): boolean {
  const isInside = (place: string) => folders.some((folder) => `${place}/`.startsWith(`${folder}/`));
  if (process.platform !== "linux") {
    return lsof("--", ...locks).length > 0 || lsof("-a", "-c", "/^git$/", "-d", "cwd").some(isInside);
  }
  return readdirSync("/proc").some((pid) => {
    const link = (name: string) => orNothing(() => readlinkSync(`/proc/${pid}/${name}`)) ?? "";
    const command = orNothing(() => readFileSync(`/proc/${pid}/cmdline`, "utf8")) ?? "";
    if (GIT.test(command) && !READERS.test(command) && isInside(link("cwd"))) return true;
    return orNothing(() => readdirSync(`/proc/${pid}/fd`))?.some((file) => locks.includes(link(`fd/${file}`)));
  });
}

/** An entry of /proc may be no process, one that has just ended, or another user's. */
function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function lsof(...selection: string[]): string[] {
  const { output } = runSystemProgram("/usr/sbin/lsof", ["-Fn", ...selection]);
  return [...output.matchAll(/^n(.*)$/gm)].map(([, path = ""]) => path);
}
