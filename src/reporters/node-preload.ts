// Loaded through NODE_OPTIONS into each Node program that a check starts, down to the test runner.
import { realpathSync, writeFileSync, writeSync } from "node:fs";
import { EXITED, only } from "./report.ts";

interface Orders {
  /** What pawl added to NODE_OPTIONS. */
  added: string;
  runners: { script: string; args: string[] }[];
  testsOnly?: boolean;
}

const LINTER = /\/(eslint|xo|standard|semistandard|prettier|biome|oxlint|jshint|tsd)\/(?:\w+\/)*[\w.-]+$/;
const { env, argv } = process;

function obey({ added, runners, testsOnly }: Orders): void {
  const main = mainScript();
  const runner = runners.find(({ script }) => new RegExp(script).test(main));
  const linter = LINTER.exec(main)?.[1];
  // A linter would object to emptied code before any test had seen it.
  if (testsOnly && linter && env.npm_lifecycle_script?.split(/[\s;&|]+/).includes(linter)) process.exit(0);
  if (!runner && !env.NODE_TEST_CONTEXT) return;
  if (!runner && only?.files.every(isTestFile) && !only.files.includes(main)) process.exit(0);

  // The tests, and any runner that they start, get the environment that they would have had.
  env.NODE_OPTIONS = env.NODE_OPTIONS?.replace(added, "") ?? "";
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  delete env.PAWL_PRELOAD;
  if (runner) addArguments(runner.args);
  else tellOfEarlyExit();
}

/** A test may be reported under a helper that defines it, which is the main script of no process. */
const isTestFile = (file: string) => /[._-](?:test|spec)\.[cm]?[jt]s$/.test(file);

function mainScript(): string {
  try {
    return realpathSync(argv[1] ?? "");
  } catch {
    return "";
  }
}

function addArguments(args: string[]): void {
  const own = args.map((arg) => arg.replace("{pid}", String(process.pid)));
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...own);
  // An empty report shows that the runner began.
  const report = own.find((arg, at) => arg !== args[at])?.replace(/^--[\w.]+=/, "");
  if (report) writeFileSync(report, "");
}

/** node:test passes a file that exits with 0, whatever became of its tests. */
function tellOfEarlyExit(): void {
  let hasDrained = process.execArgv.includes("--test-force-exit");
  process.once("beforeExit", () => {
    hasDrained = true;
  });
  process.once("exit", (code) => {
    const { moduleLoadList = [] } = process as { moduleLoadList?: string[] };
    if (code === 0 && !hasDrained && moduleLoadList.includes("NativeModule test")) writeSync(2, `\n${EXITED}\n`);
  });
}

if (env.PAWL_PRELOAD) obey(JSON.parse(env.PAWL_PRELOAD));
