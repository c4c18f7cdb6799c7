import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Position } from "../core/changes.ts";
import { readIfPresent, writeIfChanged } from "../system/disk.ts";
import { readGitState, reflogOf, reflogSize, SIGNATURE } from "./position.ts";
import type { Store } from "./store.ts";

/** Commands that change neither HEAD, the index's entries nor the stashes. Agents run some of them all the time. */
const READS =
  /^(?:status|diff.*|log|show.*|ls-.*|rev-.*|cat-file|grep|blame|config|remote.*|describe|for-each-ref|check-.*|var|version|help|shortlog|merge-base|name-rev|fetch|push|tag|worktree|_.*|)$/;
/** These write their own words in the reflog, whatever `GIT_REFLOG_ACTION` says. */
const UNSIGNED = /^(?:update-ref|symbolic-ref)$/;

const changesGit = (command: string): boolean => !READS.test(command);

interface Move {
  to: string;
  message: string;
}

/**
 * Where git stands once a program's moves are undone and a person's are not. Undefined if the program changed nothing,
 * or a person moved HEAD last, so that all stays as it is. `signs`: the program's moves carry pawl's signature.
 */
export async function positionToReturnTo(
  store: Store,
  was: Position,
  { commands, signs }: { commands: string[]; signs: boolean },
): Promise<Position | undefined> {
  const isPrograms = ({ message }: Move) =>
    message.startsWith(SIGNATURE) ||
    commands.some((name) =>
      signs ? UNSIGNED.test(name) && !/^\w[^:]*: /.test(message) : message.startsWith(verbOf(name)),
    );
  const moves = movesSince(store);
  const last = moves.findLast((move) => !isPrograms(move));
  if (!last) return moves.length > 0 || commands.some(changesGit) ? was : undefined;
  if (last === moves.at(-1)) return undefined;
  const target = moves.flatMap(({ message }) => /^checkout: moving from \S+ to (\S+)$/.exec(message)?.[1] ?? []).at(-1);
  if (target === undefined) return { head: last.to, branch: was.branch, index: "" };
  const { branch } = await readGitState(store);
  return { head: last.to, branch: target === branch ? branch : null, index: "" };
}

const sizeFileOf = ({ dir }: Store) => join(dir, "reflog-size");
export const saveReflogSize = (store: Store): void =>
  writeIfChanged(sizeFileOf(store), String(store.known.reflogSize ?? ""));

/** After a crash: whether a person moved HEAD since the program began, even if the agent moved it on from there. */
export function hasPersonMoved(store: Store): boolean {
  const start = readIfPresent(sizeFileOf(store));
  return !!start && movesSince(store, Number(start)).some(({ message }) => !message.startsWith(SIGNATURE));
}

const verbOf = (command: string) => (command === "switch" ? "checkout" : command || "\0");

/** The reflog's entries since pawl last looked, less those that went nowhere, as for `git stash`. */
function movesSince(store: Store, start = store.known.reflogSize): Move[] {
  if (start === undefined || reflogSize(store) <= start) return [];
  const entries = readFileSync(reflogOf(store)).subarray(start).toString();
  return [...entries.matchAll(/^(\w+) (\w+) [^\t\n]*\t?(.*)$/gm)]
    .filter(([, from, to, message = ""]) => from !== to || !message.startsWith("reset: "))
    .map(([, , to = "", message = ""]) => ({ to, message }));
}
