import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { PawlError } from "../../core/errors.ts";
import type { Plan } from "../../core/plan.ts";
import type { PlanPaths } from "../start/plan-paths.ts";

/** Above this size a file is taken to hold more than white space. */
const SMALL = 4096;

/** What is wrong with a step's files, a sentence each. One that is older than `since`, and not `changed`, is not this step's. */
export function unmetArtifacts(
  root: string,
  artifacts: readonly string[],
  since = 0,
  changed: string[] = [],
): string[] {
  return artifacts.flatMap((path) => {
    const file = join(root, path);
    const stats = statsOf(file);
    if (!stats) return `${path} does not exist.`;
    if (!stats.isFile() || leadsOutside(root, path)) return `${path} is not a plain file in the repository.`;
    if (stats.size < SMALL && readFileSync(file, "utf8").trim() === "") return `${path} is empty.`;
    const isOld = stats.ctimeMs < since && !changed.includes(path);
    return isOld ? `${path} was there before, and this step has not written it.` : [];
  });
}

export const artifactsOf = ({ tasks }: Plan): string[] => tasks.flatMap(({ artifacts = [] }) => artifacts);

/** The part of a pipeline's validation that needs the disk. */
export function assertArtifacts({ root, planPath, folderPath }: PlanPaths, { tasks }: Plan): void {
  for (const { id, line, artifacts = [] } of tasks) {
    for (const path of artifacts) {
      const wrong = leadsOutside(root, path)
        ? "which a link leads outside the repository"
        : path.startsWith(`${folderPath}/`) && "which is in pawl's own folder";
      if (wrong)
        throw new PawlError("usage", `${planPath}:${line}: ${id} produces ${path}, ${wrong}.`, "Name another file.");
    }
  }
}

function leadsOutside(root: string, path: string): boolean {
  let present = join(root, path);
  while (!statsOf(present)) present = dirname(present);
  try {
    return !`${realpathSync(present)}/`.startsWith(`${root}/`);
  } catch {
    // A link to nowhere.
    return true;
  }
}

/** Unlike `throwIfNoEntry`, this also allows for a parent that is a file. */
function statsOf(file: string) {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}
