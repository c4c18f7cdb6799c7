import type { Project } from "../../profiles/project.ts";
import { scriptsOf } from "../../profiles/scripts.ts";
import { recipeOf } from "../../profiles/task-runner.ts";
import { operandsOf, type ShellCommand, shellCommands } from "../guard/shell-commands.ts";

/** One check that a command performs: a tool, or a script or target of the project's. */
export interface Tool {
  /** The same for two commands that do the same job, whatever their options. */
  id: string;
  /** What a script or target runs, where that can be read. */
  parts?: Tool[];
}

const words = (names: string) => new Set(names.split(/\s+/));

/** Programs that are a check, however they are called. */
const CHECKERS = words(`actionlint ava bandit bats behat biome black brakeman bundle-audit bundler-audit clang-format
  clang-tidy cmake-format codespell cppcheck credo cspell ctest cucumber deptrac eslint flake8 gofmt gofumpt goimports golangci-lint
  govulncheck hadolint infection isort jest knip ktlint luacheck markdownlint markdownlint-cli2 mocha mypy oxlint
  parallel-lint pest php-cs-fixer phpcs phpmd phpstan phpunit pint pip-audit pip_audit pre-commit prettier psalm publint pycodestyle
  pydocstyle pyflakes pylint pyright pytest rector rspec rubocop rustfmt shellcheck shfmt sphinx-build srb standardrb
  staticcheck steep stylelint svelte-check tsc tsd typos unittest valgrind vitest vue-tsc xo yamllint yard-junk yardstick zizmor`);

/** Programs that are a check under some of their subcommands. */
const SUBCOMMANDS: Record<string, Set<string>> = {
  cargo: words("audit build check clippy deny doc fmt machete miri nextest semver-checks test udeps"),
  go: words("build test vet"),
  mix: words("compile credo dialyzer format sobelow test"),
  ruff: words("check format"),
  biome: words("check ci format lint"),
  deno: words("check doc fmt lint test"),
  dotnet: words("build format test"),
  swift: words("build test"),
  zig: words("build fmt test"),
  meson: words("test"),
  playwright: words("test"),
  cypress: words("run"),
  rails: words("test test:system"),
  composer: words("validate audit"),
};
const SAME_AS: Record<string, string> = {
  "cargo build": "cargo check",
  "cargo nextest": "cargo test",
  "cargo fmt": "rustfmt",
  "simple-phpunit": "phpunit",
  "py.test": "pytest",
  gotestsum: "go test",
  mvnw: "mvn",
  gradlew: "gradle",
  gmake: "make",
  "rake spec": "rspec",
  "mvn test-compile": "mvn compile",
  "gradle assemble": "gradle testClasses",
  "gradle classes": "gradle testClasses",
};
/** Programs whose operands name scripts, targets or goals. */
const RUNS_TARGETS = words("npm pnpm yarn bun composer deno make just task rake mvn gradle tox nox hatch pdm");
const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun|composer|deno)$/;
const NAMED_AS_CHECK =
  /(^|[^a-z])(tests?|specs?|unit|e2e|lint\w*|check\w*|verify|validate|fmt|format\w*|style|typing|types?|typecheck|analy[sz]e|static|vet|ci|build|compile|rubocop|phpstan|psalm|cs|spotless|detekt|package)(?![a-z])/;
/** Such a script may call the usual runner, but on other tests. */
const OTHER_SUITE = /e2e|integration|acceptance|^test[:_-](?!unit|ci|cov|run|all|types?)/;
const ACTS =
  /(^|[^a-z])(deploy|publish|release|upload|push|install|setup|fix|write|clean|update|download|bench\w*)(?![a-z])/;
const DEEPEST = 5;

/** Whether it does more than look, as when it publishes or rewrites files. */
export const acts = ({ args }: ShellCommand): boolean =>
  args.some((arg) => /^(deploy|publish|push|upload|--(fix|write))$/.test(arg)) && !args.includes("--dry-run");

export function toolsIn(script: string, project: Project, depth = 0): Tool[] {
  if (depth > DEEPEST) return [];
  // The values of uv's options would be taken for the program.
  return shellCommands(script.replace(/ --(?:only-)?(?:group|extra|python) \S+/g, ""), "/").flatMap((command) =>
    toolsOf(unwrapped(command), project, depth),
  );
}

/** Sees through `bundle exec`, `python -m` and the like. */
function unwrapped(command: Pick<ShellCommand, "program" | "args">): Pick<ShellCommand, "program" | "args"> {
  const { program, args } = command;
  const module = /^(python[\d.]*|coverage)$/.test(program) ? args.indexOf("-m") : -1;
  const first = args.findIndex((arg) => !arg.startsWith("-"));
  const isWrapper = /^(bundle exec|composer exec|go tool|bun x|pnpm dlx)$/.test(`${program} ${args[0]}`);
  const isLauncher = /^(uvx|xvfb-run|c8|nyc|cross-env|php|(ba)?sh|python[\d.]*|ruby|node|perl)$/.test(program);
  const start =
    module >= 0 ? module + 1 : isWrapper ? 1 : isLauncher && !/^(-[ce]|--test)$/m.test(args.join("\n")) ? first : -1;
  const next = args[start];
  return next ? unwrapped({ program: next.replace(/.*\//, ""), args: args.slice(start + 1) }) : command;
}

function toolsOf(command: Pick<ShellCommand, "program" | "args">, project: Project, depth: number): Tool[] {
  const { args } = command;
  const program = SAME_AS[command.program] ?? command.program.replace(/(?<=^clang-\w+)-\d+$/, "");
  const operands = operandsOf(command).filter((word) => !/^\+|=/.test(word));
  const [first = ""] = operands;
  const named = (id: string) => [{ id: SAME_AS[id] ?? id }];
  if (args.some((arg) => /^(--version|--help|-version)$/.test(arg)) || first === "install") return [];
  if (SUBCOMMANDS[program]?.has(first)) return named(`${program} ${first}`);
  if (CHECKERS.has(program) || program === "go test") return named(program);
  if (args.includes("publish") && args.includes("--dry-run")) return named(`${program} publish`);
  if (program === "node" && args.includes("--test")) return named("node --test");
  if (program === "cmake" && args.includes("--build")) return args.includes("install") ? [] : named("cmake --build");
  if (program === "bun" && first === "test") return named("bun test");
  if (RUNS_TARGETS.has(program) && !args.includes("--check"))
    return targetsOf(program, operands).flatMap((name) => target(program, name, project, depth));
  const isOwnScript =
    /\.(sh|py|rb|[cm]?[jt]s|php|pl)$/.test(program) ||
    project.has(`scripts/${program}`) ||
    project.has(`script/${program}`);
  if (args.some((arg) => /^--?check$/.test(arg))) return named(`${program} ${first}`);
  return isOwnScript && isCheckName(program) ? named(program) : [];
}

function targetsOf(program: string, operands: string[]): string[] {
  const names = operands.filter((word) => !/^(run|run-script|task)$/.test(word));
  if (RUNS_SCRIPTS.test(program)) {
    // `npm ci` installs, and `deno run` takes a file.
    const isScript = program === "deno" ? operands[0] === "task" : !(program === "npm" && operands[0] === "ci");
    return isScript ? names.slice(0, 1) : [];
  }
  const goals = names.filter((word) => !/^\d+$/.test(word));
  return goals.length > 0 ? goals : ["default"];
}

const isCheckName = (name: string): boolean => {
  const spaced = name.replace(/(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
  return NAMED_AS_CHECK.test(spaced) && !ACTS.test(spaced);
};

function target(program: string, name: string, project: Project, depth: number): Tool[] {
  const isNode = /^(npm|pnpm|yarn|bun)$/.test(program);
  const body = bodyOf(program, name, project);
  if (isNode && body === undefined && CHECKERS.has(name)) return [{ id: name }];
  const parts = typeof body === "string" ? toolsIn(body, project, depth + 1) : [];
  const isCheck = isCheckName(name) || name === "default" || /^(tox|nox)$/.test(program);
  if (!isCheck && (parts.length === 0 || ACTS.test(name))) return [];
  const id = `${isNode ? "npm" : program} ${name}`;
  return [{ id: SAME_AS[id] ?? id, ...(parts.length > 0 && !OTHER_SUITE.test(name) && { parts }) }];
}

function bodyOf(program: string, name: string, project: Project): string | undefined {
  if (RUNS_SCRIPTS.test(program)) return scriptsOf(program, project.read)[name];
  if (program === "rake" && name === "default") {
    const [, tasks = ""] =
      /^task\s*\(?\s*(?:default:|:default\s*=>)\s*(?:%[iw])?(.*)/m.exec(project.read("Rakefile")) ?? [];
    return tasks && `rake ${tasks.replace(/(?<!\w):|[^\w:]/g, " ")}`;
  }
  const [heading = "", ...lines] = recipeOf(project, program, name)?.split("\n") ?? [];
  const needed = heading.replace(/^[^:]*:+|#.*/g, "").trim();
  const commands = lines.map((line) => line.replace(/^[\s@-]*(cmd: )?/, "").replace(/\$[({]MAKE[)}]/, "make"));
  return [needed && `${program} ${needed}`, ...commands].join("\n");
}
