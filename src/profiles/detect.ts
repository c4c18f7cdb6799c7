import { posix } from "node:path";
import type { Check } from "../core/checks.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { FOREIGN, findProjects, mayHoldProject } from "./find-projects.ts";
import { PROFILES } from "./profiles.ts";
import { literalGlob } from "./project.ts";
import { repositoryFiles } from "./repository-files.ts";

/** The checks of every project in the repository. Nothing of the project's is run to find them. */
export async function detectChecks(root: string, env: Environment): Promise<Check[]> {
  const repository = { root, env, files: await repositoryFiles(root, env) };
  const found = PROFILES.flatMap((profile) =>
    findProjects(profile, repository).map((project) => ({
      profile: profile.name,
      dir: project.dir,
      checks: profile.checks(project),
    })),
  ).filter(({ checks }) => checks.length > 0);

  return found.flatMap(({ profile, dir, checks }) => {
    const sharesFolder = found.some((other) => other.dir === dir && other.profile !== profile);
    const prefix = `${dir === "." ? "" : `${dir}:`}${sharesFolder ? `${profile}:` : ""}`;
    return checks.map((check) => ({ ...placeIn(dir, check), name: prefix + check.name, profile }));
  });
}

/** Whether adding or changing this path could change what is detected. */
export function affectsDetection(path: string): boolean {
  if (FOREIGN.test(path)) return false;
  return PROFILES.some(
    ({ manifests, settings, affected }) =>
      affected.test.test(path) ||
      settings.test(path) ||
      (manifests.includes(posix.basename(path)) && mayHoldProject(path)),
  );
}

function placeIn(dir: string, check: Check): Check {
  if (dir === ".") return check;
  const fromRoot = (glob: string) =>
    glob.replace(/^(!?)(.*)/s, (_, not, rest) => not + posix.join(literalGlob(dir), rest));
  const { when = ["**"], covers } = check;
  return { ...check, dir, when: when.map(fromRoot), ...(covers && { covers: covers.map(fromRoot) }) };
}
