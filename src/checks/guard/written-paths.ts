import { resolve } from "node:path";
import { gitCall } from "./git-call.ts";
import { operandsOf, type ShellCommand } from "./shell-commands.ts";

export interface WrittenPath {
  /** Absolute. It may hold `*`. */
  path: string;
  /** Whatever is inside it goes too. */
  isRemoved: boolean;
}

/** The files that the usual tools would change. What a script or an interpreter does cannot be seen. */
export function writtenPaths(command: ShellCommand): WrittenPath[] {
  const git = gitCall(command);
  const at = (cwd: string, paths: string[], isRemoved = false) =>
    paths.map((path) => ({ path: resolve(cwd, path), isRemoved }));
  const restores =
    git &&
    /^(?:checkout|restore|rm|mv)$/.test(git.verb) &&
    !git.flags.some((flag) => /^--(?:staged|cached)$/.test(flag));
  return [
    ...at(command.cwd, [...command.outputs, ...editedBy(command)]),
    ...at(command.cwd, removedBy(command), true),
    ...(restores ? at(git.cwd, git.operands) : []),
  ];
}

function removedBy(command: ShellCommand): string[] {
  if (command.program === "mv") return operandsOf(command).slice(0, -1);
  return /^(?:rm|unlink|shred)$/.test(command.program) ? operandsOf(command) : [];
}

function editedBy(command: ShellCommand): string[] {
  const { program, args, input } = command;
  const operands = operandsOf(command);
  if (/^(?:tee|truncate|sponge|ed|ex)$/.test(program)) return operands;
  if (/^(?:g?sed|perl|ruby|yq)$/.test(program))
    return args.some((arg) => /^(?:-[a-zE0]*i|--in-?place)/.test(arg)) ? operands : [];
  if (program === "dd") return args.flatMap((arg) => /^of=(.*)/.exec(arg)?.[1] ?? []);
  if (program === "apply_patch") return patchedFiles(input || args.join("\n"));
  if (!/^(?:cp|mv|ln|install|rsync)$/.test(program)) return [];
  // The last operand is the file itself, or the folder that the others go into.
  const to = operands.pop() ?? ".";
  return [to, ...operands.map((from) => `${to}/${from.slice(from.lastIndexOf("/") + 1)}`)];
}

/** The files in one of Codex's patches. */
export const patchedFiles = (patch: string): string[] =>
  [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm)].map(([, path = ""]) => path.trim());
