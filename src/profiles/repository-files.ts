import { promisify } from "node:util";
import type { Environment } from "../system/supervisor-types.ts";

/** The paths that are tracked or could be, less those that have been deleted. */
export async function repositoryFiles(root: string, env: Environment): Promise<string[]> {
  // A hook reads the profiles only for their errors, and should not wait for this module.
  const { execFile } = await import("node:child_process");
  const list = async (...which: string[]) => {
    const options = { cwd: root, env, maxBuffer: Number.POSITIVE_INFINITY };
    const { stdout } = await promisify(execFile)("git", ["ls-files", "-z", ...which], options);
    return stdout.split("\0").slice(0, -1);
  };
  const [known, deleted] = await Promise.all([list("--cached", "--others", "--exclude-standard"), list("--deleted")]);
  const files = new Set(known);
  for (const path of deleted) files.delete(path);
  return [...files].sort();
}
