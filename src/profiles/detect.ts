import { posix } from "node:path";
import type { Check } from "../core/checks.ts";
import type { Environment } from "../system/supervisor-types.ts";
import { FOREIGN, findProjects, mayHoldProject } from "./find-projects.ts";
import { type Candidate, isManifest, type Profile } from "./profile.ts";
import { PROFILES } from "./profiles.ts";
import { AUTOMATION, foldersAbove, literalGlob, needs, type Project } from "./project.ts";
import { repositoryFiles } from "./repository-files.ts";

interface Found {
  profile: Profile;
  project: Project;
  checks: Candidate[];
}

/** The checks of every project in the repository. Nothing of the project's is run to find them. */
export const detectChecks = async (root: string, env: Environment): Promise<Check[]> =>
  (await detectCandidates(root, env)).filter(({ lacks }) => !lacks);

/** The same, with those that cannot run for want of a program. */
export async function detectCandidates(root: string, env: Environment): Promise<Candidate[]> {
  const repository = { root, env, files: await repositoryFiles(root, env) };
  const all: Found[] = [];
  for (const profile of PROFILES) {
    for (const project of findProjects(profile, repository)) {
      if (profile.isFallback && isTested(project, all.filter(runsTests))) continue;
      all.push({ profile, project, checks: profile.checks(project) });
    }
  }
  const found = all.map((each) => besideOthers(each, all));
  const usable = found.filter(({ checks }) => checks.some(({ lacks }) => !lacks));

  return found.flatMap(({ profile, project: { dir }, checks }) => {
    const sharesFolder = usable.some((other) => other.project.dir === dir && other.profile !== profile);
    const prefix = `${dir === "." ? "" : `${dir}:`}${sharesFolder ? `${profile.name}:` : ""}`;
    return checks.map((check) => ({ ...placeIn(dir, check), name: prefix + check.name, profile: profile.name }));
  });
}

/** Whether adding or changing this path could change what is detected. */
export function affectsDetection(path: string): boolean {
  if (AUTOMATION.test(path)) return true;
  if (FOREIGN.test(path)) return false;
  return PROFILES.some(
    (profile) =>
      profile.affected.test.test(path) ||
      profile.settings.test(path) ||
      (isManifest(profile, path) && mayHoldProject(path)),
  );
}

const hasSuite = ({ checks }: Found) => checks.some(({ suite }) => suite);

const runsTests = (found: Found) =>
  hasSuite(found) && (!found.profile.runtime || found.project.hasProgram(found.profile.runtime));

/** A suite runs in this folder or above it, or most of its files are in projects that have one. */
function isTested({ dir, files }: Project, suites: Found[]): boolean {
  const tested = new Set(suites.map(({ project }) => project.dir));
  const isInSuite = (path: string) => foldersAbove(posix.join(dir, path)).some((above) => tested.has(above));
  return files.filter(isInSuite).length > files.length / 2;
}

function besideOthers(found: Found, all: Found[]): Found {
  const { profile, project, checks } = found;
  const others = all.filter((other) => other.profile !== profile && runsTests(other));
  const isMain = others.length === 0 || (project.dir === "." && hasSuite(found) && !isTested(project, others));
  if (!profile.runtime || isMain) return found;
  const lacking = needs(project, profile.runtime);
  return { ...found, checks: hasSuite(found) ? checks.map((check) => ({ ...check, ...lacking })) : [] };
}

function placeIn(dir: string, check: Candidate): Candidate {
  if (dir === ".") return check;
  const fromRoot = (glob: string) =>
    glob.replace(/^(!?)(.*)/s, (_, not, rest) => not + posix.join(literalGlob(dir), rest));
  const { when = ["**"], covers } = check;
  return { ...check, dir, when: when.map(fromRoot), ...(covers && { covers: covers.map(fromRoot) }) };
}
