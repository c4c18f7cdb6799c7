import type { Check } from "../core/checks.ts";
import { figure, type Profile, testChecks } from "./profile.ts";
import { literalGlob, type Project } from "./project.ts";

const CODE = ["**/*.{ex,exs,eex,heex,leex}"];
const ECTO_SQL = ["ecto_sql", "ecto_sqlite3", "ash_postgres"];

export const elixir: Profile = {
  name: "elixir",
  manifests: ["mix.exs"],
  settings: /(^|\/)\.formatter\.exs$/,
  checks,
  remedy,
  buildsBySecond: /\bmix\s+(?!format\b)/,
  affected: {
    runner: /\bmix\s/,
    test: /_test\.exs$/,
    source: /\.(exs?|[hl]?eex)$/,
    shared: /(^|\/)(mix\.(exs|lock)|config\/[^/]+\.exs|test\/test_helper\.exs|test\/support\/.+)$/,
  },
  errors: [
    {
      rank: "test",
      start: /^ {1,3}\d+\) (test|doctest|property|feature|[A-Z][\w.]*: failure) /,
      until: /^\S|^ +The following output was logged/,
      // ExUnit follows a time-out with five ways to raise the limit.
      keep: /^(?! +(\d\. (per test|globally|by running|or by)|\(useful when|where "x"))/,
    },
    { rank: "tool", start: /^\*\* \((Compile|Syntax|TokenMissing|MismatchedDelimiter)Error\) /, until: /^$/ },
    { rank: "tool", start: /^== Compilation error in file /, until: /^$/ },
    { rank: "tool", start: /^ {4}error: /, until: /^$/ },
    { rank: "tool", start: /^Unchecked dependencies for environment/ },
    { rank: "tool", start: /^┃ \[[CDFRW]\] /, until: /^(?!┃ {3})/ },
    { rank: "tool", start: /^\*\* \(Mix\) / },
    // The exception that follows says only that the pool had no connection.
    { rank: "general", start: /\[error\] .* failed to connect: /, until: /^/ },
    { rank: "general", start: /^\*\* \(\S+\) /, until: /^$/ },
  ],
  testLines: [
    {
      pattern: /^(\d+ (doctests?|propert(y|ies)|features?|tests?), )+\d+ failures?/,
      count: (line) =>
        [/(\d+) doctest/, /(\d+) propert/, /(\d+) feature/, /(\d+) test/].reduce(
          (sum, kind) => sum + figure(line, kind),
          0,
        ) -
        figure(line, /(\d+) skipped/) -
        // In brackets, as newer versions print it, the excluded are not part of the total.
        figure(line, /, (\d+) excluded/),
    },
    // From Elixir 1.20: "Result: 8/10 passed", "Result: 10 passed" or "Result: 0 tests".
    { pattern: /^Result: (\d+\/)?\d+ (passed|tests)\b/, count: (line) => figure(line, /(\d+) passed/) },
    { pattern: /^(There are no tests to run|No stale tests)/, count: () => 0 },
  ],
};

function checks(project: Project): Check[] {
  if (project.parent && isUmbrella(project.parent)) return [];
  const manifests = [project, ...(isUmbrella(project) ? project.children : [])].map((app) => app.read("mix.exs"));
  const dependsOn = (name: string) =>
    manifests.some((text) => new RegExp(`^[^#\\n]*\\{\\s*:${name}\\s*,`, "m").test(text));
  const formatter = project.read(".formatter.exs");
  const found: Check[] = [];

  if (formatter) {
    found.push({
      name: "format",
      tier: "task",
      run: "mix format --check-formatted {files}",
      fix: "mix format {files}",
      when: [formatter.includes("HTMLFormatter") ? "**/*.{ex,exs,heex}" : "**/*.{ex,exs}"],
      covers: [],
    });
  }
  found.push({
    name: "compile",
    tier: "task",
    // Without --all-warnings, a warning from an earlier compile fails the check and is not printed.
    run: "mix compile --warnings-as-errors --all-warnings",
    when: [...CODE, "**/*.erl", "**/mix.lock"],
    covers: ["**/lib/**/*.{ex,eex,heex,leex}"],
  });
  if (ECTO_SQL.some(dependsOn)) {
    const migrations = "**/priv/**/migrations/*.exs";
    const when = [migrations, ...schemas(project).map(literalGlob)];
    found.push({
      name: "migrate",
      tier: "task",
      run: "mix ecto.migrate",
      when,
      covers: [migrations],
      changesOnly: true,
    });
  }
  if (dependsOn("credo"))
    found.push({ name: "credo", tier: "phase", run: "mix credo --strict", when: CODE, covers: [] });
  if (project.files.some((path) => elixir.affected.test.test(path))) {
    found.push(...testChecks("mix test", CODE, "mix test --stale"));
  }
  return found;
}

function remedy(error: string): string | undefined {
  if (/database "\S+" does not exist/.test(error)) return "mix ecto.create";
  return /run "?mix deps\.get/.test(error) ? "mix deps.get" : undefined;
}

const isUmbrella = (project: Project): boolean => /^[^#\n]*\bapps_path:/m.test(project.read("mix.exs"));

const schemas = (project: Project): string[] =>
  project.files.filter((path) => /(^|\/)lib\/.*\.ex$/.test(path) && /^ *schema[ (]"/m.test(project.read(path)));
