import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { ciChecksNotRun } from "../../src/checks/ci/compare.ts";
import { readSettings } from "../../src/settings/read.ts";
import { configuredChecks } from "../../src/settings/resolve.ts";
import { settingsTemplate } from "../../src/settings/template.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const CI = ".github/workflows/ci.yml";
const workflow = (steps, job = {}, on = "pull_request") =>
  stringify({
    on,
    jobs: {
      ci: {
        "runs-on": "ubuntu-latest",
        ...job,
        steps: steps.map((step) => (typeof step === "string" ? { run: step } : step)),
      },
    },
  });

function notRun(files, ...checks) {
  const root = scratch();
  writeFiles(root, files);
  return ciChecksNotRun(
    root,
    checks.map((run) => ({ run })),
  ).map(({ run, dir }) => (dir ? `${dir}: ${run}` : run));
}

describe("GitHub Actions", () => {
  const scripts = { test: "vitest", "test:e2e": "vitest -c e2e.ts", lint: "eslint .", ci: "npm run lint && vitest" };
  const node = { "package.json": JSON.stringify({ scripts }) };

  test("a step is named unless one of pawl's checks does the same job", () => {
    const steps = ["npm ci && npx vitest run --coverage\nnpm run lint", "npm run ci", "npm run test:e2e", "echo done"];
    expect(notRun({ ...node, [CI]: workflow(steps) }, "npm test")).toEqual(["npm run lint", "npm run test:e2e"]);
  });

  test("a target of Make is seen through", () => {
    const files = { Makefile: "unit: vet\n\t@go test ./...\nvet:\n\tgo vet ./...\n", [CI]: workflow(["make unit"]) };
    expect(notRun(files, "go test -v ./...")).toEqual(["make unit"]);
    expect(notRun(files, "go test -v ./...", "go vet ./...")).toEqual([]);
  });

  test("Rake's default task is what it stands for, and a formatter keeps the command that judges it", () => {
    const steps = ["bundle exec rake", "clang-format-21 -i a.c\ngit diff --exit-code"];
    expect(notRun({ Rakefile: "task default: :spec", [CI]: workflow(steps) }, "bundle exec rspec")).toEqual([
      "clang-format-21 -i a.c && git diff --exit-code",
    ]);
  });

  test("folders, the matrix, variables and actions come to a command that can be run", () => {
    const steps = [
      {
        run: `cargo clippy --features \${{ matrix.feature }} -- $DENY`,
        "working-directory": "core",
        env: { DENY: "-D warnings" },
      },
      "cd web\nuv run mypy \\\n  src",
      { uses: "golangci/golangci-lint-action@v8" },
      { uses: "./.github/spell" },
      { name: "Check the headers", run: "headers --all" },
    ];
    const files = {
      [CI]: workflow(steps, { strategy: { matrix: { feature: ["a", "b"] } } }),
      ".github/spell/action.yml": stringify({ runs: { steps: [{ run: "codespell", shell: "bash" }] } }),
    };
    expect(notRun(files)).toEqual([
      "core: cargo clippy --features a -- -D warnings",
      "web: uv run mypy src",
      "golangci-lint run",
      "codespell",
      "headers --all",
    ]);
  });

  test.for([
    ["publishes", workflow(["npm publish", "./gradlew build publish", "make deploy", "mvn deploy"])],
    ["is in a job with an environment", workflow(["pytest"], { environment: "production" })],
    ["runs for tags", workflow(["pytest"], {}, { push: { tags: ["v*"] } })],
    ["runs on a schedule", workflow(["pytest"], {}, "schedule")],
    ["runs only on Windows", workflow(["pytest"], { "runs-on": "windows-latest" })],
    ["may fail", workflow(["pytest || true", { run: "mypy", "continue-on-error": true }])],
    ["is in a file that is not YAML", "on: [push\njobs: }"],
  ])("a step that %s is left out", ([, text]) => {
    expect(notRun({ [CI]: text })).toEqual([]);
  });

  test("a workflow that is called is read, also as Windows saves it", () => {
    const files = {
      [CI]: stringify({ on: ["push"], jobs: { all: { uses: "./.github/workflows/lint.yml" } } }),
      ".github/workflows/lint.yml": `\uFEFF${workflow(["ruff check\nruff format --check"], {}, "workflow_call").replaceAll("\n", "\r\n")}`,
    };
    expect(notRun(files, "ruff check --no-cache")).toEqual(["ruff format --check"]);
  });
});

test("GitLab CI, with includes, templates and references", () => {
  const files = {
    ".gitlab-ci.yml": `include: [{ local: /ci/lint.yml }]
.base: { script: [bundle exec rspec, bundle exec rubocop] }
test: { extends: .base }
deploy: { stage: deploy, script: [make build] }
nightly: { script: [brakeman], rules: [{ when: manual }] }
`,
    "ci/lint.yml":
      ".tools: { script: [yamllint .] }\nlint:\n  script:\n    - !reference [.tools, script]\n    - shellcheck run.sh\n",
  };
  expect(notRun(files, "bundle exec rspec")).toEqual(["bundle exec rubocop", "yamllint .", "shellcheck run.sh"]);
});

test.for([[[]], [[{ name: "lint", tier: "task", run: "own" }]]])(
  "init's proposals run only once their # is off",
  ([checks]) => {
    const proposed = [{ name: "lint", run: "for f in *; do\n  lint $f # all\ndone", dir: "web" }];
    const text = settingsTemplate({ checks, proposed });
    const commands = (yaml) => configuredChecks(readSettings(yaml)).map(({ run }) => run);
    const own = checks.map(({ run }) => run);
    expect(commands(text)).toEqual(own);
    expect(commands(text.replace(/^ {4}# (?!CI also)/gm, "    "))).toEqual([...own, proposed[0].run]);
  },
);
