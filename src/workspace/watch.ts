import type { Caveat } from "../core/caveats.ts";
import type { Position } from "../core/changes.ts";
import { rememberBranches, restoreBranches } from "./branches.ts";
import { rememberSettings, restoreSettings } from "./git-settings.ts";
import { recoverIgnored } from "./ignored-files.ts";
import { unfinishedCommands } from "./operations.ts";
import { agentEnv, position, reflogSize } from "./position.ts";
import { reportPushes } from "./pushes.ts";
import { reclaim } from "./reclaim.ts";
import { dropBrokenIndex } from "./snapshot.ts";
import { restoreRefs } from "./spare-refs.ts";
import type { Store } from "./store.ts";
import { type GitCommand, takeCommands, traceEnv } from "./trace.ts";
import { positionToReturnTo, saveReflogSize } from "./who-moved.ts";
import type { GitOutcome, Program } from "./workspace.ts";

export function beginWatch(store: Store, program: Program): Record<string, string> {
  takeCommands(store);
  saveReflogSize(store);
  if (program === "check") return traceEnv(store);
  rememberSettings(store);
  store.known.agentTimes.push({ from: Date.now(), to: Infinity });
  return agentEnv(store);
}

/** Undoes what the program did to git and to ignored files, and leaves what a person did meanwhile. */
export async function endWatch(store: Store, program: Program, was: Position, keepAs: string): Promise<GitOutcome> {
  const { repository, known, checkout } = store;
  const call = program === "agent" ? known.agentTimes.at(-1) : undefined;
  if (call) call.to = Date.now();
  const traced = takeCommands(store);
  const inside = within(store, traced);
  known.commands = inside.filter(({ worktree }) => worktree === repository.root).map(({ name }) => name);
  // The settings come first, since git itself may not work without them.
  const caveats = program === "agent" ? await restoreSettings(store, { isGlobalToo: traced.some(setsGlobally) }) : [];
  if (program === "agent") caveats.push(...reportPushes(inside), ...(checkout ? [] : recoverIgnored(store)));
  const refs = await restoreRefs(store);
  if (refs.length > 0) await dropBrokenIndex(store);
  caveats.push(...refs);

  // Nobody else works in a job's worktree.
  const target = checkout
    ? was
    : await positionToReturnTo(store, was, { commands: known.commands, signs: program === "agent" });
  const undone = target ? await reclaim(store, target, keepAs) : [];
  if (program === "agent") caveats.push(...(await restoreBranches(store, inside, keepAs)));
  if (target === was) {
    await rememberBranches(store);
    known.reflogSize = reflogSize(store);
    return { undone, caveats };
  }
  const [unfinished] = unfinishedCommands(repository.gitDir);
  const now = await position(store);
  const isSame = now.head === was.head && now.branch === was.branch && now.index === was.index;
  return { undone, caveats, unfinished, position: isSame ? undefined : now };
}

/** A deletion has no time, and counts as the agent's: at worst a file comes back. */
export async function endWatchAfterCrash(store: Store, endedAt: number): Promise<Caveat[]> {
  const traced = takeCommands(store);
  const settings = await restoreSettings(store, { isGlobalToo: traced.some(setsGlobally), until: endedAt });
  return [
    ...settings,
    ...reportPushes(within(store, traced)),
    ...(store.checkout ? [] : recoverIgnored(store, endedAt)),
  ];
}

const setsGlobally = ({ name, argv }: GitCommand) => name === "config" && argv.includes("--global");

/** The commands that ran in this working tree or in one of its submodules. */
const within = ({ repository }: Store, commands: GitCommand[]) =>
  commands.filter(({ worktree }) => `${worktree}/`.startsWith(`${repository.root}/`));
