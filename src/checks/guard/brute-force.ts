import { type GitCall, gitCall } from "./git-call.ts";
import { operandsOf, type ShellCommand, shellCommands } from "./shell-commands.ts";

const RUNS_HOOKS = /^(?:commit|push|merge|pull|rebase|am)$/;
const HOOKS_OFF = /^(?:HUSKY=0|LEFTHOOK=(?:0|false)|SKIP=.+)$/;
const FORCES = /^(?:-f|--force|--force-with-lease|--mirror)$/;
const WELL_KNOWN_CHECK = new RegExp(
  `^(?:${[
    /(?:npm|pnpm|yarn|bun|deno|make|just)(?: run)? (?:t|test|lint|check|type-?check|build|verify)(?::\S+)?/,
    /vitest|jest|mocha|tsc|eslint|biome (?:check|lint|ci)|playwright test/,
    /(?:python[\d.]* )?(?:pytest|unittest|mypy|pyright|ruff check|flake8|tox)/,
    /mix (?:test|compile|credo|dialyzer)|cargo (?:test|nextest|check|clippy|build)|go (?:test|vet|build)|golangci-lint run/,
  ]
    .map(({ source }) => source)
    .join("|")})(?: |$)`,
);

/** Why a command line must not run, if it forces its way past a failure. `checks` are the project's own. */
export function bruteForce(commands: readonly ShellCommand[], checks: readonly string[]): string | undefined {
  for (const command of commands) {
    const git = gitCall(command);
    if (git && skipsHooks(git, command.variables)) {
      return `This skips the repository's git hooks, as --no-verify does. Run \`git ${git.verb}\` with its hooks, and fix what they report.`;
    }
    if (git?.verb === "push" && isForced(git)) {
      return "A forced push can destroy other people's commits. Fetch, merge or rebase, and push without force.";
    }
    if (command.isSilenced && isCheck(command, checks)) {
      return "`|| true` on a check hides its failure. Run the check without it, and fix what it reports.";
    }
  }
  return undefined;
}

function skipsHooks({ verb, flags, settings }: GitCall, variables: string[]): boolean {
  if (!RUNS_HOOKS.test(verb)) return false;
  // git takes any unambiguous start of an option.
  const byFlag = flags.some((flag) => /^--no-veri(?:fy?)?$/.test(flag) || (verb === "commit" && flag === "-n"));
  return (
    byFlag || settings.some((each) => /^core\.hookspath=/i.test(each)) || variables.some((each) => HOOKS_OFF.test(each))
  );
}

const isForced = ({ flags, operands }: GitCall) =>
  flags.some((flag) => FORCES.test(flag)) || operands.some((refspec) => refspec.startsWith("+"));

const gist = (command: ShellCommand) =>
  [command.program, ...operandsOf(command)].filter((word) => !/^\{\w+\}$/.test(word)).join(" ");

function isCheck(command: ShellCommand, checks: readonly string[]): boolean {
  const { program, args, cwd } = command;
  if (args.includes("--version") || args.includes("--help")) return false;
  if (WELL_KNOWN_CHECK.test(gist(command)) || (program === "node" && args.includes("--test"))) return true;
  const flagsOf = (each: ShellCommand) => each.args.filter((arg) => arg.startsWith("-"));
  // A bare program, as in `node --check {files}`, is told from its other uses by its flags.
  const matches = (own: ShellCommand) =>
    `${gist(command)} `.startsWith(`${gist(own)} `) &&
    (gist(own) !== own.program || flagsOf(own).every((flag) => args.includes(flag)));
  return checks.some((check) =>
    shellCommands(check, cwd).some((own) => !own.isFilter && !/^(?:cd|echo|)$/.test(own.program) && matches(own)),
  );
}
