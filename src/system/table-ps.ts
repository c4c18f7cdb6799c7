import type { ListedProcess, ProcessTable } from "./process-types.ts";
import { runSystemProgram } from "./system-program.ts";

const COLUMNS = ["pid", "ppid", "pgid", "stat", "lstart", "command"].flatMap((name) => ["-o", `${name}=`]);
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w+ \w+ +\d+ [\d:]+ \d+) +(.*)$/gm;
const WITH_ENVIRONMENT = process.platform === "darwin" ? "-E" : "e";

/** macOS, and any system without /proc. Start times are epoch milliseconds, in whole seconds. */
export const psTable: ProcessTable = {
  find: (pid) => ps("-p", String(pid))[0],
  list: (since) => ps("-A", WITH_ENVIRONMENT).filter((entry) => !entry.zombie && entry.started >= since),
};

function ps(...selection: string[]): ListedProcess[] {
  const { output } = runSystemProgram("/bin/ps", ["-ww", ...selection, ...COLUMNS], { LC_ALL: "C", TZ: "UTC" });
  return [...output.matchAll(ROW)].map(([, pid, parent, group, state, start, commandAndEnvironment]) => ({
    pid: Number(pid),
    started: Date.parse(`${start} UTC`),
    parent: Number(parent),
    session: Number(group),
    zombie: state?.[0] === "Z",
    environment: commandAndEnvironment,
  }));
}
