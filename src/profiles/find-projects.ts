import { posix } from "node:path";
import { isManifest, type Profile } from "./profile.ts";
import { openProjects, type Project, type Repository } from "./project.ts";

/** Code in these folders is sample data or somebody else's, even where it is committed. */
export const FOREIGN =
  /(^|\/)(\.[^/]+|node_modules|deps|_build|vendor|third[_-]party|venv|site-packages|(__)?fixtures?(__)?|testdata)\//;
const SAMPLE =
  /(^|\/)(examples?|samples?|templates?|docs?|tests?|__tests__|spec|priv|dist|target|bench(es|marks?)?|fuzz)\//;

export const mayHoldProject = (path: string): boolean => !FOREIGN.test(path) && !SAMPLE.test(path);

export function findProjects(profile: Profile, repository: Repository): Project[] {
  const { files } = repository;
  const dirs = files
    .filter((path) => isManifest(profile, path) && mayHoldProject(path))
    .map((path) => posix.dirname(path));
  const isBare =
    dirs.length === 0 &&
    files.some((path) => profile.looseFiles?.test(path) && mayHoldProject(path.replace(/^(tests?|spec)\//, "")));
  return openProjects(repository, isBare ? ["."] : dirs);
}
