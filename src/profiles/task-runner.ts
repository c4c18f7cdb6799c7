import { C_CODE, C_FILE } from "./cmake.ts";
import { type Candidate, type Profile, testChecks } from "./profile.ts";
import type { Project } from "./project.ts";

interface TaskRunner {
  program: string;
  files: string[];
  /** The line that begins a target. Its recipe is the lines after it that are indented further. */
  heading(name: string): string;
}

const TASK_RUNNERS: readonly TaskRunner[] = [
  {
    program: "make",
    files: ["GNUmakefile", "makefile", "Makefile"],
    heading: (name) => String.raw`^()(?:[\w./%-]+ +)*${name}(?: +[\w./%-]+)* *::?(?![:=])`,
  },
  // A recipe whose parameters have no defaults cannot be run bare.
  {
    program: "just",
    files: ["justfile", "Justfile", ".justfile"],
    heading: (name) => String.raw`^()@?${name}(?: +(?:\*\$?[\w-]+|[+$]*[\w-]+=\S+))* *:(?!=)`,
  },
  {
    program: "task",
    files: ["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml"],
    heading: (name) => String.raw`(?<=^tasks:[\s\S]*)^( {2}| {4})["']?${name}["']?:(?!\S)`,
  },
];
const WRITES = /\s(--write|--fix|--autocorrect|--watch)\b|\b(gofmt|shfmt) -\w*w|clang-format -i/;
const NOT_PROSE = ["**", "!**/*.{md,rst,adoc}", "!LICENSE*"];
const NOTHING = /(?!)/;

/** The `test`, `check` and `lint` targets of Make, just or Task, for a stack that has no profile. */
export const taskRunner: Profile = {
  name: "tasks",
  manifests: TASK_RUNNERS.flatMap(({ files }) => files),
  isFallback: true,
  settings: C_FILE,
  checks,
  affected: { runner: NOTHING, test: NOTHING, source: NOTHING, shared: NOTHING },
  errors: [],
  testLines: [],
};

/** The text of a target, if the project has it for this program. */
export function recipeOf(project: Project, program: string, name: string): string | undefined {
  const runner = TASK_RUNNERS.find((each) => each.program === program);
  if (!runner || !/^[\w:-]+$/.test(name)) return undefined;
  const text = runner.files.map(project.read).find(Boolean) ?? "";
  return new RegExp(String.raw`${runner.heading(name)}.*(?:\r?\n(?:\1[ \t].*)?)*`, "m").exec(text)?.[0];
}

function checks(project: Project): Candidate[] {
  // A Makefile further down is usually a part of the one above, or belongs to the docs.
  if (project.dir !== ".") return [];
  const target = (name: string) => {
    const has = ({ program }: TaskRunner) => !WRITES.test(recipeOf(project, program, name) ?? " --write");
    const runner = TASK_RUNNERS.find(has);
    return runner && `${runner.program} ${name}`;
  };
  const [test, check, lint] = ["test", "check", "lint"].map(target);
  // By GNU's convention, `check` is the tests.
  const suite = test ?? target("tests") ?? check;
  const found: Candidate[] = [];
  if (buildsC(project)) found.push({ name: "compile", tier: "task", run: "make", when: C_CODE });
  if (lint) found.push({ name: "lint", tier: "phase", run: lint, covers: [] });
  if (check && check !== suite) found.push({ name: "check", tier: "phase", run: check, covers: [] });
  return [...found, ...(suite ? testChecks(suite, NOT_PROSE) : [])];
}

/** A bare `make` is run only where its first target is a build. */
function buildsC(project: Project): boolean {
  const makefile = ["GNUmakefile", "makefile", "Makefile"].map(project.read).find(Boolean) ?? "";
  const first = /^\.DEFAULT_GOAL\s*:?=\s*(\S+)/m.exec(makefile) ?? /^([\w$][^\s:=]*)[^:=\n]*:(?![:=])/m.exec(makefile);
  const isBuild = first?.[1] && !/help|usage|install|deploy|publish|release|clean|run|flash|upload/.test(first[1]);
  return Boolean(isBuild) && project.files.some((path) => C_FILE.test(path));
}
