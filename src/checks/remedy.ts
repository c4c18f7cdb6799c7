import { posix } from "node:path";
import type { Check } from "../core/checks.ts";
import type { Diagnosis } from "../core/failure.ts";
import { PROFILES } from "../profiles/profiles.ts";
import { foldersAbove, openProjects } from "../profiles/project.ts";
import type { Environment } from "../system/supervisor-types.ts";

const CURABLE = ["missing-dependency", "missing-program", "connection-refused"];

/** A known safe command that may cure this failure, to be run in the check's folder. */
export function remedyFor(
  check: Check,
  { kind, error }: Diagnosis,
  root: string,
  env: Environment,
): string | undefined {
  if (!CURABLE.includes(kind)) return undefined;
  const dir = posix.join(check.dir ?? ".", ".").replace(/\/$/, "");
  const open = (dirs: string[]) => openProjects({ root, env, files: [] }, dirs);
  const folders = open([dir, ...foldersAbove(dir)]);
  return PROFILES.map(({ manifests, remedy }) => {
    const homes = folders.filter((folder) => manifests.some((name) => folder.has(name)));
    const project = open(homes.map((home) => home.dir)).at(-1);
    return project?.dir === dir ? remedy?.(error, project) : undefined;
  }).find(Boolean);
}
