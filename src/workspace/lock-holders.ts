import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Editors keep these running for hours, and they take no locks. */
const READERS = /\0(cat-file|fsmonitor--daemon|credential-cache--daemon|check-ignore|check-attr|log|show|blame)\0/;

/**
 * Whether a git process is at work in one of these folders. A lock file names no holder, and git does not keep it
 * open while an editor or a hook runs, so this is the best sign that there is.
 */
export function isGitAtWork(folders: string[]): boolean {
  const places = process.platform === "linux" ? placesFromProc() : placesFromLsof();
  return places.some((place) => folders.some((folder) => `${place}/`.startsWith(`${folder}/`)));
}

function placesFromProc(): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      return /^([^\0]*\/)?git(-[\w-]+)?\0/.test(command) && !READERS.test(command)
        ? [readlinkSync(`/proc/${pid}/cwd`)]
        : [];
    } catch {
      // It is no process, has ended, or is another user's.
      return [];
    }
  });
}

function placesFromLsof(): string[] {
  const { stdout } = spawnSync("/usr/sbin/lsof", ["-a", "-c", "/^git$/", "-d", "cwd", "-Fn"], { encoding: "utf8" });
  return [...(stdout ?? "").matchAll(/^n(.*)$/gm)].map(([, place = ""]) => place);
}
