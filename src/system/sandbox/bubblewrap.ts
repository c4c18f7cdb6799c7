import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Backend, PathRule } from "./rules.ts";

const SHARED_MEMORY = "/dev/shm";

/**
 * Linux. There is no pid namespace, so a pid means the same to `setup`, a check, `teardown` and pawl. The user
 * namespace still keeps a confined program from reading the memory or the variables of any process outside it.
 */
export const bubblewrap: Backend = {
  name: "bubblewrap",
  program: "bwrap",
  args(rules) {
    const present = rules.filter(({ path }) => existsSync(path));
    const hiddenFolders = present.filter(({ path, mode }) => mode === "hide" && isFolder(path));
    return [
      // Root would otherwise keep the power to undo the mounts.
      ...["--unshare-user", "--cap-drop", "ALL"],
      ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
      ...foldersInSharedMemory().flatMap((path) => ["--ro-bind-try", path, path]),
      ...present.flatMap(mount),
      // Last, as a deeper rule needs to make its mount point there.
      ...hiddenFolders.flatMap(({ path }) => ["--remount-ro", path]),
      "--",
    ];
  },
  fixes(error) {
    if (error === undefined) return ["Install bubblewrap, for example with: sudo apt install bubblewrap"];
    return [
      "bubblewrap needs user namespaces.",
      "On Ubuntu 23.10 and later, allow them in an AppArmor profile for bwrap, as pawl's docs/sandbox.md shows.",
      "In Docker, start the container with: --security-opt seccomp=unconfined --security-opt apparmor=unconfined",
      "Elsewhere, see that the sysctl user.max_user_namespaces is above 0.",
    ];
  },
};

function mount({ path, mode }: PathRule): string[] {
  if (mode === "hide") return isFolder(path) ? ["--tmpfs", path] : ["--dev-bind", "/dev/null", path];
  return [mode === "write" ? "--bind" : "--ro-bind", path, path];
}

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();

/** The sandbox has shared memory of its own. A folder there is no such memory, but someone's files. */
function foldersInSharedMemory(): string[] {
  const entries = existsSync(SHARED_MEMORY) ? readdirSync(SHARED_MEMORY, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(SHARED_MEMORY, name));
}
