import { relative } from "node:path";
import type { ShellCommand } from "../checks/guard/shell-commands.ts";

const INCIDENTAL = /^(?:cd|pushd|echo|printf|export|set|sleep|true|)$/;
const WAITS =
  /^(?:sleep|watch|wait|wait-on|pg_isready|pgrep|gh (?:pr checks|run (?:view|watch|list))|kubectl (?:get|wait|rollout status)|docker (?:ps|inspect|compose ps)|systemctl (?:is-active|status))(?: |$)/;

/** What a command line acts on. Flags, filters and redirections are left out: with other ones it is the same try. */
export function shellTarget(commands: ShellCommand[], cwd: string): string {
  const acting = commands.filter(({ program, isFilter }) => !isFilter && !INCIDENTAL.test(program));
  return (acting.length > 0 ? acting : commands).map((command) => essentialWords(command, cwd)).join("; ");
}

function essentialWords({ program, args, input, cwd }: ShellCommand, start: string): string {
  const isCount = (arg: string, at: number) => /^\d+$/.test(arg) && args[at - 1]?.startsWith("-");
  const operands = args.filter((arg, at) => !arg.startsWith("-") && !isCount(arg, at));
  const address = args.find((arg) => /^https?:\/\//.test(arg));
  const words = address ? [address] : [program, ...operands, input];
  return [...words, cwd === start ? "" : `(in ${relative(start, cwd)})`].filter(Boolean).join(" ");
}

/** Asking again whether something slow has finished is expected to fail for a while. */
export const isPolling = (tool: string, commands: ShellCommand[]): boolean =>
  /^(?:BashOutput|TaskOutput|Monitor)$/.test(tool) ||
  commands.some(({ program, args }) => WAITS.test([program, ...args.slice(0, 2)].join(" ")));
