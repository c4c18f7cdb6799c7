import { withImporters } from "./go-importers.ts";
import { type Candidate, type Profile, testChecks } from "./profile.ts";
import { needs, type Project } from "./project.ts";

const CODE = ["**/*.go", "**/go.{mod,sum}"];
/** By default it prints only some of its findings, and refuses to run beside another job's. */
const LINT = "golangci-lint run --allow-parallel-runners --max-issues-per-linter 0 --max-same-issues 0";
/** Leaves out the tests that passed, and all of a stack trace but the places in the project. */
const OWN = /^(?!=== |\s*--- (PASS|SKIP)|goroutine |created by |\S+\(.*\)$|\t\S*\/src\/(runtime|testing)\/)/;

export const go: Profile = {
  name: "go",
  manifests: ["go.mod"],
  // A module gets its checks with its first source file.
  settings: /\.go$|(^|\/)\.golangci\.\w+$/,
  checks,
  remedy: (error) => (/missing go\.sum entry|\bgo mod download\b/.test(error) ? "go mod download all" : undefined),
  affected: {
    runner: /\bgo test\b/,
    test: /_test\.go$/,
    source: /\.go$/,
    shared: /(^|\/)go\.(mod|sum)$/,
    byFolder: true,
    withImporters,
  },
  errors: [
    // With -v a test's messages come before its verdict, and without it after.
    {
      rank: "test",
      start: /^--- FAIL: /,
      since: /^(--- |ok\s|\?\s|PASS$|FAIL\b)/,
      until: /^(FAIL|=== |--- |exit status)/,
      keep: OWN,
    },
    { rank: "test", start: /^panic: test timed out/, until: /^goroutine / },
    { rank: "tool", start: /^(vet: )?\S+\.go:\d+:\d+: /, until: /^\S/ },
    { rank: "tool", start: /^diff (-u )?\S+\.go\.orig / },
    { rank: "general", start: /^(panic|fatal error): /, until: /^(FAIL|exit status)/, keep: OWN },
    { rank: "general", start: /^go: (?!downloading|finding|found|warning|added|upgraded)/, until: /^$/ },
  ],
  testLines: [
    { pattern: /^\s*--- SKIP: (\S+) \(/, is: "skipped" },
    { pattern: /^\s*--- (?:PASS|FAIL): (\S+) \(/, is: "ran" },
    { pattern: /^\? +\t\S+\t\[no test files\]|^testing: warning: no tests to run/, count: () => 0 },
  ],
};

function checks(project: Project): Candidate[] {
  if (!project.files.some((path) => path.endsWith(".go"))) return [];
  const format: Candidate = {
    name: "format",
    tier: "task",
    // gofmt exits with 0 when it finds a difference.
    run: "! gofmt -d {files} | grep .",
    fix: "gofmt -w {files}",
    when: ["**/*.go", "!**/{vendor,testdata}/**"],
    covers: [],
    ...needs(project, "gofmt"),
  };
  const lint: Candidate = {
    name: "lint",
    tier: "phase",
    run: LINT,
    when: CODE,
    covers: [],
    ...needs(project, "golangci-lint"),
  };
  return [
    format,
    // Without -o, a lone main package leaves its binary behind.
    {
      name: "compile",
      tier: "task",
      run: "go build -o /dev/null ./...",
      when: CODE,
      covers: [...CODE, "!**/*_test.go"],
    },
    { name: "vet", tier: "phase", run: "go vet ./...", when: CODE, covers: [] },
    ...(project.files.some((path) => /^\.golangci\.(ya?ml|toml|json)$/.test(path)) ? [lint] : []),
    // Go's cache runs only the changed packages and their importers again.
    ...testChecks("go test -v ./...", CODE),
  ];
}
