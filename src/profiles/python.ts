import { posix } from "node:path";
import type { Check } from "../core/checks.ts";
import { FOREIGN } from "./find-projects.ts";
import { figure, type Profile, testChecks } from "./profile.ts";
import type { Project } from "./project.ts";

const CODE = ["**/*.py"];
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "pytest.ini", "tox.ini"];
const ENVIRONMENTS = [
  { tool: "uv", lock: "uv.lock", run: "uv run --frozen", install: "uv sync --frozen" },
  { tool: "poetry", lock: "poetry.lock", run: "poetry run", install: "poetry install" },
];
/** The failing statement, the exception, and the frames that are not in a library. */
const PYTEST_DETAIL = /^(>|E |(?!\S*\/lib\/python)\S+\.py:\d+:( |$))/;
/** Unlike py_compile, this writes nothing. */
const COMPILE = `-c 'import sys; [compile(open(f, "rb").read(), f, "exec") for f in sys.argv[1:]]'`;

export const python: Profile = {
  name: "python",
  manifests: MANIFESTS,
  manifestOptional: true,
  settings: /(^|\/)(\.?ruff\.toml|\.?mypy\.ini|conftest\.py|(uv|poetry)\.lock)$/,
  checks,
  remedy: (error, project) => (/No module named/.test(error) ? environmentOf(project)?.install : undefined),
  noTestsStatus: 5,
  affected: {
    runner: /\b(pytest|unittest)\b/,
    test: /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/,
    source: /\.py$/,
    shared: /(^|\/)(conftest\.py|pyproject\.toml|pytest\.ini)$/,
  },
  errors: [
    { rank: "test", start: /^_+ (?!_ )\S.* _+$/, until: /^(={3}|-{3,} Captured)/, keep: PYTEST_DETAIL },
    {
      rank: "test",
      start: /^(FAIL|ERROR): \S+ \(\S+\)/,
      until: /^(={20}|Ran \d+ test)/,
      keep: /^(?!Traceback|-{20})\S|^ {2}File "(?!.*\/lib\/python)/,
    },
    { rank: "tool", start: /^ImportError while loading conftest/, keep: PYTEST_DETAIL },
    {
      rank: "tool",
      start: /^(Syntax|Indentation|Tab)Error: .*[^'"\]}]$/,
      from: /^ {2}File "|^(# )?\S+:\d+$/,
      until: /^/,
    },
    { rank: "tool", start: /^\S+\.pyi?:\d+(:\d+)?: (error: |[A-Z]+\d+ )|^[Ww]ould reformat/, until: /^(?!\S+ note: )/ },
    { rank: "tool", start: /^[A-Z]{1,5}\d{3,4} (\[\*\] )?[A-Z`]/, until: /^$/ },
    { rank: "tool", start: /^ *--> \S+\.pyi?:\d+/, follows: /^[a-z-]+: /, until: /^$/ },
    { rank: "general", start: /^\S*python[\d.]*: (No module named|can't open file)/, until: /^/ },
    {
      rank: "general",
      start: /^Traceback \(most recent call last\)/,
      keep: /^\S|^ {2}File "(?!.*\/lib\/python)/,
      until: /^$/,
    },
    { rank: "summary", start: /^(FAILED|ERROR) \S+\.py/, until: /^/ },
  ],
  testLines: [
    { pattern: /^\S+\.py::(?:\w+::)*(\w+)(?:\[.*\])? (?:SKIPPED|XFAIL)\b/, is: "skipped" },
    { pattern: /^\S+\.py::(?:\w+::)*(\w+)(?:\[.*\])? (?:PASSED|FAILED|XPASS)\b/, is: "ran" },
    {
      pattern: /^(=+ )?(\d+ [a-z]+|no tests ran)(, \d+ [a-z ]+)* in [\d.]+s/,
      count: (line) => figure(line, /(\d+) passed/) + figure(line, /(\d+) failed/) + figure(line, /(\d+) xpassed/),
    },
    { pattern: /^(\w+) \([\w.]+\) \.\.\. (?:skipped|expected failure)/, is: "skipped" },
    { pattern: /^(\w+) \([\w.]+\) \.\.\. /, is: "ran" },
    { pattern: /^Ran \d+ tests? in /, count: (line) => figure(line, /(\d+)/) },
    {
      pattern: /^(OK|FAILED) \(.*=\d+\)$/,
      count: (line) => -figure(line, /skipped=(\d+)/) - figure(line, /expected failures=(\d+)/),
    },
  ],
};

function checks(project: Project): Check[] {
  const settings = [...MANIFESTS, "requirements-dev.txt"].map((name) => project.read(name)).join("\n");
  const configured = (tool: string, ...files: string[]) =>
    settings.includes(`[tool.${tool}`) || files.some((file) => project.has(file));
  const interpreter = program(project, "python") ?? "python3";
  const ruff = configured("ruff", "ruff.toml", ".ruff.toml") && program(project, "ruff");
  const black = configured("black") && program(project, "black");
  const mypy = configured("mypy", "mypy.ini", ".mypy.ini") && program(project, "mypy");
  const formatter = black || (ruff && configured("ruff.format") && `${ruff} format --no-cache`);
  const onCode = { when: CODE, covers: [] };

  const found: Check[] = [{ name: "syntax", tier: "task", run: `${interpreter} ${COMPILE} {files}`, ...onCode }];
  if (formatter) {
    found.push({
      name: "format",
      tier: "task",
      run: `${formatter} --check {files}`,
      fix: `${formatter} {files}`,
      ...onCode,
    });
  }
  if (ruff) {
    found.push({
      name: "lint",
      tier: "task",
      run: `${ruff} check --no-cache`,
      fix: `${ruff} check --no-cache --fix`,
      ...onCode,
    });
  }
  if (mypy) {
    const target = /^files\s*=/m.test(settings + project.read("mypy.ini")) ? "" : " .";
    found.push({ name: "types", tier: "phase", run: mypy + target, when: CODE });
  }
  return [...found, ...tests(project, interpreter, /\bpytest\b/.test(settings) || project.has("pytest.ini"))];
}

function tests(project: Project, interpreter: string, namesPytest: boolean): Check[] {
  const nested = project.children.map(({ dir }) => `${posix.relative(`/${project.dir}`, `/${dir}`)}/`);
  const files = project.files.filter(
    (path) => python.affected.test.test(path) && !FOREIGN.test(path) && !nested.some((dir) => path.startsWith(dir)),
  );
  if (files.length === 0) return [];
  // Otherwise a src layout would test the installed copy, which in a worktree is other code.
  const hasSrc = project.files.some((path) => /^src\/.*\.py$/.test(path)) && !project.has("src/__init__.py");
  const start = `${hasSrc ? `PYTHONPATH="src\${PYTHONPATH:+:$PYTHONPATH}" ` : ""}${interpreter}`;

  if (!namesPytest && project.has("manage.py")) return testChecks(`${start} manage.py test -v 2`, CODE);
  const folder = namesPytest ? undefined : unittestFolder(project, files);
  if (folder) return testChecks(`${start} -m unittest discover -v -s ${folder}`, CODE);
  const pytest = `${start} -m pytest -v -p no:cacheprovider`;
  return testChecks(pytest, CODE, `${pytest} {tests}`);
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

const environmentOf = (project: Project) =>
  ENVIRONMENTS.find(({ tool, lock }) => project.has(lock) && project.hasProgram(tool));

/** How to call a program of the project's own environment, else of the machine. */
function program(project: Project, name: string): string | undefined {
  const managed = environmentOf(project);
  if (managed && (name === "python" || project.read(managed.lock).includes(`name = "${name}"`))) {
    return `${managed.run} ${name}`;
  }
  const local = [".venv", "venv"].map((dir) => `${dir}/bin/${name}`).find((path) => project.has(path));
  return local ?? [`${name}3`, name].find((each) => project.hasProgram(each));
}
