import { closeSync, constants, openSync, readFileSync, readlinkSync, statfsSync } from "node:fs";
import { hostname } from "node:os";
import { isAlive } from "./process-table.ts";
import type { Identity } from "./process-types.ts";
import { runSystemProgram } from "./system-program.ts";

/** Where a process runs: all that decides whether its pid means anything to another. */
export interface Place {
  host: string;
  boot: string;
  /** The pid namespace. Each container has its own. */
  namespace: string;
  /** The lock is on a disk that only one running system can have mounted. */
  ownDisk: boolean;
}

export interface Holder extends Identity, Place {
  token: string;
  plan: string;
}

/** The `statfs` types of ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. */
const OWN_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

export function thisPlace(dir: string): Place {
  if (process.platform === "linux") {
    return {
      host: hostname(),
      boot: readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(),
      namespace: readlinkSync("/proc/self/ns/pid"),
      ownDisk: OWN_DISKS.includes(statfsSync(dir).type),
    };
  }
  return {
    host: hostname(),
    boot: runSystemProgram("/usr/sbin/sysctl", ["-n", "kern.bootsessionuuid"]).output.trim(),
    namespace: "",
    ownDisk: runSystemProgram("/bin/df", [dir]).output.includes("\n/dev/"),
  };
}

export function judge(holder: Holder, here: Place, livenessPipe: string): "alive" | "dead" | "unknown" {
  if (holder.boot !== here.boot) {
    return holder.host === here.host || (holder.ownDisk && here.ownDisk) ? "dead" : "unknown";
  }
  if (holder.namespace === here.namespace) return isAlive(holder) ? "alive" : "dead";
  try {
    closeSync(openSync(livenessPipe, constants.O_WRONLY | constants.O_NONBLOCK));
    return "alive";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENXIO" ? "dead" : "unknown";
  }
}

/**
 * Holds a named pipe open, until the returned function is called or the process dies. From another container,
 * where pids say nothing, the kernel still tells whether that pipe has a reader.
 */
export function holdLivenessPipe(path: string): () => void {
  if (process.platform !== "linux" || !runSystemProgram("mkfifo", [path], {}).isOk) return () => {};
  // The winner of a race clears away the losers' pipes, perhaps just now. With O_CREAT that is no error.
  const pipe = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_CREAT);
  return () => closeSync(pipe);
}
