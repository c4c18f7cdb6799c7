import type { FileChange } from "../../core/changes.ts";
import { configFacts, type Fact } from "./config-facts.ts";

/** Files that configure checks, each with the keys in it that do. */
const CONFIGS: [file: RegExp, keys: RegExp][] = [
  [/^package\.json$/, /^\.(?:jest|mocha|ava|nyc|c8|eslintConfig)\b/],
  [/^(?:jest|vitest|playwright|eslint)\.config\.\w+$|^\.(?:eslintrc|mocharc|nycrc|c8rc|oxlintrc)\b/, /^/],
  [/^vite\.config\.\w+$/, /\.test\./],
  [/^[tj]sconfig.*\.json$|^biome\.jsonc?$/, /^/],
  [
    /^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/,
    /^\.(?:tool[.:])?(?:pytest|ruff|mypy|pyright|coverage|flake8|pylint|black)/,
  ],
  [/^\.?(?:pytest\.ini|mypy\.ini|ruff\.toml|flake8|coveragerc|pylintrc|pyrightconfig\.json)$/, /^/],
  [/^conftest\.py$/, /collect_ignore/],
  [/^mix\.exs$/, /test_(?:paths|pattern|coverage|\w+_filters)|warnings_as_errors|dialyzer|aliases/],
  [/^(?:\.credo|\.formatter|test_helper)\.exs$|^coveralls\.json$/, /^/],
  [/^Cargo\.toml$/, /lints|\.(?:test|doctest|autotests|harness)$|^\.workspace\.(?:default-members|exclude)/],
  [/^\.?(?:clippy|rustfmt|nextest)\.toml$|^\.golangci\.\w+$/, /^/],
];
const IGNORE_LIST = /^\.(?:eslint|prettier)ignore$|^\.dialyzer_ignore/;

/** More under these keys, or less under the next, means that less is checked. */
const LEAVES_OUT =
  /exclu|ignore(?!case)|omit|skip(?!LibCheck)|disable|norecursedirs|testNamePattern|passWithNoTests|grep/i;
const TAKES_IN =
  /(?:include|includes|files|inputs|testMatch|testRegex|roots|spec|test_?paths|test_pattern|python_\w+|select|enable|enabled|extends|default-members)$/i;
const DEMANDS = /strict|\.no[A-Z](?!mit)|disallow|warn|check|lint|rules|recommended|\.(?:doc|auto)?tests?$|harness/i;
const THRESHOLD = /threshold|fail.under|minimum_coverage|\.(?:lines|branches|functions|statements)$/i;
const ON = /^(?:true|error|deny|forbid|2)$/i;
const OFF = /^(?:false|off|allow|0)$/i;
const DESELECTS = /(?:^|\s)(?:--ignore|--deselect|-k|-m|--co|--collect-only|--no-cov)\b/;
const BUILD_OUTPUT =
  /node_modules|dist|build|coverage|target|venv|vendor|deps|generated|\.next|defaultExclude|configDefaults/;
const NAMES_A_TEST = /(?:test_\w+|\w+_test|\w\.(?:test|spec))\.\w+$/;

/** The ways in which a change to a configuration file makes the checks ask for less. */
export function loosenedSettings({ path, oldPath = path, status, before, after }: FileChange): string[] {
  const name = (file: string) => file.slice(file.lastIndexOf("/") + 1);
  const read = (file: string, text = ""): Fact[] => {
    if (IGNORE_LIST.test(name(file)))
      return (text.match(/^[^#\s]\S*/gm) ?? []).map((value) => ({ key: "ignore", value }));
    const keys = CONFIGS.find(([pattern]) => pattern.test(name(file)))?.[1];
    return keys ? configFacts(file, text).filter(({ key }) => keys.test(key)) : [];
  };
  const old = read(oldPath, before);
  const now = read(path, after);
  const added = missingFrom(old, now);
  const removed = missingFrom(now, old);
  const show = (verb: string) => (fact: Fact) => `${verb} ${fact.key.replace(/^\./, "")}: ${fact.value}`;
  // A first configuration sets the bar. It lowers nothing, unless it singles out a test.
  if (status === "added" || (old.length === 0 && !name(path).endsWith("test_helper.exs"))) {
    return added.filter(singlesOutTest).map(show("adds"));
  }
  const values = new Map(now.map(({ key, value }) => [key, value]));
  const keys = new Set(old.map(({ key }) => key));
  const narrows = ({ key }: Fact) => /\.(?:include|testMatch|testRegex|python_\w+)$/.test(key) && !keys.has(key);
  return [
    ...added.filter((fact) => loosens(fact) || narrows(fact)).map(show("adds")),
    ...removed.filter((fact) => demanded(fact, values.get(fact.key))).map(show("drops")),
  ];
}

function missingFrom(others: Fact[], facts: Fact[]): Fact[] {
  const known = new Set(others.map(({ key, value }) => `${key}\0${value}`));
  return facts.filter(({ key, value }) => !known.has(`${key}\0${value}`));
}

const deselects = ({ key, value }: Fact) => key.endsWith("addopts") && DESELECTS.test(value);
const singlesOutTest = (fact: Fact) =>
  (LEAVES_OUT.test(fact.key) || fact.key.endsWith("addopts")) && NAMES_A_TEST.test(fact.value.replace(/::.*/, ""));

function loosens(fact: Fact): boolean {
  const { key, value } = fact;
  if (LEAVES_OUT.test(key) || value.startsWith("!")) return !OFF.test(value) && !BUILD_OUTPUT.test(value);
  return deselects(fact) || (DEMANDS.test(key) && OFF.test(value));
}

function demanded({ key, value }: Fact, now: string | undefined): boolean {
  if (THRESHOLD.test(key) && Number(value) > 0) return !(Number(now) >= Number(value));
  if (LEAVES_OUT.test(key) || value.startsWith("!")) return false;
  if (key.endsWith("addopts")) return /strict|error|fail-under/.test(value);
  return TAKES_IN.test(key) || (DEMANDS.test(key) && ON.test(value) && !ON.test(now ?? ""));
}
