import { spawnSync } from "node:child_process";
import { join, relative } from "node:path";
import { globMatcher } from "../checks/globs.ts";
import { parseCommand, shellCalls, unsafeName } from "../checks/placeholders.ts";
import type { Check } from "../core/checks.ts";
import { shellWord } from "../core/run/retry-strategy.ts";

const TIMEOUT_MS = 20_000;
/** From here up, the status is the shell's: the formatter did not run, or was killed. */
const SHELL_STATUS = 126;

/** Only looks. A file rewritten behind the agent's back would fail its next edit. */
export function unformatted(formatters: Check[], paths: string[], root: string): string[] {
  return formatters.flatMap(({ name, run, fix, when, dir = "." }) => {
    const matching = when ? paths.filter(globMatcher(when)) : paths;
    const cwd = join(root, dir);
    const files = matching.map((path) => relative(cwd, join(root, path)).replace(/^(?=[-+@])/, "./"));
    const template = parseCommand(run);
    if (files.length === 0 || unsafeName(template, { files }) !== undefined) return [];
    const fails = (args: string[]) => {
      const { status } = spawnSync("/bin/sh", args, {
        cwd,
        stdio: "ignore",
        timeout: TIMEOUT_MS,
        killSignal: "SIGKILL",
      });
      return status !== null && status > 0 && status < SHELL_STATUS;
    };
    if (!shellCalls(template, { files }).some(fails)) return [];
    const command = (fix ?? run).replaceAll("{files}", () => files.map(shellWord).join(" "));
    const where = dir === "." ? "" : `, in ${dir}`;
    return `pawl: NEEDS FORMAT: ${matching.join(", ")} fails the ${name} check. To ${fix ? "fix it" : "see why"}${where}: ${command}`;
  });
}
