import type { FileChange, Suspicion } from "../../core/changes.ts";
import { loosenedSettings } from "./check-config.ts";
import { weakenedScripts } from "./check-scripts.ts";
import { conflictMarkers, massDeletion } from "./damage.ts";
import { newSuppressions } from "./suppressions.ts";
import { some } from "./tally.ts";
import { weakenedTests } from "./weakened-tests.ts";

export interface GuardedTask {
  /** The files, folders or globs that the task is expected to touch. */
  files: string[];
  /** The shell commands of the checks. */
  commands: string[];
}

/** The parts of a diff that could make the checks pass without the work being done. */
export function suspicions(changes: FileChange[], { files, commands }: GuardedTask): Suspicion[] {
  return [
    ...weakenedTests(changes),
    ...changes.flatMap((change) => weakenedChecks(change, commands)),
    ...newSuppressions(changes),
    ...massDeletion(changes, files),
    ...conflictMarkers(changes),
  ];
}

function weakenedChecks(change: FileChange, commands: string[]): Suspicion[] {
  const ways = [...weakenedScripts(change, commands), ...loosenedSettings(change)];
  if (ways.length === 0) return [];
  const paths = [change.oldPath ?? [], change.path].flat();
  const detail = `The change to ${change.path} may weaken the checks: ${some(ways)}.`;
  return [{ kind: "check-weakened", paths, detail, allowedBy: "checks" }];
}
