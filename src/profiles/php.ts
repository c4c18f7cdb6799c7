import { type Candidate, figure, forEachFile, type Profile, testChecks } from "./profile.ts";
import { needs, type Project } from "./project.ts";

const CODE = ["**/*.php"];
const PHPUNIT = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"];
const PHPSTAN = ["phpstan.neon", "phpstan.neon.dist", "phpstan.dist.neon"];
const TEST_FILE = /Test\.php$/;

export const php: Profile = {
  name: "php",
  manifests: ["composer.json", ...PHPUNIT],
  runtime: "php",
  settings: /(^|\/)phpstan(\.dist)?\.neon(\.dist)?$/,
  checks,
  remedy: (error, project) =>
    /vendor\/(bin|autoload)/.test(error) && project.has("composer.json")
      ? "composer install --no-interaction"
      : undefined,
  affected: {
    runner: /\b(phpunit|pest)\b/,
    test: TEST_FILE,
    source: /\.php$/,
    shared: /(^|\/)(composer\.(json|lock)|phpunit[\w.]*\.xml[\w.]*|tests\/(bootstrap|TestCase|Pest)\.php)$/,
  },
  errors: [
    {
      rank: "test",
      start: /^1\) \S/,
      follows: /^There (was 1|were \d+) (failure|error)s?:$/,
      until: /^(2\) |--$|FAILURES!|ERRORS!)/,
    },
    { rank: "tool", start: /^(PHP )?(Parse|Fatal) error: /, until: /^/ },
    // PHPStan's raw format
    { rank: "tool", start: /^\S+\.php:\d+:[A-Z]/, until: /^/ },
  ],
  testLines: [
    { pattern: /^OK \(\d+ tests?, /, count: (line) => figure(line, /(\d+) test/) },
    {
      pattern: /^Tests: \d+, Assertions: /,
      count: (line) =>
        figure(line, /Tests: (\d+)/) - figure(line, /Skipped: (\d+)/) - figure(line, /Incomplete: (\d+)/),
    },
    { pattern: /^No tests executed!/, count: () => 0 },
  ],
};

function checks(project: Project): Candidate[] {
  // Packages that are split from one repository are tested from its root.
  if (project.parent && !project.has("composer.lock") && PHPUNIT.some(project.parent.has)) return [];
  const manifest = project.read("composer.json");
  const local = (name: string, declared: RegExp) =>
    declared.test(manifest) || project.has(`vendor/bin/${name}`) ? `vendor/bin/${name}` : undefined;
  const found: Candidate[] = [{ name: "syntax", tier: "task", run: forEachFile("php -l"), when: CODE, covers: [] }];

  if (PHPSTAN.some(project.has)) {
    const phpstan = local("phpstan", /"(phpstan|larastan)\/[\w-]+"\s*:/);
    const run = `${phpstan ?? "phpstan"} analyse --no-progress --error-format=raw`;
    found.push({ name: "types", tier: "phase", run, when: CODE, ...(!phpstan && needs(project, "phpstan")) });
  }
  const test = project.files.find((path) => TEST_FILE.test(path) && !path.startsWith("vendor/"));
  const folder = PHPUNIT.some(project.has) ? "" : ["tests", "test"].find((name) => project.has(name));
  if (!test || folder === undefined) return found;
  const runner =
    local("pest", /"pestphp\/pest"/) ??
    local("phpunit", /"phpunit\/phpunit"/) ??
    local("simple-phpunit", /"symfony\/phpunit-bridge"/) ??
    "phpunit";
  return [...found, ...testChecks(`${runner} ${folder}`.trim(), CODE)];
}
