import { nodeChecks } from "./node-checks.ts";
import { dependenciesOf, installed, managerOf, pathBetween, workspaceOf } from "./node-package.ts";
import { figure, type Profile } from "./profile.ts";
import type { Project } from "./project.ts";

export const node: Profile = {
  name: "node",
  manifests: ["package.json"],
  settings:
    /(^|\/)(tsconfig\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|biome\.jsonc?|\.?prettier(rc|\.config)[^/]*)$/,
  checks: nodeChecks,
  remedy,
  affected: {
    runner: /\b(jest|vitest|mocha|node --test|bun test)\b/,
    test: /([._-](test|spec)|(^|\/)(__tests__\/[^/]+|test-[^/]+|test))\.[cm]?[jt]sx?$/,
    source: /\.([cm]?[jt]sx?|vue|svelte)$/,
    shared: /(^|\/)(package\.json|(jest|vitest)\.(config|setup)\.\w+|\.mocharc\.\w+)$/,
  },
  errors: [
    // TAP. A file that cannot load is "not ok" too, but its cause is in the comments above.
    { rank: "test", start: /^\s*not ok \d+ (?!- \S+\.[cm]?[jt]sx?$|.*# (TODO|SKIP))/, until: /^\s*(\.\.\.$|ok \d|# )/ },
    { rank: "summary", start: /^not ok \d+ - \S+\.[cm]?[jt]sx?$/, until: /^\s*\.\.\.$/ },
    // node:test's spec reporter, Vitest, Jest, Mocha and Bun
    { rank: "test", start: /^test at (?!.*:1:1$)\S+:\d+:\d+$/ },
    { rank: "test", start: /^ FAIL {2}\S.*( > | \[ )/, until: /^⎯/ },
    { rank: "test", start: /^ {2}● (?!Console$)/, until: /^\S/ },
    { rank: "test", start: /^ {2}\d+ failing$/, until: /^ {2}2\) / },
    { rank: "test", start: /^\(fail\) /, from: /^(error|\w+Error): /, until: /^/ },
    { rank: "tool", start: /^ Exception during run: / },
    // tsc, ESLint, Prettier and Biome
    { rank: "tool", start: /(^|: | - )error TS\d+: /, until: /^\S/ },
    { rank: "tool", start: /^\s+\d+:\d+\s+error\s/, from: /^\S/, until: /^/ },
    { rank: "warning", start: /^\s+\d+:\d+\s+warning\s/, from: /^\S/, until: /^/ },
    { rank: "tool", start: /^\[warn\] Code style issues/, from: /^Checking formatting/, until: /^/ },
    { rank: "tool", start: /^\[error\] \S+: \w*Error/, until: /^(?!\[error\])/ },
    { rank: "tool", start: /^ {2}[×✖] [A-Z]/, from: /^\S.* ━+$/, until: /^\S/ },
    // The package managers' own errors. Those that only say that a script failed are noise.
    {
      rank: "general",
      start: /^npm (error|ERR!) (code E[A-Z\d]+$|Missing script)|^.?ERR_PNPM_(?!RECURSIVE_RUN)/,
      until: /^$/,
    },
    {
      rank: "general",
      start: /^(# )?\s?(Uncaught )?\w*Error( \[\w+\])?: /,
      from: /^(# )?\S+:\d+$/,
      until: /^(# )?(\}|Node\.js v|Subtest)/,
    },
  ],
  testLines: [
    { pattern: /^\s*(?:not )?ok \d+ (?:- )?(.*?) # (?:SKIP|TODO|skip|todo)\b/, is: "skipped", nests: true },
    // node:test names a file without tests after its path.
    { pattern: /^\s*(?:not )?ok \d+ (?:- )?(?:\S+\.[cm]?[jt]sx?|(.*))$/, is: "ran", nests: true },
    { pattern: /^\s*[﹣✔✖⚠] (.*) \([\d.]+ms\) # /, is: "skipped", nests: true },
    { pattern: /^\s*[✔✖] (?:\S+\.[cm]?[jt]sx?|(.*)) \(\d+\.\d+ms\)$/, is: "ran", nests: true },
    { pattern: /^[#ℹ] (pass|fail) +\d+$/, count: (line) => figure(line, /(\d+)/) },
    { pattern: /^ +(?:↓ \S+ > (?:.* > )?|○ (?:skipped|todo) )(.*)$/, is: "skipped" },
    { pattern: /^ +[✓×] \S+ > (?:.* > )?(.*?)(?: \d+ms)?$/, is: "ran" },
    { pattern: /^ {2,}[✓✔✕] (?!\S+ \(\d+ tests?)(.*?)(?: \(\d+ ?ms\))?$/, is: "ran" },
    {
      pattern: /^( +Tests {2}|Tests: +)\d+ /,
      count: (line) => figure(line, /(\d+) passed/) + figure(line, /(\d+) failed/),
    },
    { pattern: /^ +\d+ (passing \(\d+m?s?\)|failing|pass|fail)$/, count: (line) => figure(line, /(\d+)/) },
    { pattern: /^No (test files|tests) found/, count: () => 0 },
  ],
};

function remedy(error: string, project: Project): string | undefined {
  if (!/not found|Cannot find|Failed to (resolve|load)|ERR_MODULE_NOT_FOUND/.test(error)) return undefined;
  const home = workspaceOf(project) ?? project;
  const lacksOne = (each: Project) => dependenciesOf(each).some((name) => !installed(each, name));
  if (![project, home].some(lacksOne)) return undefined;
  const { install } = managerOf(project);
  return home === project ? install : `cd ${pathBetween(project, home)} && ${install}`;
}
