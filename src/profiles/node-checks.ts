import type { Check } from "../core/checks.ts";
import {
  dependenciesOf,
  installed,
  managerOf,
  manifestOf,
  pathBetween,
  withLocalDependencies,
  workspaceOf,
} from "./node-package.ts";
import { testChecks } from "./profile.ts";
import { literalGlob, type Project } from "./project.ts";

const CODE = ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"];
const TYPED = ["**/*.{ts,tsx,mts,cts}"];
const WRITES = /\s(--write|--fix|--apply|-w)(\s|$)/;
const ONLY_LOOKS = /\s(--check|--list-different|-c|-l)(\s|$)/;
const IS_NO_TEST = /^\s*(echo\b[^&;|]*|true|:|exit \d)?\s*((&&|;)\s*exit \d\s*)?$|--watch(All)?(\s|$)/;
/** These fail, or prove nothing, while there is no test file. */
const NEEDS_TEST_FILES = /^(\w+=\S+ )*(jest|vitest|mocha|ava|bun test|(node|tsx) [^&;|]*--test)\b[^&;|]*$/;
const ANY_TEST_FILE =
  /(^|\/)(tests?|__tests__|specs?)\/.*\.[cm]?[jt]sx?$|(^|[/._-])(tests?|spec)(-[^/]*)?\.[cm]?[jt]sx?$/;
/** Options of Vitest and Jest that mean the same for a part of the suite. Coverage thresholds, for one, do not. */
const NARROWS =
  /^((?:\w+=[\w./=-]+ )*)(vitest(?: run)?|jest)((?: (?:--(?:run|ci|silent|verbose|globals|runInBand|forceExit|passWithNoTests)|(?:-c|--config)[ =][\w./-]+))*)$/;
const RUNS_MEMBERS = /\b(turbo|nx|lerna|workspaces)\b|\s(-ws|-r|--recursive|--filter)\b/;

/** A package's own scripts come first. Its tools are called directly only where it has no script for them. */
export function nodeChecks(project: Project): Check[] {
  // A red check names the cause. With no checks at all, the run would go on unchecked.
  if (!manifestOf(project)) return [{ name: "manifest", tier: "task", run: "npm pkg get name", covers: [] }];
  const checks = [...format(project), ...types(project), ...lint(project), ...tests(project)];
  const workspace = workspaceOf(project);
  if (!workspace) return checks;

  const members = withLocalDependencies(project).map((member) => `${literalGlob(pathBetween(project, member))}/**`);
  const when = [...members, `${pathBetween(project, workspace)}/*.{json,yaml,lock}`];
  return checks.map((check) => ({ when, ...check }));
}

function format(project: Project): Check[] {
  const check = { name: "format", tier: "task" as const, covers: [] };
  const looks =
    script(project, ["format:check", "fmt:check", "check:format", "format-check", "check-format", "prettier:check"]) ??
    script(project, ["format", "fmt", "prettier"], (text) => ONLY_LOOKS.test(text) && !WRITES.test(text));
  const writes = script(project, ["format:fix", "format:write", "format", "fmt"], (text) => !ONLY_LOOKS.test(text));
  if (looks) return looks.isInherited ? [] : [{ ...check, run: looks.run, ...(writes && { fix: writes.run }) }];

  const biome = biomeOf(project);
  const prettier =
    writes?.text.includes("prettier") || project.files.some((path) => /^\.?prettier(rc|\.config)/.test(path));
  const run = prettier && program(project, "prettier", "prettier");
  if (run)
    return [{ ...check, run: `${run} --check {files}`, fix: `${run} --write {files}`, when: CODE.map(unframed) }];
  const formats = `${biome} format --no-errors-on-unmatched`;
  return biome ? [{ ...check, run: `${formats} {files}`, fix: `${formats} --write {files}`, when: CODE }] : [];
}

const biomeOf = (project: Project) =>
  (project.has("biome.json") || project.has("biome.jsonc")) && program(project, "@biomejs/biome", "biome");

/** Prettier needs a plugin for Svelte. */
const unframed = (glob: string): string => glob.replace(",svelte", "");

function types(project: Project): Check[] {
  const check = { name: "types", tier: "task" as const, covers: TYPED };
  const own = script(project, ["typecheck", "type-check", "check-types", "check:types", "test:types", "tsc"]);
  if (own) return own.isInherited ? [] : [{ ...check, run: own.run }];

  // With references tsc has to build, and without sources it fails.
  const settings = project.read("tsconfig.json");
  const isPlain = settings !== "" && !settings.includes('"references"') && project.children.length === 0;
  const run =
    isPlain && project.files.some((path) => /\.[cm]?tsx?$/.test(path)) && program(project, "typescript", "tsc");
  return run ? [{ ...check, run: `${run} --noEmit` }] : [];
}

function lint(project: Project): Check[] {
  const looks = script(project, ["lint:check", "lint"], (text) => !WRITES.test(text));
  const check = { name: "lint", tier: "phase" as const, covers: [] };
  const writes = script(project, ["lint:fix", "lint-fix", "fix:lint"]);
  if (looks) return looks.isInherited ? [] : [{ ...check, run: looks.run, ...(writes && { fix: writes.run }) }];
  const biome = biomeOf(project);
  return biome ? [{ ...check, run: `${biome} lint --no-errors-on-unmatched --max-diagnostics=none` }] : [];
}

function tests(project: Project): Check[] {
  const hasFiles = project.files.some((path) => ANY_TEST_FILE.test(path));
  const own = script(project, ["test", "test:ci", "test:run", "test:unit"], (text) => !IS_NO_TEST.test(text));
  if (!own) {
    const importsBun = (path: string) => ANY_TEST_FILE.test(path) && /["']bun:test["']/.test(project.read(path));
    const isBun = (hasFiles && managerOf(project).name === "bun") || project.files.some(importsBun);
    return isBun && !workspaceOf(project) ? testChecks("bun test", CODE) : [];
  }
  if (own.isInherited || (!hasFiles && NEEDS_TEST_FILES.test(own.text))) return [];

  // A hook may prepare the tests, and a member's runner does not follow imports into the other members.
  const isAlone = !script(project, ["pretest"]) && !workspaceOf(project);
  return testChecks(own.run, CODE, (isAlone && affectedOnly(project, own.text)) || own.run);
}

/** The test script, narrowed to the tests that import a changed file. */
function affectedOnly(project: Project, text: string): string | undefined {
  if (text === "node --test") return "node --test {tests}";
  const [, variables, called = "", given = ""] = NARROWS.exec(text) ?? [];
  const name = called.replace(" run", "");
  const runner = name && program(project, name, name);
  if (!runner) return undefined;
  const options = `${given.replace(/ --(run|passWithNoTests)\b/g, "")} --passWithNoTests`;
  const related = name === "jest" ? `${options} --findRelatedTests` : ` related --run${options}`;
  return `${variables}${runner}${related} {files}`;
}

/** The first of these scripts that fits. It is inherited if the workspace's own script runs it already. */
function script(project: Project, names: string[], fits = (_text: string) => true) {
  const textIn = (owner: Project | undefined, name: string) => owner && manifestOf(owner)?.scripts?.[name];
  for (const name of names) {
    const text = textIn(project, name);
    if (typeof text !== "string" || !fits(text)) continue;
    const isInherited = RUNS_MEMBERS.test(String(textIn(workspaceOf(project), name)));
    const manager = managerOf(project).name;
    return {
      text,
      isInherited,
      run: name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`,
    };
  }
  return undefined;
}

/** How to call a declared dependency's program. Never through npx, which would download it. */
function program(project: Project, dependency: string, name: string): string | undefined {
  const owner = [project, workspaceOf(project)].find((each) => each && dependenciesOf(each).includes(dependency));
  if (!owner) return undefined;
  const manager = managerOf(project).name;
  if (manager === "yarn" && owner === project) return `yarn run ${name}`;
  const home = manager === "npm" ? (workspaceOf(project) ?? project) : owner;
  return (
    installed(project, `.bin/${name}`) ?? `${pathBetween(project, home)}/node_modules/.bin/${name}`.replace(/^\.\//, "")
  );
}
