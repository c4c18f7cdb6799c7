import type { Diagnosis } from "../core/failure.ts";

export type Kind = Pick<Diagnosis, "kind" | "class" | "cause" | "next">;

/** `$1` in `cause` and `next` is the first group of `pattern` that matched. */
type Row = Kind & { pattern: RegExp };

const http = (status: string) =>
  String.raw`(?:\b(?:HTTP(?:/[\d.]+)?(?: Error)?|returned error|status(?: code)?|responded with):? |\bcode E)(${status})\b`;

/**
 * The first row that matches the first error wins. The order is: what the shell says, then faults that can only be
 * in the code, then the machine and the network, then what might be either. So an assertion that merely mentions
 * a 500 or a denied permission stays with the agent.
 */
export const KINDS: readonly Row[] = [
  {
    kind: "missing-program",
    class: "user-correctable",
    pattern:
      /^\S+: (?:(?:line )?\d+: )?(?:exec: |eval: )?([\w.+-]+): (?:command )?not found$|^\S*env: ['‘]?([\w.+-]+)['’]?: No such file|^zsh:\S* command not found: (\S+)|^\*\* \(Mix\) The task ("\S+") could not be found/,
    cause: "The check needs $1, which is not installed.",
    next: "Install $1, or change the check in pawl.yaml.",
  },
  {
    kind: "conflict-markers",
    class: "agent-correctable",
    pattern: /(?<!<)<{7}(?!<)|(conflict|version control) marker|encountered diff marker|^CONFLICT \(/im,
    cause: "A file holds an unresolved merge conflict.",
    next: "Keep what is right from each side, and remove the markers.",
  },
  {
    kind: "test-timeout",
    class: "agent-correctable",
    pattern:
      /\b(test|hook) timed out|Exceeded timeout of \d|Timeout of \d+ms exceeded|ExUnit\.TimeoutError|Failed: Timeout/i,
    cause: "A test did not finish in time.",
    next: "Look for a missing await, an endless loop or a handle left open. Do not raise the limit.",
  },
  {
    kind: "assertion",
    class: "agent-correctable",
    pattern:
      /AssertionError|ERR_ASSERTION|\bexpect\(|^E +assert |[Aa]ssertion .*failed|match \(=\) failed|^ +Expected (truthy|false or nil|exception)|Doctest failed|Failed asserting that |Assert\.\w+(\(\))? [Ff]ail|AssertionFailedError|^Expected:? .*\n +Actual: |_test\.go:\d+: .*\b(want|wanted|expected)\b/m,
    cause: "A test got another result than it expects.",
    next: "Compare the expected and the actual value, and fix the code that produced it.",
  },
  {
    kind: "runtime-version",
    class: "user-correctable",
    pattern:
      /\bEBADENGINE\b|Your Ruby version is|requires php |error NETSDK1045|release version \d+ not supported|invalid (source|target) release|CMake [\d.]+ or higher is required|UNSUPPORTED_ENGINE|engine "node" is incompatible|supports only Elixir|requires rustc \d|rustc \S+ is not supported|requires [Gg]o (>= )?\d|requires a different Python|NODE_MODULE_VERSION|No preset version installed|version `\S+' is not installed|is not installed for the toolchain/,
    cause: "The project needs another version of its runtime than the one in use.",
    next: "Install or select the version that the error names.",
  },
  {
    kind: "missing-dependency",
    class: "agent-correctable",
    pattern:
      /Cannot find (module|package) ['"](?![./]|[\w-]+\/.*\.[cm]?[jt]sx?['"])|(node_modules\/\.|vendor\/)bin\/\S+: (not found|No such)|vendor\/autoload\.php|(Module|Package)NotFoundError|GemNotFound|Could not find gem |Could not find \S.* in (any of the sources|locally installed gems)|bundler: command not found|cannot load such file|Unchecked dependencies|missing go\.sum entry|no required module provides/,
    cause: "The code uses a module that cannot be found.",
    next: "Correct the import, or declare the dependency and install it.",
  },
  {
    kind: "missing-tool",
    class: "user-correctable",
    pattern:
      /^\S*python[\d.]*: No module named (\S+)|^error: no such (?:sub)?command: (\S+)|^error: Failed to spawn: `(\S+)`/,
    cause: "The check runs $1, which is not installed.",
    next: "Install $1 in the project's environment, or change the check in pawl.yaml.",
  },
  {
    kind: "type-error",
    class: "agent-correctable",
    pattern: /error TS(?!1\d{3}:)\d+|error\[E0(308|277)\]|\.pyi?:\d+: error: |\.go:\d+:\d+: cannot use /,
    cause: "The types do not agree.",
    next: "Fix the mismatch where it arises, without a cast or a suppression.",
  },
  {
    kind: "unused-name",
    class: "agent-correctable",
    pattern:
      /warning: (variable "\w+" is unused|unused (alias|import))|declared (but|and) not used|imported and not used/,
    cause: "The code has a name that it never uses.",
    next: "Use it if it was meant to be used. Otherwise remove it, or start a variable's name with an underscore.",
  },
  {
    kind: "undefined-name",
    class: "agent-correctable",
    pattern:
      /undefined (function|variable|reference to) |cannot find symbol|error CS0(103|246)|TS2304 |Undefined constant |\/\d+ is undefined|error\[E04(12|25|32|33)\]|: (undefined|undeclared name): |\b(Name|Reference|Import)Error\b|not provide an export named/,
    cause: "The code uses a name that is not defined there.",
    next: "Correct its spelling, import it, or define it.",
  },
  {
    kind: "compile-error",
    class: "agent-correctable",
    pattern:
      /(Syntax|Compile|TokenMissing|Indentation)Error|error (TS|CS|FS)\d+|TS\d+ \[ERROR\]|\.java:(\[\d+,\d+\]|\d+: error)|Parse error: |\.rb:\d+: syntax error|== Compilation error|^\s*--> \S+\.rs:|\.go:\d+:\d+: |^\S+:\d+:\d+: (fatal )?error|^\s*warning: /m,
    cause: "The code does not compile cleanly.",
    next: "Fix this first error. Later ones often follow from it.",
  },
  {
    kind: "disk-full",
    class: "user-correctable",
    pattern: /\bENOSPC\b|no space left on device|disk quota exceeded/i,
    cause: "The disk is full.",
    next: "Free some space.",
  },
  {
    kind: "connection-refused",
    class: "user-correctable",
    pattern:
      /\bECONNREFUSED\b|connection refused|(could not|couldn't|failed to|can't|cannot) connect to|DBConnection\.ConnectionError|database system is (starting up|shutting down)|database "\S+" does not exist/i,
    cause: "A database or a server that the check needs does not answer.",
    next: "Start it, or have `setup` in pawl.yaml start it.",
  },
  {
    kind: "rate-limit",
    class: "transient",
    pattern: new RegExp(`${http("429")}|429 Too Many Requests|rate limit exceeded`, "i"),
    cause: "A server is limiting the rate of requests.",
    next: "Wait, and run it again.",
  },
  {
    kind: "server-error",
    class: "transient",
    pattern: new RegExp(
      `${http(String.raw`5\d\d`)}|\\b(50\\d) (?:Internal Server|Bad Gateway|Service Unav|Gateway Time)`,
    ),
    cause: "A server answered with HTTP $1.",
    next: "Run it again when the server has recovered.",
  },
  {
    kind: "network",
    class: "transient",
    pattern:
      /\bE(TIMEDOUT|CONNRESET|NOTFOUND|AI_AGAIN)\b|UnknownHostException|resolve host|failure in name resolution|no such host|i\/o timeout|(connection|operation) timed out|connection reset by peer|network is unreachable/i,
    cause: "The network failed.",
    next: "Check the connection, and run it again.",
  },
  {
    kind: "missing-repository",
    class: "user-correctable",
    pattern:
      /^gh: Not Found|repository ('\S+' )?not found|Could not resolve to an? (Repository|issue)|not appear to be a git repository/im,
    cause: "The repository or the issue does not exist, or this login cannot see it.",
    next: "Check its name or number, and the login.",
  },
  {
    kind: "login",
    class: "user-correctable",
    pattern: new RegExp(
      `${http("40[13]")}|401 Unauthorized|403 Forbidden|authentication failed|\\bENEEDAUTH\\b|\\(publickey`,
      "i",
    ),
    cause: "A server refused the credentials.",
    next: "Log in, or supply a token that has access.",
  },
  {
    kind: "http-not-found",
    class: "agent-correctable",
    pattern: new RegExp(`${http("404")}|404 Not Found`),
    cause: "A server has nothing at that address.",
    next: "Correct the URL or the package's name.",
  },
  {
    kind: "dependency-conflict",
    class: "agent-correctable",
    pattern:
      /\bE(RESOLVE|TARGET)\b|OUTDATED_LOCKFILE|lockfile needs to be updated|are in sync|failed to select a version|no matching package|version solving failed|ResolutionImpossible|No matching distribution|updates to go\.mod needed/,
    cause: "The dependencies cannot be resolved as they are declared.",
    next: "Choose versions that fit together, and update the lock file with the package manager. Do not force it.",
  },
  {
    kind: "permission",
    class: "user-correctable",
    pattern: /\bE(ACCES|PERM|ROFS)\b|permission denied|operation not permitted|read-only file system/i,
    cause: "The check was denied access to a file.",
    next: "Correct the mode or the owner of the path that the error names.",
  },
  {
    kind: "missing-file",
    class: "agent-correctable",
    pattern: /\bENOENT\b|no such file|Cannot find module|\S: not found$|Missing script|can't open|cannot open/im,
    cause: "A file or a script that the check needs does not exist.",
    next: "Correct the path, or create what an earlier step should have.",
  },
];

export const FAILED_TEST: Kind = {
  kind: "test-failure",
  class: "agent-correctable",
  cause: "A test failed.",
  next: "Run that test alone, and fix the cause in the code.",
};

export const FAILED_CHECK: Kind = {
  kind: "check-failure",
  class: "agent-correctable",
  cause: "The check failed.",
  next: "Run it, and fix what it reports.",
};

export const TIMEOUT: Kind = {
  kind: "timeout",
  class: "agent-correctable",
  cause: "The check did not finish within its time limit.",
  next: "Look for a hang or a prompt. If the check is only slow, raise limits.check in pawl.yaml.",
};

export const UNSTARTABLE: Kind = {
  kind: "unstartable",
  class: "user-correctable",
  cause: "The check could not be started.",
  next: "See that its folder exists, and that sh is on the PATH.",
};

export const UNSAFE_NAME: Kind = {
  kind: "unsafe-name",
  class: "user-correctable",
  cause: "The check has {files} or {tests} inside a longer quoted string, where a shell could read a name as code.",
  next: `Move it out of the quotes, as in: sh -c 'lint "$@"' sh {files}`,
};

export const UNFINISHED: Kind = {
  kind: "tests-unfinished",
  class: "agent-correctable",
  cause: "The test run ended with status 0 before its tests had finished.",
  next: "Find the call that exits the process, in the code or in a test, and take it out.",
};
