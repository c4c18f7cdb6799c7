import { confirmStart, startDetached } from "../commands/detach.ts";
import { rememberCommand } from "../commands/last-command.ts";
import { shellWord } from "../core/run/retry-strategy.ts";
import { findRepository } from "../workspace/repository.ts";
import { err, out, printJson } from "./terminal.ts";

/** Decisions, which a person made for one run, and flags about where its output goes. */
const FOR_ONE_RUN = ["--from", "--again", "--skip-blockers", "--accept-changes", "--detach", "--json"];

/** Runs this same command in the background, and says how to watch it. */
export async function detach({ json }: { json?: boolean }): Promise<void> {
  const cwd = process.cwd();
  const outcome = await startDetached(await findRepository(cwd, process.env), argsWithout(["--detach"]), cwd);
  if (!("pid" in outcome)) {
    (outcome.exitCode === 0 && !json ? out : err).line(outcome.output.trimEnd());
    process.exitCode = outcome.exitCode;
  } else if (json) printJson({ type: "detached", ...outcome });
  else {
    out.line(`Running in the background, as process ${outcome.pid}.`);
    out.line(["dim", "To watch: "], `pawl status, pawl ui, or tail -f ${shellWord(outcome.log)}`);
    out.line(["dim", "To stop:  "], `pawl stop, after the current attempt, or kill ${outcome.pid}, at once`);
  }
}

/** Records that this command has begun on the plan or epic in `folder`. `plan` is added where the command named none. */
export function noteStart(folder: string, plan?: string): void {
  rememberCommand(folder, { args: [...argsWithout(FOR_ONE_RUN), ...(plan ? [plan] : [])], cwd: process.cwd() });
  confirmStart();
}

function argsWithout(flags: string[]): string[] {
  const args = process.argv.slice(2);
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const isDropped = (arg: string, at: number) =>
    flags.includes(arg.replace(/=.*/s, "")) || (args[at - 1] === "--from" && flags.includes("--from"));
  return args.filter((arg, at) => at >= end || !isDropped(arg, at));
}
