import { figure, type Profile } from "./profile.ts";
import { environmentOf, MANIFESTS, pythonChecks, TEST_FILE } from "./python-checks.ts";

/** The failing statement, the exception, and the frames that are not in a library. */
export const PYTEST_DETAIL = /^(>|E |(?!\S*\/lib\/python)\S+\.py:\d+:( |$))/;

export const python: Profile = {
  name: "python",
  manifests: MANIFESTS,
  looseFiles: TEST_FILE,
  settings: /(^|\/)(\.?ruff\.toml|\.?mypy\.ini|conftest\.py|(uv|poetry)\.lock)$/,
  checks: pythonChecks,
  remedy: (error, project) =>
    /No module named|PackageNotFoundError/.test(error) ? environmentOf(project)?.install : undefined,
  noTestsStatus: 5,
  affected: {
    runner: /\b(pytest|unittest)\b/,
    test: TEST_FILE,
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
