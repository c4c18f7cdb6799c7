import { type Candidate, figure, type Profile, testChecks } from "./profile.ts";
import { ancestorsOf, type Project, runsTool } from "./project.ts";

const CODE = ["**/*.{js,jsx,mjs,ts,tsx,mts}"];
const TEST_FILE = /(^|[/._])test\.m?[jt]sx?$/;

export const deno: Profile = {
  name: "deno",
  manifests: ["deno.json", "deno.jsonc"],
  runtime: "deno",
  settings: /(^|\/)deno\.lock$/,
  checks,
  affected: {
    runner: /\bdeno\s/,
    test: TEST_FILE,
    source: /\.m?[jt]sx?$/,
    shared: /(^|\/)(deno\.jsonc?|import_map\.json)$/,
  },
  errors: [
    { rank: "test", start: /^\S.* => \S+:\d+:\d+$/, until: /^ FAILURES/, keep: /^(?! +at .*(https:|ext:))/ },
    { rank: "tool", start: /^(error: )?TS\d+ \[ERROR\]: /, until: /^$/ },
    { rank: "tool", start: /^ *--> \S+\.m?[jt]sx?:\d+/, follows: /^error\[[a-z-]+\]: /, until: /^$/ },
    { rank: "tool", start: /^from \S+\.m?[jt]sx?:$/, until: /^$/ },
  ],
  testLines: [
    {
      pattern: /^(ok|FAILED) \| \d+ passed/,
      count: (line) => figure(line, /(\d+) passed/) + figure(line, /(\d+) failed/),
    },
  ],
};

/** It may hold comments, so it is searched and not parsed. */
const settingsOf = (project: Project) =>
  (project.read("deno.json") || project.read("deno.jsonc")).replace(/^\s*\/\/.*/gm, "");

function checks(project: Project): Candidate[] {
  if (ancestorsOf(project).some((above) => /"workspaces?"\s*:/.test(settingsOf(above)))) return [];
  const settings = settingsOf(project);
  const task = /"tasks"\s*:[\s\S]*?"test"\s*:\s*(?:\{[^}]*?"command"\s*:\s*)?"((?:[^"\\]|\\.)*)"/.exec(settings)?.[1];
  const hasTask = task !== undefined && !/--watch\b/.test(task);
  const tests = project.files.filter((path) => TEST_FILE.test(path));
  // A Node package may have a deno.json only to publish with.
  if (project.has("package.json") && !hasTask && !tests.some((path) => /\bDeno\.test\b/.test(project.read(path))))
    return [];

  const uses = (tool: string) => settings.includes(`"${tool}"`) || runsTool(project, new RegExp(`\\bdeno ${tool}\\b`));
  const fmt = "deno fmt --permit-no-files";
  const found: Candidate[] = [];
  if (uses("fmt"))
    found.push({
      name: "format",
      tier: "task",
      run: `${fmt} --check {files}`,
      fix: `${fmt} {files}`,
      when: CODE,
      covers: [],
    });
  found.push({ name: "types", tier: "task", run: "deno check {files}", when: ["**/*.{ts,tsx,mts}"] });
  if (uses("lint")) found.push({ name: "lint", tier: "phase", run: "deno lint", when: CODE, covers: [] });
  if (tests.length === 0) return found;
  return [...found, ...testChecks(hasTask ? "deno task test" : "deno test --allow-all", CODE)];
}
