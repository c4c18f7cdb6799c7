import { posix } from "node:path";
import { shellWord } from "../core/run/retry-strategy.ts";
import { FOREIGN } from "./find-projects.ts";
import { type Candidate, testChecks } from "./profile.ts";
import { type Project, runsTool } from "./project.ts";

export const MANIFESTS = [
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "requirements.txt",
  "Pipfile",
  "pytest.ini",
  "tox.ini",
];
export const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
const CODE = ["**/*.py"];
const ENVIRONMENTS = [
  // Without --inexact, uv removes the extras that the user installed.
  { lock: "uv.lock", tool: "uv", run: "uv run --frozen", install: "uv sync --frozen --inexact" },
  { lock: "poetry.lock", tool: "poetry", run: "poetry run", install: "poetry install" },
];
/** Unlike py_compile, this writes nothing. */
const COMPILE = `-c 'import sys; [compile(open(f, "rb").read(), f, "exec") for f in sys.argv[1:]]'`;

export function pythonChecks(project: Project): Candidate[] {
  const settings = [...MANIFESTS, "requirements-dev.txt"].map((name) => project.read(name)).join("\n");
  const configured = (tool: string, ...files: string[]) =>
    settings.includes(`[tool.${tool}`) || files.some((file) => project.has(file));
  const using = (name: string, options: string, fix?: string) => {
    const found = program(project, name);
    const called = found ?? name;
    return {
      run: `${called} ${options}`.trim(),
      ...(fix && { fix: `${called} ${fix}` }),
      ...(!found && { lacks: name }),
    };
  };
  const interpreter = program(project, "python") ?? "python3";
  const onCode = { tier: "task" as const, when: CODE, covers: [] };
  const found: Candidate[] = [{ name: "syntax", run: `${interpreter} ${COMPILE} {files}`, ...onCode }];

  const ruffFormats =
    configured("ruff.format") ||
    /^\[format\]/m.test(project.read("ruff.toml") + project.read(".ruff.toml")) ||
    runsTool(project, /\bruff(-|"?,? "?)format\b/);
  // Ruff works on a file that it is given by name even if its settings exclude it.
  const named = "--no-cache --force-exclude";
  if (configured("black")) found.push({ name: "format", ...using("black", "--check {files}", "{files}"), ...onCode });
  else if (ruffFormats) {
    found.push({
      name: "format",
      ...using("ruff", `format ${named} --check {files}`, `format ${named} {files}`),
      ...onCode,
    });
  }
  if (configured("ruff", "ruff.toml", ".ruff.toml")) {
    // The project may have `fix = true`, with which a plain check rewrites files.
    found.push({
      name: "lint",
      ...using("ruff", "check --no-cache --no-fix", `check ${named} --fix {files}`),
      ...onCode,
    });
  }
  if (configured("mypy", "mypy.ini", ".mypy.ini")) {
    const target = /^files\s*=/m.test(settings + project.read("mypy.ini")) ? "" : ".";
    found.push({ name: "types", tier: "phase", ...using("mypy", target), when: CODE });
  }
  return [...found, ...tests(project, interpreter, /\bpytest\b/.test(settings) || project.has("pytest.ini"))];
}

function tests(project: Project, interpreter: string, namesPytest: boolean): Candidate[] {
  if (isScriptFolder(project)) return [];
  const pathTo = ({ dir }: Project) => posix.relative(`/${project.dir}`, `/${dir}`);
  const nested = project.children.map((child) => `${pathTo(child)}/`);
  const files = project.files.filter(
    (path) => TEST_FILE.test(path) && !FOREIGN.test(path) && !nested.some((dir) => path.startsWith(dir)),
  );
  if (files.length === 0) return [];
  // Otherwise a src layout would test the installed copy, which in a worktree is other code.
  const hasSrc = project.files.some((path) => /^src\/.*\.py$/.test(path)) && !project.has("src/__init__.py");
  const start = `${hasSrc ? `PYTHONPATH="src\${PYTHONPATH:+:$PYTHONPATH}" ` : ""}${interpreter}`;

  if (!namesPytest && project.has("manage.py")) return testChecks(`${start} manage.py test -v 2`, CODE);
  const folder = namesPytest ? undefined : unittestFolder(project, files);
  if (folder) return testChecks(`${start} -m unittest discover -v -s ${folder}`, CODE);
  const ignored = project.children.filter(isScriptFolder).map((child) => ` --ignore=${shellWord(pathTo(child))}`);
  const pytest = `${start} -m pytest -v -p no:cacheprovider${ignored.join("")}`;
  return testChecks(pytest, CODE, `${pytest} {tests}`);
}

/**
 * A folder of another project that only lists requirements, such as a profiler's. A script there may be named like a
 * test, but a suite has a folder of tests, or tests that are named after the code beside them.
 */
function isScriptFolder(project: Project): boolean {
  const { parent, files } = project;
  if (!parent || MANIFESTS.some((name) => name !== "requirements.txt" && project.has(name))) return false;
  const names = new Set(files.map((path) => posix.basename(path)));
  const isOfSuite = (path: string) => path.includes("/") || names.has(path.replace(/^test_|_test(?=\.py$)/, ""));
  const named = files.filter((path) => TEST_FILE.test(path));
  return named.length > 0 && !named.some(isOfSuite);
}

/** The folder from which unittest would find every one of these files, if there is one. */
function unittestFolder(project: Project, files: string[]): string | undefined {
  const isUnittest = (text: string) => /\bunittest\b/.test(text) && !/^(async )?def test|\bpytest\b/m.test(text);
  if (!files.every((path) => posix.basename(path).startsWith("test") && isUnittest(project.read(path))))
    return undefined;
  const reaches = (start: string, dir: string): boolean =>
    dir === start || (dir !== "." && project.has(`${dir}/__init__.py`) && reaches(start, posix.dirname(dir)));
  return [".", "tests", "test"].find((start) => files.every((path) => reaches(start, posix.dirname(path))));
}

const lockedBy = (project: Project) => ENVIRONMENTS.filter(({ lock }) => project.has(lock));

export const environmentOf = (project: Project) => lockedBy(project).find(({ tool }) => project.hasProgram(tool));

/** How to call a program of the project's own environment, else of the machine. */
function program(project: Project, name: string): string | undefined {
  const local = [".venv", "venv"].map((dir) => `${dir}/bin/${name}`).find((path) => project.has(path));
  // With neither the tool nor an environment that it made, the check fails and says that the tool is missing.
  const managed = environmentOf(project) ?? (local ? undefined : lockedBy(project)[0]);
  if (managed && (name === "python" || project.read(managed.lock).includes(`name = "${name}"`))) {
    return `${managed.run} ${name}`;
  }
  return local ?? [`${name}3`, name].find((each) => project.hasProgram(each));
}
