import { posix } from "node:path";
import { type CiStep, list, type Mapping, mapping, readCiFile, text, variablesOf } from "./step.ts";

const MAIN = ".gitlab-ci.yml";
/** GitLab's own limit on `extends`, and a guard against circles. */
const DEEPEST = 11;

/** The scripts of the GitLab CI jobs that run unasked and deploy nothing. */
export function gitlabSteps(root: string): CiStep[] {
  const files = new Set([MAIN]);
  const all: Mapping = {};
  const homes = new Map<string, string>();
  for (const file of files) {
    const { include, ...entries } = readCiFile(root, file);
    for (const entry of list(include)) {
      const path = posix.join("/", text(mapping(entry).local ?? entry)).slice(1);
      if (path) files.add(path);
    }
    for (const [name, entry] of Object.entries(entries)) {
      all[name] = Array.isArray(entry) ? entry : { ...mapping(entry), ...mapping(all[name]) };
      if (!homes.has(name)) homes.set(name, file);
    }
  }

  const jobOf = (name: string, depth = 0): Mapping => {
    const own = mapping(all[name]);
    const bases = depth < DEEPEST ? list(own.extends).map((base) => jobOf(text(base), depth + 1)) : [];
    return Object.assign({}, ...bases, own);
  };
  const linesOf = (script: unknown, depth = 0): string[] =>
    list(script).flatMap((line) => {
      if (typeof line !== "object") return String(line);
      const [job, key] = list(mapping(line).reference).map(text);
      return depth < DEEPEST ? linesOf(job ? jobOf(job)[key ?? ""] : Array.isArray(line) ? line : [], depth + 1) : [];
    });

  return [...homes].flatMap(([name, file]) => {
    const job = jobOf(name);
    if (name.startsWith(".") || !job.script || !runsOnChanges(name, job)) return [];
    const script = linesOf(job.script).join("\n");
    return { file, title: name, script, dir: ".", variables: variablesOf(all.variables, job.variables) };
  });
}

function runsOnChanges(name: string, job: Mapping): boolean {
  const isDeployment =
    name === "pages" || job.environment || job.release || /deploy|release|publish/.test(text(job.stage));
  const only = list(mapping(job.only).refs ?? job.only).map(text);
  const rules = list(job.rules).map(mapping);
  const isRare = ({ when, if: condition }: Mapping) =>
    when === "manual" || when === "never" || /^\$CI_COMMIT_TAG\b(?!\s*==\s*null)|== "schedule"/.test(text(condition));
  return (
    !isDeployment &&
    job.allow_failure !== true &&
    !isRare(job) &&
    !(only.length > 0 && only.every((ref) => ref === "tags" || ref === "schedules")) &&
    !(rules.length > 0 && rules.every(isRare))
  );
}
